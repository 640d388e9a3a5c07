package tune

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/files/userfile"
	"mull/internal/instructions/tunelog"
	"mull/internal/project"
	"mull/internal/system/git"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/internal/text/redact"
)

// Applied is a change that has been written.
type Applied struct {
	tunelog.Run
	// Uncommitted says why a file in a repository was not committed.
	Uncommitted string
}

// Committed is a sentence on the commit, with a space after it, or "" if none was wanted.
func (a Applied) Committed() string {
	switch {
	case a.Commit != "":
		return "Committed as " + text.ShortID(a.Commit) + ". "
	case a.Uncommitted != "":
		return "Not committed: " + strings.TrimSuffix(a.Uncommitted, ".") + ". "
	default:
		return ""
	}
}

// Apply writes some of the proposal's edits, after a backup, and commits that one file if it was clean.
func (p *Proposal) Apply(ctx context.Context, tuner Tuner, taken []Edit, commit bool) (Applied, error) {
	d := p.Document
	result, err := d.result(taken)
	if err != nil {
		return Applied{}, err
	}
	applied := Applied{Run: p.run(tuner, taken, result)}
	log := tuner.log()
	err = log.Locked(func() error {
		runs, err := log.Runs()
		if err != nil {
			return err
		}
		if err := checkUnchanged(d.Path, d.raw); err != nil {
			return err
		}
		applied.Backup, err = backUp(cmp.Or(p.backupDir, log.BackupsDir()), d, tuner.Clock.Now())
		if err != nil {
			return err
		}
		// The run is logged first: one that was never written can be passed over, but an unlogged one not undone.
		if err := log.Save(append(runs, applied.Run)); err != nil {
			return err
		}
		if err := applied.write(ctx, d.raw, result, commit, commitMessage(d, taken)); err != nil {
			takeBackErr := log.Save(runs)
			return errors.Join(err, takeBackErr)
		}
		return log.Save(append(runs, applied.Run))
	})
	return applied, err
}

// run returns the log's entry for the edits that were taken.
func (p *Proposal) run(tuner Tuner, taken []Edit, result []byte) tunelog.Run {
	run := tunelog.Run{
		Time:        tuner.Clock.Now().UTC(),
		Target:      p.Document.Path,
		Project:     tuner.owner(p.Document.Path),
		Goal:        p.Goal,
		Model:       p.Model,
		CostUSD:     p.CostUSD,
		Tokens:      p.Tokens,
		Sessions:    p.Sessions,
		Corrections: p.Corrections,
		BytesBefore: len(p.Document.raw),
		BytesAfter:  len(result),
		Left:        project.Hash(string(result)),
	}
	for _, edit := range taken {
		run.Edits = append(run.Edits, edit.logged())
	}
	return run
}

// owner returns the project whose sessions will show whether a file's rules hold.
// That is the file's own project, if mull was run from a folder above it.
func (tuner Tuner) owner(path string) string {
	worktree, found := git.FindWorktree(filepath.Dir(path))
	if found && project.Within(tuner.Project.Root, worktree.Top) {
		return worktree.Main
	}
	return tuner.Project.Identity
}

func (e Edit) logged() tunelog.Edit {
	entry := tunelog.Edit{Type: e.Type, Section: redact.Text(e.Section)}
	if e.Type != remove {
		entry.Text = redact.Text(unixLines(e.NewText))
	}
	if e.Type != add {
		for _, anchor := range e.anchors() {
			entry.Replaced = append(entry.Replaced, redact.Text(unixLines(anchor)))
		}
	}
	for _, q := range e.Evidence {
		if q.Session != "" {
			entry.Sources = append(entry.Sources, tunelog.Source{Session: project.Hash(q.Session), Line: q.Line})
		}
	}
	return entry
}

// commitMessage leaves out the edits' reasons, which may quote a private session.
func commitMessage(d *Document, edits []Edit) string {
	message := fmt.Sprintf("Tune %s: %s\n\n", d.Name(), text.Count(len(edits), "edit"))
	for _, edit := range edits {
		message += "- " + redact.Text(edit.Describe()) + "\n"
	}
	return message
}

// checkUnchanged fails unless the file holds what it did, and may be written.
func checkUnchanged(path string, expected []byte) error {
	current, err := safefile.Read(path, int64(len(expected)))
	if err != nil || !bytes.Equal(current, expected) {
		return hint.Add(fmt.Errorf("%s changed meanwhile, and was not overwritten", path), "run it again")
	}
	if !isWritable(path) {
		return fmt.Errorf("%s is read-only", path)
	}
	return nil
}

// isWritable also looks at the mode, since the system lets root write any file.
func isWritable(path string) bool {
	const anyWriteBit, mayWrite = 0o222, 2
	info, err := os.Stat(path)
	if err != nil || info.Mode()&anyWriteBit == 0 {
		return false
	}
	return syscall.Access(path, mayWrite) == nil
}

// backUp names the copy as pi-reflect does, with a number if that name is taken.
func backUp(dir string, d *Document, now time.Time) (string, error) {
	extension := filepath.Ext(d.Path)
	stem := filepath.Join(dir, strings.TrimSuffix(d.Name(), extension)+now.Format("_2006-01-02_1504"))
	backup := stem + extension
	if safefile.Exists(backup) {
		backup = safefile.UnusedName(stem+"_", extension)
	}
	if err := safefile.Write(backup, d.raw); err != nil {
		return "", hint.Add(err, "nothing was changed, since there would be no backup")
	}
	return backup, nil
}

// write fails only if the file is not written. A commit that fails is told in Uncommitted.
func (a *Applied) write(ctx context.Context, before, after []byte, commit bool, message string) error {
	worktree, inRepository := git.FindWorktree(filepath.Dir(a.Target))
	repo := git.Repo{Dir: worktree.Top}
	commit = commit && inRepository
	var obstacle error
	if commit {
		obstacle = repo.CheckCommitted(ctx, a.Target)
	}
	if err := checkUnchanged(a.Target, before); err != nil {
		return err
	}
	if err := maxTargetSize.Write(a.Target, after); err != nil {
		return err
	}
	a.Commit = ""
	if !commit {
		return nil
	}
	if obstacle == nil {
		a.Commit, obstacle = repo.CommitOnly(context.WithoutCancel(ctx), a.Target, message)
	}
	if obstacle != nil {
		a.Uncommitted = obstacle.Error()
	}
	// A commit hook may have formatted the file.
	current, err := userfile.MaxSize.Read(a.Target)
	if err == nil && a.Left == project.Hash(string(after)) {
		a.Left = project.Hash(string(current))
	}
	return nil
}
