package lessons

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mull/internal/files/safefile"
	"mull/internal/system/git"
)

// Checkout says what is true of the project now: its branch, and which cited files and commits are there.
type Checkout struct {
	Branch string
	root   string
	// gone is set if the project's folder is, so that nothing can be checked.
	gone    bool
	missing map[string]bool
}

// Checkout asks git about all the commits that the lessons cite, at once. If git cannot answer, none counts as gone.
func (s *Store) Checkout(ctx context.Context, lessons []Lesson) Checkout {
	c := Checkout{root: s.Project.Root, gone: !safefile.Exists(s.Project.Root), missing: map[string]bool{}}
	var commits []string
	for _, l := range lessons {
		for _, source := range l.Sources {
			if source.Kind == Commit {
				commits = append(commits, source.Ref)
			}
		}
	}
	if worktree, ok := git.FindWorktree(c.root); ok && !c.gone {
		c.Branch = worktree.Branch()
		c.missing, _ = worktree.MissingCommits(ctx, commits)
	} else if !c.gone {
		for _, id := range commits {
			c.missing[id] = true
		}
	}
	return c
}

// Lacks reports whether a cited file or commit is gone. Other sources may well be on another machine.
func (c Checkout) Lacks(s Source) bool {
	return s.Kind == Commit && c.missing[s.Ref] || s.Kind == File && c.LacksPath(s.Ref)
}

// DeadPaths returns those of a lesson's paths that name nothing. A revert rightly takes away the files that its change had added.
func (c Checkout) DeadPaths(l Lesson) []string {
	return slices.DeleteFunc(slices.Clone(l.Paths), func(path string) bool { return strings.HasPrefix(l.Key, RevertKey) || !c.LacksPath(path) })
}

// LacksPath reports whether a path or a glob names nothing in the project.
func (c Checkout) LacksPath(path string) bool {
	path = filepath.Clean(strings.ReplaceAll(path, `\`, "/"))
	switch {
	case c.gone:
		return false
	case !filepath.IsLocal(path):
		return true
	case safefile.Exists(filepath.Join(c.root, path)):
		return false
	case !strings.ContainsAny(path, "*?[{"):
		return true
	}
	// Only as far as the first wildcard, since a walk may take long.
	base, _ := doublestar.SplitPattern(path)
	_, err := fs.Stat(os.DirFS(c.root), base)
	return err != nil
}

// OnBranch reports whether a lesson belongs to the current branch, or to none.
func (c Checkout) OnBranch(l Lesson) bool {
	return l.Branch == "" || c.Branch == "" && c.gone || l.Branch == c.Branch
}
