package plancheck

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mull/internal/system/git"
)

// tree is the project's files. They are listed only if a bare or wrong name calls for it.
type tree struct {
	root   string
	byName map[string][]string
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

// find returns the files that name stands for: itself or, for a bare name, any file so named.
func (t *tree) find(name string) []string {
	if t.exists(name) {
		return []string{name}
	}
	if name = strings.TrimPrefix(name, "./"); !strings.Contains(name, "/") {
		return t.named(name)
	}
	return nil
}

func (t *tree) index() map[string][]string {
	if t.byName == nil {
		t.byName = map[string][]string{}
		for _, file := range listFiles(t.root) {
			t.byName[path.Base(file)] = append(t.byName[path.Base(file)], file)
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

func listFiles(root string) []string {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	files, err := git.Files(ctx, root)
	if err == nil && len(files) > 0 {
		return files
	}
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case ctx.Err() != nil || entry == nil:
			return fs.SkipAll
		case entry.Name() == ".git" && entry.IsDir(), entry.Name() == "node_modules":
			return fs.SkipDir
		case !entry.IsDir():
			files = append(files, name)
		}
		return nil
	})
	return files
}
