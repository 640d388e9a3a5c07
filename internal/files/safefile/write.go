// Package safefile reads and writes files that other processes use at the same time.
// A write is all or nothing, goes through symbolic links and keeps the file's mode.
package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/google/renameio/v2"
)

// Modes of what mull creates: seeds, drafts and plans are private.
const (
	FileMode = 0o600
	DirMode  = 0o700
)

// modes are those of a new file and of the folders made for it, before the umask.
type modes struct{ file, dir fs.FileMode }

var (
	private = modes{file: FileMode, dir: DirMode}
	shared  = modes{file: 0o666, dir: 0o777}
)

// Write replaces the file at path, creating its folder if needed.
// A file that can grow, and that mull reads again, is written through its Limit.
func Write(path string, data []byte) error { return write("", path, data, private) }

// WriteShared is Write for a file in a repository: a new one is as readable as the umask allows.
func WriteShared(path string, data []byte) error { return write("", path, data, shared) }

func write(staging, path string, data []byte, mode modes) error {
	target, err := followLinks(path)
	if err == nil {
		err = replace(staging, target, data, mode)
	}
	if errors.Is(err, syscall.EXDEV) { // The staging folder is on another file system.
		err = replace("", target, data, mode)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	return nil
}

func replace(staging, target string, data []byte, mode modes) error {
	dir := filepath.Dir(target)
	if staging == "" {
		staging = dir
	}
	if err := os.MkdirAll(dir, mode.dir); err != nil {
		return err
	}
	if err := os.MkdirAll(staging, DirMode); err != nil {
		return err
	}
	if err := renameio.WriteFile(target, data, mode.file, renameio.WithTempDir(staging)); err != nil {
		return err
	}
	// The rename is done; syncing the folder only hardens it against power loss,
	// and some file systems refuse.
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
	return nil
}

// followLinks differs from filepath.EvalSymlinks in that the last target need not exist.
func followLinks(path string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // Not a link: this is the file.
		}
		if !filepath.IsAbs(target) {
			dir, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", err
			}
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return "", syscall.ELOOP
}

// Append adds one line to a log. A single short write does not interleave with others.
func Append(path string, line []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_RDWR, FileMode)
	if err != nil {
		return err
	}
	line = slices.Concat(line, []byte("\n"))
	// A full disk can leave half a line, which must not take this one with it.
	if endsInsideLine(file) {
		line = slices.Concat([]byte("\n"), line)
	}
	_, writeErr := file.Write(line)
	closeErr := file.Close()
	return errors.Join(writeErr, closeErr)
}

func endsInsideLine(file *os.File) bool {
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return false
	}
	last := make([]byte, 1)
	_, _ = file.ReadAt(last, info.Size()-1)
	return last[0] != '\n'
}

// Cause strips the operation and path from a file error, for messages that name the file themselves.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

// WriteUnsynced is Write for state that may be lost with the power, where a sync
// would take longer than all the rest. The caller must hold the file's lock.
func WriteUnsynced(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", data, FileMode); err != nil {
		return err
	}
	// Renaming over a file makes some file systems sync after all.
	_ = os.Remove(path)
	return os.Rename(path+".new", path)
}
