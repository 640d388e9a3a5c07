package transcript

import (
	"errors"
	"hash/crc32"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/klauspost/compress/zstd"

	"mull/internal/files/safefile"
)

// File is an open transcript file.
type File struct {
	*Reader
	file *os.File
	// unpacker is set for a compressed file. Its offsets are not the reader's, so it is read whole each time.
	unpacker *zstd.Decoder
}

// openRegular does not wait for the writer of a named pipe.
func openRegular(path string) (file *os.File, size int64, err error) {
	file, err = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, safefile.Cause(err)
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, 0, errors.New("it is not a regular file")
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
	f = &File{file: file}
	if strings.HasSuffix(path, ".zst") {
		f.unpacker, err = newUnpacker(file)
		if err != nil {
			_ = file.Close()
			return nil, false, err
		}
		f.Reader = l.NewReader(f.unpacker, l.startOf(path))
		return f, false, nil
	}
	resumed = from.Offset > 0 && from.Offset <= size && f.seal(from.Offset) == from.Seal
	if !resumed {
		from = l.startOf(path)
	}
	f.Reader = l.NewReader(io.NewSectionReader(file, from.Offset, size-from.Offset), from)
	return f, resumed, nil
}

func newUnpacker(file io.Reader) (*zstd.Decoder, error) {
	return zstd.NewReader(file,
		zstd.WithDecoderConcurrency(1),
		zstd.WithDecoderLowmem(true),
		zstd.WithDecoderMaxWindow(128*safefile.MB),
	)
}

// startOf is the cursor at the start of a file, with what the file's name tells.
func (l Library) startOf(path string) Cursor {
	source, _ := l.keeperOf(path)
	facts := source.DescribeFile(path)
	return Cursor{Header: Header{Session: facts.Session, Subagent: facts.Subagent}}
}

// seal is the checksum of the last bytes before an offset.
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
	if f.unpacker != nil || offset >= f.cursor.Offset {
		return
	}
	earlier := io.NewSectionReader(f.file, offset, f.cursor.Offset-offset)
	_ = f.library.NewReader(earlier, Cursor{Header: f.Header()}).Next(emit)
}

// Close closes the file.
func (f *File) Close() {
	if f.unpacker != nil {
		f.unpacker.Close()
	}
	_ = f.file.Close()
}

// Peek reads as little of a file as tells whose it is. Dir is empty if no record names a folder yet.
func (l Library) Peek(path string) (Header, Skipped, error) {
	f, _, err := l.Open(path, Cursor{})
	if err != nil {
		return Header{}, Skipped{}, err
	}
	defer f.Close()
	isKnown := func() bool { return f.cursor.Dir != "" && f.cursor.Session != "" }
	err = f.readUntil(isKnown, ignoreEvent)
	return f.Header(), f.cursor.Skipped, err
}
