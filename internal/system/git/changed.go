package git

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// ChangedBetween reports whether a file below dir, which git does not ignore, was last written, or one was removed, between two times. If it runs out of time, it says yes.
func ChangedBetween(ctx context.Context, dir string, from, to time.Time) bool {
	within := func(info fs.FileInfo, err error) bool {
		return err == nil && info.ModTime().After(from) && !info.ModTime().After(to)
	}
	if _, isRepository := FindWorktree(dir); isRepository {
		files, err := Files(ctx, dir)
		folders := map[string]bool{}
		return err != nil || slices.ContainsFunc(files, func(file string) bool {
			path := filepath.Join(dir, file)
			seen := folders[filepath.Dir(path)]
			folders[filepath.Dir(path)] = true
			return ctx.Err() != nil || within(os.Lstat(path)) || !seen && within(os.Lstat(filepath.Dir(path)))
		})
	}
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && path != dir && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case within(entry.Info()):
			return fs.ErrExist
		}
		return ctx.Err()
	}) != nil
}
