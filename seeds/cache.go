package seeds

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"
	"os"

	"mull/internal/safefile"
)

// cacheFormat must change whenever Entry, or how it is read from a seed, does.
const cacheFormat = 1

// cache is the last listing, so that the first frame need not wait for a scan.
// It is disposable: any doubt about it means a full scan. A checksum follows it in the file.
type cache struct {
	Format   int
	SeedsDir string
	Entries  []Entry
}

func loadCache(path, seedsDir string) ([]*Entry, bool) {
	data, err := os.ReadFile(path)
	end := len(data) - crc32.Size
	if err != nil || end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil, false
	}
	var stored cache
	if gob.NewDecoder(bytes.NewReader(data[:end])).Decode(&stored) != nil || stored.Format != cacheFormat || stored.SeedsDir != seedsDir {
		return nil, false
	}
	entries := make([]*Entry, len(stored.Entries))
	for i := range entries {
		entries[i] = &stored.Entries[i]
	}
	return entries, true
}

func saveCache(path, seedsDir string, entries []*Entry) {
	stored := cache{cacheFormat, seedsDir, make([]Entry, len(entries))}
	for i, entry := range entries {
		stored.Entries[i] = *entry
	}
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(stored) == nil {
		_ = safefile.Write(path, binary.BigEndian.AppendUint32(data.Bytes(), crc32.ChecksumIEEE(data.Bytes())))
	}
}
