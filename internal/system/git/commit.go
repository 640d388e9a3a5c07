package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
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

// CommitOnly commits one file, whatever else is staged, and returns the commit. It runs the user's hooks as their
// own commit would, so git gets none of the restrictions that it reads with: a hook would inherit them.
func (r Repo) CommitOnly(ctx context.Context, path, message string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", "-C", r.Dir, "commit", "--quiet", "--only", "--file=-", "--", ":(literal)"+path)
	cmd.Env = usersEnvironment()
	cmd.Stdin = strings.NewReader(message)
	if printed, err := cmd.CombinedOutput(); err != nil {
		cause, _, _ := strings.Cut(strings.TrimSpace(string(printed)), "\n")
		return "", fmt.Errorf("git commit failed in %s: %s", r.Dir, cmp.Or(cause, err.Error()))
	}
	return r.Resolve(ctx, "HEAD")
}

// usersEnvironment is mull's own, less what would point git at another repository.
func usersEnvironment() []string {
	return slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(repositoryVariables, name)
	})
}
