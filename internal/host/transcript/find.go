package transcript

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"mull/internal/files/safefile"
)

// Place is a folder in which a host keeps transcripts, at any depth.
type Place struct {
	Agent Agent
	Dir   string
	// Skips, if set, names the folders that hold no transcripts. Those directly in Dir have depth 0.
	Skips func(depth int, name string) bool
}

// Found is a transcript file, known without opening it.
type Found struct {
	Path string
	Size int64
	// Modified is in Unix nanoseconds.
	Modified int64
}

// Places returns where each host keeps transcripts, whether or not it is installed.
func (l Library) Places() []Place {
	var places []Place
	for _, source := range l.sources {
		places = append(places, source.Places()...)
	}
	return places
}

// keeperOf returns the source in whose place a path lies, or else the usual source.
func (l Library) keeperOf(path string) (source Source, found bool) {
	for _, source := range l.sources {
		for _, place := range source.Places() {
			if strings.HasPrefix(path, place.Dir+"/") {
				return source, true
			}
		}
	}
	return l.usual(), false
}

// FilesOf returns a transcript and those of its subagents, without walking their place.
// It returns none if the path lies in no place.
func (l Library) FilesOf(path string) []Found {
	path = filepath.Clean(path)
	source, found := l.keeperOf(path)
	if !found {
		return nil
	}
	var files finder
	files.add(path)
	if folder := source.DescribeFile(path).SubagentFolder; folder != "" {
		files.walk(folder, 0)
	}
	return files.found
}

// Find lists the transcripts in a place, and the folders that could not be read.
func (p Place) Find() (found []Found, problems []error) {
	files := finder{skips: p.Skips}
	files.walk(p.Dir, 0)
	return files.found, files.problems
}

// finder collects transcripts.
type finder struct {
	skips    func(depth int, name string) bool
	found    []Found
	problems []error
}

func (f *finder) walk(dir string, depth int) {
	const maxDepth = 6 // This also ends a loop of links.
	entries, err := readFolder(dir)
	isAbsent := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	if err != nil && !isAbsent {
		f.problems = append(f.problems, fmt.Errorf("cannot read %s: %w", dir, safefile.Cause(err)))
	}
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case strings.HasPrefix(name, "."):
		case strings.HasSuffix(name, ".jsonl"), strings.HasSuffix(name, ".jsonl.zst"):
			f.add(dir + "/" + name)
		case f.skips != nil && f.skips(depth, name):
		case !entry.Type().IsRegular() && depth < maxDepth:
			f.walk(dir+"/"+name, depth+1)
		}
	}
}

// add takes a path if it is a regular file with something in it.
func (f *finder) add(path string) {
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		f.found = append(f.found, Found{Path: path, Size: info.Size(), Modified: info.ModTime().UnixNano()})
	}
}

// readFolder is os.ReadDir without the sorting.
func readFolder(dir string) ([]fs.DirEntry, error) {
	folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.ReadDir(-1)
}
