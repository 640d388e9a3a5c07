// Package cache keeps a value on disk so that it need not be worked out again.
// A cache is disposable: one that is missing, damaged or of another format reads as none.
package cache

import (
	"bytes"
	"encoding/gob"
	"hash/crc32"

	"mull/internal/files/safefile"
)

const maxSize safefile.Limit = 1024 * safefile.MB

// File is the place of one cached value. Only the exported fields of T are kept.
type File[T any] struct {
	Path string
	// Format must change whenever the meaning of what is stored does.
	Format string
}

// header comes before the value. Its checksum catches damage that would still decode.
type header struct {
	Format   string
	Checksum uint32
}

// Load returns the value, and whether there is one.
func (f File[T]) Load() (value T, ok bool) {
	data, err := maxSize.Read(f.Path)
	if err != nil {
		return value, false
	}
	rest := bytes.NewBuffer(data)
	var found header
	if gob.NewDecoder(rest).Decode(&found) != nil || found != f.headerOf(rest.Bytes()) {
		return value, false
	}
	var decoded T
	if gob.NewDecoder(rest).Decode(&decoded) != nil {
		return value, false
	}
	return decoded, true
}

// Save replaces the value. It needs no lock, and a reader sees the old value or the new.
func (f File[T]) Save(value T) error {
	var body, whole bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(value); err != nil {
		return err
	}
	if err := gob.NewEncoder(&whole).Encode(f.headerOf(body.Bytes())); err != nil {
		return err
	}
	whole.Write(body.Bytes())
	return maxSize.Write(f.Path, whole.Bytes())
}

func (f File[T]) headerOf(body []byte) header {
	return header{Format: f.Format, Checksum: crc32.ChecksumIEEE(body)}
}
