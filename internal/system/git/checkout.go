package git

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/text"
)

// Branch returns the one that is checked out, or "" if none is.
func (w Worktree) Branch() string {
	gitDir := filepath.Join(w.Top, ".git")
	if linked, ok := readPointer(gitDir, "gitdir:"); ok {
		gitDir = linked
	}
	head, _ := safefile.Read(filepath.Join(gitDir, "HEAD"), safefile.MB)
	branch, isBranch := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	if !isBranch {
		return ""
	}
	if branch == ".invalid" { // The refs are kept in a reftable, which only git can read.
		out, _ := Repo{Dir: w.Top}.output(context.Background(), "branch", "--show-current")
		return strings.TrimSpace(out)
	}
	return branch
}

var commitID = text.Pattern(`^[0-9a-f]{4,64}$`)

// MissingCommits returns those of the ids that name no commit. In a shallow clone only a malformed one does.
func (w Worktree) MissingCommits(ctx context.Context, ids []string) (map[string]bool, error) {
	missing := map[string]bool{}
	var wellFormed []string
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		missing[id] = !commitID().MatchString(id)
		if !missing[id] {
			wellFormed = append(wellFormed, id)
		}
	}
	if len(wellFormed) == 0 || safefile.Exists(filepath.Join(w.commonDir, "shallow")) {
		return missing, nil
	}
	questions := strings.Join(wellFormed, "\n") + "\n"
	out, err := Repo{Dir: w.Top}.outputFor(ctx, questions, "cat-file", "--batch-check=%(objecttype)", "--buffer")
	if err != nil {
		return missing, err
	}
	answers := strings.Split(strings.TrimSpace(out), "\n")
	for i := range min(len(answers), len(wellFormed)) {
		exists := answers[i] == "commit" || strings.HasSuffix(answers[i], "ambiguous")
		missing[wellFormed[i]] = !exists
	}
	return missing, nil
}

// Branches returns the names of the local branches and of the remotes', without the remote.
func (r Repo) Branches(ctx context.Context) ([]string, error) {
	local, err := r.output(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
	remote, _ := r.output(ctx, "for-each-ref", "--format=%(refname:lstrip=3)", "refs/remotes")
	return strings.Fields(local + remote), err
}

// Renames maps the old paths of the files that recent commits have moved unchanged to their new ones.
func (r Repo) Renames(ctx context.Context) map[string]string {
	out, _ := r.output(ctx, "log", "-z", "--max-count=500", "--diff-filter=R", "--find-renames=100%",
		"--name-status", "--format=", "--no-ext-diff", "--")
	renames := map[string]string{}
	// Each rename is a status and two paths. The newest comes first, so a file that moved again is already known.
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		from, to := fields[1], fields[2]
		if _, known := renames[from]; !known {
			renames[from] = cmp.Or(renames[to], to)
		}
	}
	return renames
}

// HooksDir returns the folder that git runs hooks from, which core.hooksPath may name.
func (r Repo) HooksDir(ctx context.Context) (string, error) {
	out, err := r.output(ctx, "rev-parse", "--git-path", "hooks")
	dir := strings.TrimSuffix(out, "\n")
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(r.Dir, dir)
	}
	return dir, err
}

// Holds reports whether a real path is among the repository's own files, which its worktrees share.
func (w Worktree) Holds(path string) bool { return strings.HasPrefix(path, w.commonDir+"/") }

// Resolve returns the id of the commit that a name such as HEAD stands for.
func (r Repo) Resolve(ctx context.Context, name string) (string, error) {
	out, err := r.output(ctx, "rev-parse", "--verify", "--end-of-options", name+"^{commit}")
	return strings.TrimSpace(out), err
}
