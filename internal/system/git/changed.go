package git

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// ChangedBetween reports whether a file below dir was last written, or was removed, between two times.
// Files that git ignores do not count. If it cannot find out in time, it says yes.
func ChangedBetween(ctx context.Context, dir string, from, to time.Time) bool {
	changed := func(path string) bool {
		info, err := os.Lstat(path)
		return err == nil && info.ModTime().After(from) && !info.ModTime().After(to)
	}
	if _, isRepository := FindWorktree(dir); isRepository {
		return anyInRepository(ctx, dir, changed)
	}
	return anyInFolder(ctx, dir, changed)
}

// anyInRepository also asks about each file's folder, whose time tells of a removal.
func anyInRepository(ctx context.Context, dir string, changed func(path string) bool) bool {
	files, err := Files(ctx, dir)
	if err != nil {
		return true
	}
	askedFolders := map[string]bool{}
	for _, file := range files {
		path := filepath.Join(dir, file)
		if ctx.Err() != nil || changed(path) {
			return true
		}
		folder := filepath.Dir(path)
		if !askedFolders[folder] && changed(folder) {
			return true
		}
		askedFolders[folder] = true
	}
	return false
}

// anyInFolder has no git to say what is ignored, so it passes over the folders that usually are.
func anyInFolder(ctx context.Context, dir string, changed func(path string) bool) bool {
	found := false
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != dir && isUsuallyIgnored(entry) {
			return fs.SkipDir
		}
		if ctx.Err() != nil || changed(path) {
			found = true
			return fs.SkipAll
		}
		return nil
	})
	return found
}

func isUsuallyIgnored(entry fs.DirEntry) bool {
	return entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules")
}
