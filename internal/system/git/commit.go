package git

import (
	"context"
	"errors"
	"strings"
)

// CheckCommitted returns an error unless the file is tracked, and the same in HEAD, the index and the worktree.
func (r Repo) CheckCommitted(ctx context.Context, path string) error {
	status, err := r.output(ctx, "status", "--porcelain", "--ignored", "--untracked-files=all", "--", ":(literal)"+path)
	switch {
	case err != nil:
		return err
	case status == "":
		return r.checkWatched(ctx, path)
	case status[0] == '?' || status[0] == '!':
		return errors.New("git does not track it")
	}
	return errors.New("it had uncommitted changes")
}

// checkWatched fails for a file that is marked assume-unchanged or skip-worktree, whose changes no status shows.
func (r Repo) checkWatched(ctx context.Context, path string) error {
	entry, err := r.output(ctx, "ls-files", "-v", "--", ":(literal)"+path)
	if err != nil {
		return err
	}
	if !strings.HasPrefix(entry, "H") {
		return errors.New("git is told to overlook its changes")
	}
	return nil
}

// CommitOnly commits one file, whatever else is staged, and returns the commit.
// It runs the user's hooks, as their own commit would.
func (r Repo) CommitOnly(ctx context.Context, path, message string) (string, error) {
	_, err := r.outputFor(ctx, message, "commit", "--quiet", "--only", "--file=-", "--", ":(literal)"+path)
	if err != nil {
		return "", err
	}
	return r.Resolve(ctx, "HEAD")
}
