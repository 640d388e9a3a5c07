package git

import (
	"context"
	"errors"
	"strings"
)

// CheckCommitted returns an error unless the file is tracked, and the same in HEAD, the index and the worktree.
func (r Repo) CheckCommitted(ctx context.Context, path string) error {
	status, err := r.output(ctx, "", "status", "--porcelain", "--ignored", "--untracked-files=all", "--", ":(literal)"+path)
	switch {
	case err != nil:
		return err
	case status == "":
		// Status is blind to a file that is marked assume-unchanged or skip-worktree.
		if entry, err := r.output(ctx, "", "ls-files", "-v", "--", ":(literal)"+path); err != nil || strings.HasPrefix(entry, "H") {
			return err
		}
		return errors.New("git is told to overlook its changes")
	case status[0] == '?' || status[0] == '!':
		return errors.New("git does not track it")
	}
	return errors.New("it had uncommitted changes")
}

// CommitOnly commits one file, whatever else is staged, and returns the commit. It runs the user's hooks, as their own commit would.
func (r Repo) CommitOnly(ctx context.Context, path, message string) (string, error) {
	if _, err := r.output(ctx, message, "commit", "--quiet", "--only", "--file=-", "--", ":(literal)"+path); err != nil {
		return "", err
	}
	return r.Resolve(ctx, "HEAD")
}
