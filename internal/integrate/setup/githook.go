package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"mull/internal/files/managed"
	"mull/internal/files/safefile"
	"mull/internal/files/userfile"
	"mull/internal/project"
	"mull/internal/system/git"
	"mull/internal/text"
)

const emptyScript = "#!/bin/sh\n"

const reminder = `echo 'mull: did this commit teach something that will matter again? mull lesson add "RULE" --source "commit HEAD"' >&2
`

var shellShebang = text.Pattern(`^#![^\n]*\b(?:ba|da|z|k)?sh\b[^\n]*\n`)

// editCommitHook plans to add the reminder to git's post-commit hook, or to take it out.
// It edits the script's bytes, since the kernel and the shell decode nothing either.
func (p *Plan) editCommitHook(ctx context.Context, root string, remove bool) error {
	before, err := readCommitHook(ctx, root)
	if err != nil {
		return err
	}
	path := before.Path
	script := emptyScript
	if before.Exists {
		script = before.Bytes
	}
	mode := os.FileMode(0o755)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode()
	}

	edited, err := managed.Script.Remove(script)
	if err != nil {
		return fmt.Errorf("in %s, %w", path, err)
	}
	what := "take out mull's reminder"
	if !remove {
		shebang := shellShebang().FindString(edited)
		if shebang == "" || mode&0o100 == 0 {
			return fmt.Errorf("%s is no shell script, or is not executable", path)
		}
		// The reminder goes first, since the script may end in exit or exec.
		edited = shebang + managed.Script.Wrap(reminder, script) + edited[len(shebang):]
		what = "print a one-line reminder after each commit"
	}

	if err := before.WithBytes(edited).CheckSize(); err != nil {
		return err
	}
	switch {
	case edited == script:
		return nil
	case edited == emptyScript && !safefile.IsLink(path):
		p.Describe(agentsPart, path, "remove it, since it holds only mull's reminder")
		p.Rewrite(before, before.Removed())
	default:
		p.Describe(agentsPart, path, "%s", what)
		p.Rewrite(before, before.WithBytes(edited))
		p.then(func() error { return os.Chmod(path, mode) })
	}
	return nil
}

// readCommitHook refuses a hook that is not this repository's alone.
func readCommitHook(ctx context.Context, root string) (userfile.File, error) {
	worktree, ok := git.FindWorktree(root)
	if !ok {
		return userfile.File{}, errors.New("this is no git repository")
	}
	dir, err := git.Repo{Dir: root}.HooksDir(ctx)
	if err != nil {
		return userfile.File{}, err
	}
	path := filepath.Join(dir, "post-commit")
	resolved := project.RealPath(path)
	isInside := project.Within(root, resolved) || worktree.Holds(resolved)
	if !isInside || safefile.IsLink(resolved) {
		return userfile.File{}, fmt.Errorf("%s is outside this repository, and may serve others too", resolved)
	}
	return userfile.Read(path)
}
