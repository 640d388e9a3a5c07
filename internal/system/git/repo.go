package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Repo reads a repository through the git command. But for CommitOnly, nothing here changes it, fetches,
// or runs a program that the repository's own configuration names.
type Repo struct{ Dir string }

// repositoryVariables are set inside a git hook, where they name the hook's repository and not ours.
var repositoryVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}

func (r Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	options := []string{
		"-C", r.Dir,
		"-c", "core.fsmonitor=false",
		"-c", "log.showSignature=false",
		"-c", "protocol.allow=never",
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(repositoryVariables, name)
	})
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0")
	return cmd
}

// output runs git and returns what it prints.
func (r Repo) output(ctx context.Context, args ...string) (string, error) {
	return r.outputFor(ctx, "", args...)
}

// outputFor is output for a command that reads its input.
func (r Repo) outputFor(ctx context.Context, input string, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		cause, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		err = errors.New(string(cause))
	}
	if err != nil {
		return "", fmt.Errorf("git %s failed in %s: %w", args[0], r.Dir, err)
	}
	return string(out), nil
}

// Refs returns the distinct objects that the matching refs point at.
func (r Repo) Refs(ctx context.Context, patterns ...string) ([]string, error) {
	out, err := r.output(ctx, append([]string{"for-each-ref", "--format=%(objectname)"}, patterns...)...)
	return slices.Compact(slices.Sorted(strings.FieldsSeq(out))), err
}

// Stamp changes whenever a branch, a checkpoint or a HEAD moves. It runs no git.
func (w Worktree) Stamp() uint64 {
	names := []string{"HEAD", "packed-refs", "shallow", "reftable", "refs/heads", "refs/entire"}
	remotes, _ := os.ReadDir(filepath.Join(w.commonDir, "refs", "remotes"))
	for _, remote := range remotes {
		names = append(names, "refs/remotes/"+remote.Name()+"/entire")
	}
	for _, head := range w.linkedHeads() {
		names = append(names, head, filepath.Join(filepath.Dir(head), "reftable"))
	}
	sum := fnv.New64a()
	for _, name := range names {
		_ = filepath.Walk(filepath.Join(w.commonDir, name), func(path string, info fs.FileInfo, err error) error {
			if err == nil && !info.IsDir() {
				stat, _ := info.Sys().(*syscall.Stat_t)
				_, _ = fmt.Fprint(sum, path, info.Size(), info.ModTime().UnixNano(), stat.Ino)
			}
			return nil
		})
	}
	return sum.Sum64()
}
