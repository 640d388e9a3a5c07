package safefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
)

// MB is the unit of size limits.
const MB = 1 << 20

// Read returns a regular file of at most limit bytes. It never blocks on a pipe.
// Its errors give the cause only; the caller names the file.
func Read(path string, limit int64) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, Cause(err)
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, Cause(err)
	case info.IsDir():
		return nil, errors.New("it is a folder")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > limit:
		return nil, tooLarge(limit)
	}
	return readSized(file, info.Size(), limit)
}

// ReadAll is Read for a stream.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	return readSized(r, 0, limit)
}

func readSized(r io.Reader, expected, limit int64) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	n, err := buffer.ReadFrom(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, Cause(err)
	}
	if n > limit {
		return nil, tooLarge(limit)
	}
	return buffer.Bytes(), nil
}

func tooLarge(limit int64) error {
	return fmt.Errorf("it is larger than the limit of %d MB", limit/MB)
}

// Exists reports whether there is anything at path, a broken link included.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsLink reports whether path is a symbolic link.
func IsLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}
