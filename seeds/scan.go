package seeds

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"mull/internal/files/safefile"
	"mull/internal/system/parallel"
)

// scanFolder lists dir/SESSION/ID.json, reusing the known entries whose files are unchanged.
func scanFolder(dir string, known []*Entry) (Listing, error) {
	sessions, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return Listing{}, nil
	}
	if err != nil {
		return Listing{}, fmt.Errorf("cannot read %s: %w", dir, safefile.Cause(err))
	}
	byPath := make(map[string]*Entry, len(known))
	for _, entry := range known {
		byPath[entry.Path] = entry
	}

	sessions = slices.DeleteFunc(sessions, func(e fs.DirEntry) bool { return e.Type().IsRegular() })
	parts := parallel.Map(sessions, func(session fs.DirEntry) Listing {
		return scanSession(filepath.Join(dir, session.Name()), byPath)
	})

	var listing Listing
	for _, part := range parts {
		listing.entries = append(listing.entries, part.entries...)
		listing.Damaged = append(listing.Damaged, part.Damaged...)
	}
	listing.dropCopies()
	sortNewestFirst(listing.entries)
	return listing, nil
}

func scanSession(dir string, known map[string]*Entry) Listing {
	var listing Listing
	files, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, syscall.ENOTDIR) {
		listing.Damaged = append(listing.Damaged, &damageError{dir, safefile.Cause(err)})
	}
	for _, file := range files {
		if !isSeedFile(file.Name()) {
			continue
		}
		entry, err := scanFile(filepath.Join(dir, file.Name()), known)
		deletedMeanwhile := errors.Is(err, fs.ErrNotExist) && file.Type().IsRegular()
		if err == nil {
			listing.entries = append(listing.entries, entry)
		} else if !deletedMeanwhile {
			listing.Damaged = append(listing.Damaged, err)
		}
	}
	return listing
}

// isSeedFile passes over hidden files: editors' locks and macOS's "._" companions.
func isSeedFile(name string) bool {
	return strings.HasSuffix(name, ".json") && !strings.HasPrefix(name, ".")
}

func scanFile(path string, known map[string]*Entry) (*Entry, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, &damageError{path, safefile.Cause(err)}
	}
	version := versionOf(info)
	if entry := known[path]; entry != nil && entry.Version == version {
		return entry, nil
	}
	seed, err := readSeed(path)
	seed.Version = version
	// The entry is copied, since a pointer into the seed would keep its whole text in memory.
	return new(seed.Entry), err
}

// versionOf mixes a file's time, size and mode, which an edit in place changes,
// with its inode, which changes when another file is renamed over it.
func versionOf(info fs.FileInfo) uint64 {
	const prime = 1099511628211
	version := uint64(info.ModTime().UnixNano())
	version = version*prime + uint64(info.Size())
	version = version*prime + uint64(info.Mode())
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		version = version*prime + stat.Ino
	}
	return version
}
