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
	// rootIsGone is set if the project's folder no longer exists, so that nothing can be checked.
	rootIsGone     bool
	missingCommits map[string]bool
}

// Checkout asks git about all the commits that the lessons cite, at once. If git cannot answer, none counts as gone.
func (s *Store) Checkout(ctx context.Context, lessons []Lesson) Checkout {
	c := Checkout{root: s.Project.Root, missingCommits: map[string]bool{}}
	if !safefile.Exists(c.root) {
		c.rootIsGone = true
		return c
	}
	commits := citedCommits(lessons)
	worktree, inRepository := git.FindWorktree(c.root)
	if !inRepository {
		for _, id := range commits {
			c.missingCommits[id] = true
		}
		return c
	}
	c.Branch = worktree.Branch()
	c.missingCommits, _ = worktree.MissingCommits(ctx, commits)
	return c
}

func citedCommits(lessons []Lesson) (ids []string) {
	for _, l := range lessons {
		for _, source := range l.Sources {
			if source.Kind == Commit {
				ids = append(ids, source.Ref)
			}
		}
	}
	return ids
}

// Lacks reports whether a cited file or commit is gone. Other sources may well be on another machine.
func (c Checkout) Lacks(s Source) bool {
	switch s.Kind {
	case Commit:
		return c.missingCommits[s.Ref]
	case File:
		return c.LacksPath(s.Ref)
	default:
		return false
	}
}

// Unfounded reports whether a lesson cites files, all that it cites is gone, and no person stands behind it.
// Missing commits alone show nothing, since a squash or a rebase renames them and a clone may never have had them.
func (c Checkout) Unfounded(l Lesson) bool {
	citesFile := slices.ContainsFunc(l.Sources, func(s Source) bool { return s.Kind == File })
	if l.Vouched() || !citesFile {
		return false
	}
	for _, source := range l.Sources {
		if !c.Lacks(source) {
			return false
		}
	}
	return true
}

// DeadPaths returns those of a lesson's paths that name nothing.
func (c Checkout) DeadPaths(l Lesson) (dead []string) {
	// A revert rightly takes away the files that its change had added.
	if l.isOfRevert() {
		return nil
	}
	for _, path := range l.Paths {
		if c.LacksPath(path) {
			dead = append(dead, path)
		}
	}
	return dead
}

// LacksPath reports whether a path or a glob names nothing in the project.
func (c Checkout) LacksPath(path string) bool {
	path = filepath.Clean(strings.ReplaceAll(path, `\`, "/"))
	switch {
	case c.rootIsGone:
		return false
	case !filepath.IsLocal(path):
		return true
	case safefile.Exists(filepath.Join(c.root, path)):
		return false
	case !strings.ContainsAny(path, "*?[{"):
		return true
	}
	// A glob is checked only as far as its first wildcard, since a walk may take long.
	base, _ := doublestar.SplitPattern(path)
	_, err := fs.Stat(os.DirFS(c.root), base)
	return err != nil
}

// OnBranch reports whether a lesson belongs to the current branch, or to none.
func (c Checkout) OnBranch(l Lesson) bool {
	return l.Branch == "" || l.Branch == c.Branch || c.rootIsGone
}
