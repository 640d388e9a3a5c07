package plancheck

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/system/git"
)

// tree is the project's files. They are listed only if a bare or wrong name calls for it.
type tree struct {
	root   string
	byName map[string][]string
	// read has the lines of the files that have been read.
	read map[string][]string
}

func (t *tree) repo() git.Repo { return git.Repo{Dir: t.root} }

func (t *tree) lines(file string) ([]string, error) {
	if lines, ok := t.read[file]; ok {
		return lines, nil
	}
	data, err := safefile.Read(t.absolute(file), maxFileSize)
	if err != nil {
		return nil, err
	}
	if t.read == nil {
		t.read = map[string][]string{}
	}
	t.read[file] = slices.Collect(strings.Lines(string(data)))
	return t.read[file], nil
}

func (t *tree) absolute(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(t.root, name)
}

func (t *tree) relative(name string) string {
	return strings.TrimPrefix(path.Clean(name), t.root+"/")
}

// find returns the files that name stands for: itself, or else any whose path ends in it.
func (t *tree) find(name string) []string {
	if t.exists(name) {
		return []string{name}
	}
	name = strings.TrimPrefix(name, "./")
	if strings.HasSuffix(name, "/") {
		return t.foldersEndingIn(name)
	}
	return slices.DeleteFunc(t.named(path.Base(name)), func(file string) bool {
		return !strings.HasSuffix("/"+file, "/"+name)
	})
}

func (t *tree) foldersEndingIn(name string) (folders []string) {
	for _, files := range t.index() {
		for _, file := range files {
			if parent, _, found := strings.Cut(file, "/"+name); found {
				folders = append(folders, parent+"/"+name)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(folders)))
}

func (t *tree) exists(name string) bool {
	_, err := os.Lstat(t.absolute(name))
	return err == nil
}

func (t *tree) isFolder(name string) bool {
	info, err := os.Stat(t.absolute(name))
	return err == nil && info.IsDir()
}

// hasStem reports whether name is a file written without its extension, as imports are.
func (t *tree) hasStem(name string) bool {
	stem := path.Base(name) + "."
	siblings, _ := os.ReadDir(filepath.Dir(t.absolute(name)))
	return slices.ContainsFunc(siblings, func(file os.DirEntry) bool { return strings.HasPrefix(file.Name(), stem) })
}

// index returns the paths of the files by their bare names.
func (t *tree) index() map[string][]string {
	if t.byName == nil {
		t.byName = map[string][]string{}
		for _, file := range project.ListFiles(context.Background(), t.root) {
			name := path.Base(file)
			t.byName[name] = append(t.byName[name], file)
		}
	}
	return t.byName
}

func (t *tree) hasFilesEndingIn(suffix string) bool {
	for name := range t.index() {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return false
}

func (t *tree) named(name string) []string {
	// Git still lists a tracked file that has been deleted.
	return slices.DeleteFunc(slices.Clone(t.index()[name]), func(file string) bool { return !t.exists(file) })
}
