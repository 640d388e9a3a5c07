// Package git answers questions about a repository.
package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
)

// Files lists the tracked and the untracked but not ignored files below dir.
func Files(ctx context.Context, dir string) ([]string, error) {
	out, err := Repo{Dir: dir}.output(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// Worktree places a folder in its repository.
type Worktree struct {
	Top       string // top of this worktree
	Main      string // top of the main worktree, or the bare repository
	commonDir string
}

// FindWorktree returns the worktree that holds the real path dir. It reads git's
// pointer files instead of running git, because it precedes every first frame and hook.
func FindWorktree(dir string) (Worktree, bool) {
	for {
		dotGit := filepath.Join(dir, ".git")
		if _, err := os.Stat(filepath.Join(dotGit, "HEAD")); err == nil {
			return Worktree{Top: dir, Main: dir, commonDir: dotGit}, true
		}
		if gitDir, ok := readPointer(dotGit, "gitdir:"); ok {
			return linkedWorktree(dir, gitDir), true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return Worktree{}, false
		}
		dir = parent
	}
}

// Open returns the repository whose main worktree, or whose bare folder, is identity.
func Open(identity string) (Worktree, bool) {
	if !filepath.IsAbs(identity) {
		return Worktree{}, false
	}
	if worktree, ok := FindWorktree(identity); ok && worktree.Main == identity {
		return worktree, true
	}
	_, err := os.Stat(filepath.Join(identity, "objects", "info"))
	return Worktree{Top: identity, Main: identity, commonDir: identity}, err == nil
}

func linkedWorktree(top, gitDir string) Worktree {
	common, linked := readPointer(filepath.Join(gitDir, "commondir"), "")
	if !linked { // This is a submodule, which is a repository of its own.
		return Worktree{Top: top, Main: top, commonDir: gitDir}
	}
	// A folder that holds a bare repository and a .git file that points to it also counts as the main worktree.
	parent := filepath.Dir(common)
	if filepath.Base(common) == ".git" || isPointerTo(filepath.Join(parent, ".git"), common) {
		return Worktree{Top: top, Main: parent, commonDir: common}
	}
	return Worktree{Top: top, Main: common, commonDir: common}
}

func isPointerTo(path, gitDir string) bool {
	target, _ := readPointer(path, "gitdir:")
	return target == gitDir
}

// Linked returns the tops of the repository's linked worktrees.
func (w Worktree) Linked() []string {
	var tops []string
	records := filepath.Join(w.commonDir, "worktrees")
	entries, _ := os.ReadDir(records)
	for _, entry := range entries {
		if dotGit, ok := readPointer(filepath.Join(records, entry.Name(), "gitdir"), ""); ok {
			tops = append(tops, filepath.Dir(dotGit))
		}
	}
	return tops
}

// readPointer reads a file that holds prefix and a path, and returns the real path.
func readPointer(path, prefix string) (string, bool) {
	data, err := safefile.Read(path, safefile.MB)
	target, found := strings.CutPrefix(string(data), prefix)
	if err != nil || !found {
		return "", false
	}
	target = strings.TrimSpace(target)
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(path), target)
	}
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		target = resolved
	}
	return target, true
}

// Remotes returns the names and addresses of the remotes, as git prints them.
func (r Repo) Remotes(ctx context.Context) (string, error) { return r.output(ctx, "remote", "-v") }

// TrackedWith lists the files that match the pathspecs, in the index and in a revision, if one is given.
func (r Repo) TrackedWith(ctx context.Context, revision string, pathspecs []string) ([]string, error) {
	args := []string{"ls-files", "-z"}
	if revision != "" {
		args = append(args, "--with-tree="+revision)
	}
	out, err := r.output(ctx, slices.Concat(args, []string{"--"}, pathspecs)...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}
