package project

import (
	"context"
	"io/fs"
	"os"
	"time"

	"mull/internal/system/git"
)

// ListFiles asks git, and walks the folder if git knows no files. It returns what it has after five seconds.
func ListFiles(ctx context.Context, root string) []string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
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
