package lessons

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/project"
)

// privateFiles returns the paths, from PrivateDir, of all that it holds but the name of its project.
func (s *Store) privateFiles() (names []string) {
	owner := filepath.Base(s.paths.LessonsOwner(s.Project.Identity))
	_ = fs.WalkDir(os.DirFS(s.PrivateDir()), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != owner {
			names = append(names, name)
		}
		return nil
	})
	return names
}

// CountPrivate counts the private lessons without reading them.
func (s *Store) CountPrivate() int {
	return len(slices.DeleteFunc(s.privateFiles(), func(name string) bool { return filepath.Ext(name) != ".md" }))
}

// nameIn returns what a private file is to be called in another project, and whether that has the very same already.
func (s *Store) nameIn(other *Store, name string) (free string, isThere bool) {
	own, _ := os.ReadFile(filepath.Join(s.PrivateDir(), name))
	extension := filepath.Ext(name)
	for free = name; safefile.Exists(filepath.Join(other.PrivateDir(), free)); {
		if theirs, err := os.ReadFile(filepath.Join(other.PrivateDir(), free)); err == nil && bytes.Equal(own, theirs) {
			return free, true
		}
		free = strings.TrimSuffix(name, extension) + "-" + project.Hash(free)[:4] + extension
	}
	return free, false
}

// CarryTo gives all private lessons to another project, and replaces none of its own. It can be repeated after a kill.
func (s *Store) CarryTo(to *Store) error {
	if !safefile.Exists(s.PrivateDir()) {
		return nil
	}
	move := func() error {
		for _, name := range s.privateFiles() {
			if err := s.carryFile(to, name); err != nil {
				return err
			}
		}
		s.removeEmptyFolders()
		return nil
	}
	defer s.DropCaches()
	return s.locked(func() error { return to.locked(move) })
}

func (s *Store) carryFile(to *Store, name string) error {
	free, isThere := s.nameIn(to, name)
	source, target := filepath.Join(s.PrivateDir(), name), filepath.Join(to.PrivateDir(), free)
	if isThere {
		return os.Remove(source)
	}
	if owner := to.paths.LessonsOwner(to.Project.Identity); !safefile.Exists(owner) {
		if err := safefile.Write(owner, []byte(to.Project.Identity)); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(target), safefile.DirMode); err != nil {
		return err
	}
	return os.Rename(source, target)
}

// removeEmptyFolders leaves one that could not be read, and whatever is in it.
func (s *Store) removeEmptyFolders() {
	var paths []string
	_ = filepath.WalkDir(s.PrivateDir(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			paths = append(paths, path)
		}
		return nil
	})
	_ = os.Remove(s.paths.LessonsOwner(s.Project.Identity))
	for _, path := range slices.Backward(paths) {
		_ = os.Remove(path)
	}
}
