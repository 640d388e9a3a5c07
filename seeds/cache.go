package seeds

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"os"
	"strings"
	"unsafe"

	"mull/internal/files/safefile"
)

// The cache is the last listing, so that the first frame need not wait for a scan.
// It is disposable: any doubt about it means a full scan.
//
// It holds cacheFormat, the seeds folder, a count, the entries and a checksum. The
// encoding is by hand because gob takes 10 ms for 10,000 entries, and this about 2.
//
// cacheFormat must change whenever Entry, or how it is read from a seed, does.
const cacheFormat = "mull seed cache 4\n"

// fields lists an entry's fields for both directions, so that they cannot disagree.
func (e *Entry) fields() (texts [7]*string, flags [7]*bool) {
	return [...]*string{&e.ID, &e.Title, &e.Kind, &e.Path, &e.ProjectHash, &e.SessionID, &e.DedupeKey},
		[...]*bool{&e.Archived, &e.Parked, &e.Suggested, &e.PlanWaiting, &e.PlanDismissed, &e.PlanInserted, &e.Expanded}
}

func saveCache(path, seedsDir string, entries []*Entry) {
	data := binary.AppendUvarint([]byte(cacheFormat+seedsDir+"\x00"), uint64(len(entries)))
	for _, entry := range entries {
		texts, flags := entry.fields()
		var bits uint64
		for i, flag := range flags {
			if *flag {
				bits |= 1 << i
			}
		}
		for _, number := range [...]uint64{entry.Version, uint64(entry.Since), math.Float64bits(entry.TTLHours), bits} {
			data = binary.AppendUvarint(data, number)
		}
		for _, text := range texts {
			data = append(binary.AppendUvarint(data, uint64(len(*text))), *text...)
		}
	}
	_ = safefile.Write(path, binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data)))
}

func loadCache(path, seedsDir string) ([]*Entry, bool) {
	data, err := os.ReadFile(path)
	end := len(data) - crc32.Size
	if err != nil || end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil, false
	}
	// Nothing writes to data again, and a copy would cost milliseconds of the first frame.
	rest, ok := strings.CutPrefix(unsafe.String(unsafe.SliceData(data), end), cacheFormat+seedsDir+"\x00")
	if !ok {
		return nil, false
	}
	number := func() uint64 {
		value, length := binary.Uvarint(data[end-len(rest) : end])
		rest, ok = rest[max(0, length):], ok && length > 0
		return value
	}
	bounded := func() int {
		value := number()
		return int(min(value, uint64(len(rest))))
	}

	values := make([]Entry, bounded())
	entries := make([]*Entry, len(values))
	for i := range values {
		entry := &values[i]
		entry.Version, entry.Since, entry.TTLHours = number(), int64(number()), math.Float64frombits(number())
		texts, flags := entry.fields()
		bits := number()
		for i, flag := range flags {
			*flag = bits&(1<<i) != 0
		}
		for _, text := range texts {
			length := bounded()
			*text, rest = rest[:length], rest[length:]
		}
		entries[i] = entry
	}
	return entries, ok && rest == ""
}
