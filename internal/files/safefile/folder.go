package safefile

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// KeepNewest bounds a folder whose entries' names sort by age. It is best effort.
func KeepNewest(dir string, count int) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries[:max(0, len(entries)-count)] {
		_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
	}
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
		if !Exists(path) {
			return path
		}
	}
}

// Backup keeps a copy of a file's content in dir, among the last few.
func Backup(dir, path string, content []byte) error {
	const kept = 100
	KeepNewest(dir, kept-1)
	name := time.Now().UTC().Format("20060102T150405.000000Z-") + filepath.Base(path)
	return Write(filepath.Join(dir, name), content)
}
