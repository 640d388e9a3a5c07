package transcript

import (
	"errors"
	"hash/crc32"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"mull/internal/files/safefile"
)

// File is an open transcript file.
type File struct {
	*Reader
	file *os.File
	// plain is unset for a file whose offsets are not the reader's, which is read whole each time.
	plain bool
	close func()
}

func openRegular(path string) (*os.File, int64, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, safefile.Cause(err)
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0, errors.Join(errors.New("it is not a regular file"), file.Close())
	}
	return file, info.Size(), nil
}

// Open reads a file on from a cursor. If it has been rewritten since, resumed is
// false and it is read from its start.
func (l Library) Open(path string, from Cursor) (f *File, resumed bool, err error) {
	file, size, err := openRegular(path)
	if err != nil {
		return nil, false, err
	}
	f = &File{file: file, close: func() {}}
	mark := make([]byte, 2)
	_, _ = file.ReadAt(mark, 0)
	var source io.Reader
	switch {
	case strings.HasSuffix(path, ".zst"):
		unpacked, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true), zstd.WithDecoderMaxWindow(128*safefile.MB))
		if err != nil {
			return nil, false, errors.Join(err, file.Close())
		}
		source, f.close = unpacked, unpacked.Close
	case string(mark) == "\xff\xfe" || string(mark) == "\xfe\xff":
		source = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(file)
	default:
		f.plain, resumed = true, from.Offset > 0 && from.Offset <= size && f.seal(from.Offset) == from.Seal
	}
	if !resumed {
		from = Cursor{Header: Header{Subagent: isSubagentFile(path)}}
	}
	if f.plain {
		source = io.NewSectionReader(file, from.Offset, size-from.Offset)
	}
	f.Reader = NewReader(source, from)
	if !resumed {
		f.cursor.Session = sessionOfFile(path)
	}
	return f, resumed, nil
}

func (f *File) seal(offset int64) uint32 {
	tail := make([]byte, min(offset, 256))
	_, _ = f.file.ReadAt(tail, offset-int64(len(tail)))
	return crc32.ChecksumIEEE(tail)
}

// Cursor is the place to go on from.
func (f *File) Cursor() Cursor {
	cursor := f.Reader.Cursor()
	cursor.Seal = f.seal(cursor.Offset)
	return cursor
}

// Reread emits again the events of one record before the cursor, so that their text need not be kept.
func (f *File) Reread(offset int64, emit func(Event)) {
	if c := f.cursor; f.plain && offset < c.Offset {
		_ = NewReader(io.NewSectionReader(f.file, offset, c.Offset-offset), Cursor{Header: c.Header}).Next(emit)
	}
}

// Close closes the file.
func (f *File) Close() {
	f.close()
	_ = f.file.Close()
}

// Peek reads as little of a file as tells whose it is. Dir is empty if no record names a folder yet.
func (l Library) Peek(path string) (Header, Skipped, error) {
	f, _, err := l.Open(path, Cursor{})
	if err != nil {
		return Header{}, Skipped{}, err
	}
	defer f.Close()
	for err == nil && (f.cursor.Dir == "" || f.cursor.Session == "") {
		err = f.Next(func(Event) {})
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return f.Header(), f.cursor.Skipped, err
}
