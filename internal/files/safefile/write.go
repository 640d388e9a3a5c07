// Package safefile reads and writes files that other processes use at the same time.
// A write is all or nothing, goes through symbolic links and keeps the file's mode.
package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/google/renameio/v2"
)

// Modes of what mull creates: seeds, drafts and plans are private.
const (
	FileMode = 0o600
	DirMode  = 0o700
)

// Write replaces the file at path, creating its folder if needed.
func Write(path string, data []byte) error {
	return WriteStaged("", path, data)
}

// WriteStaged is Write with the temporary file in the folder staging, so that a
// killed process leaves nothing beside path.
func WriteStaged(staging, path string, data []byte) error {
	return write(staging, path, data, FileMode)
}

// WriteShared is Write for a file in a repository: a new one is as readable as the umask allows.
func WriteShared(path string, data []byte) error { return write("", path, data, 0o666) }

func write(staging, path string, data []byte, mode fs.FileMode) error {
	target, err := followLinks(path)
	if err == nil {
		err = replace(staging, target, data, mode)
	}
	if errors.Is(err, syscall.EXDEV) {
		err = replace("", target, data, mode)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	return nil
}

func replace(staging, target string, data []byte, mode fs.FileMode) error {
	dir := filepath.Dir(target)
	if staging == "" {
		staging = dir
	}
	if err := errors.Join(os.MkdirAll(dir, mode|mode&0o444>>2), os.MkdirAll(staging, DirMode)); err != nil {
		return err
	}
	if err := renameio.WriteFile(target, data, mode, renameio.WithTempDir(staging)); err != nil {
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
	// A full disk can leave half a line, which must not take this one with it.
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		var last [1]byte
		if _, _ = file.ReadAt(last[:], info.Size()-1); last[0] != '\n' {
			line = append([]byte{'\n'}, line...)
		}
	}
	_, err = file.Write(append(line[:len(line):len(line)], '\n'))
	return errors.Join(err, file.Close())
}

// KeepNewest bounds a folder whose entries' names sort by age. It is best effort.
func KeepNewest(dir string, count int) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries[:max(0, len(entries)-count)] {
		_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
	}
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

// RemoveOlder removes the files in dir that have not changed for the given time. It is best effort.
func RemoveOlder(dir string, age time.Duration) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// UnusedName returns the first free path made of before, a number from 1, and after.
func UnusedName(before, after string) string {
	for n := 1; ; n++ {
		path := fmt.Sprint(before, n, after)
		if _, err := os.Lstat(path); err != nil {
			return path
		}
	}
}

// Backup keeps a copy of a file's content in dir, among the last few.
func Backup(dir, path string, content []byte) error {
	const kept = 100
	KeepNewest(dir, kept-1)
	return Write(filepath.Join(dir, time.Now().UTC().Format("20060102T150405.000000Z-")+filepath.Base(path)), content)
}
