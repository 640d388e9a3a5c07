package tune

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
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

// Apply writes some of the proposal's edits, after a backup, and commits that one file if it was clean.
func (p *Proposal) Apply(ctx context.Context, s Tuner, taken []Edit, commit bool) (applied Applied, err error) {
	d, log := p.Document, tunelog.Open(s.Dirs.Paths())
	result, err := d.result(taken)
	if err != nil {
		return applied, err
	}
	applied.Run = tunelog.Run{
		Time: time.Now().UTC(), Target: d.Path, Project: owner(s, d.Path), Goal: p.Goal, Model: p.Model, CostUSD: p.CostUSD, Sessions: p.Sessions,
		Corrections: p.Corrections, Edits: logged(taken), BytesBefore: len(d.raw), BytesAfter: len(result), Left: project.Hash(string(result)),
	}
	err = log.Locked(func() error {
		runs, err := log.Runs()
		if err == nil {
			err = checkUnchanged(d.Path, d.raw)
		}
		if err == nil {
			applied.Backup, err = backUp(cmp.Or(p.backupDir, log.BackupsDir()), d.Path, d.raw)
		}
		if err != nil {
			return err
		}
		// The run is logged first: one that was never written can be passed over, but an unlogged one not undone.
		if err := log.Save(append(runs, applied.Run)); err != nil {
			return err
		}
		subject := fmt.Sprintf("Tune %s: %s", d.Name(), text.Count(len(taken), "edit"))
		if err := applied.write(ctx, d.raw, result, commit, subject+"\n\n"+describeAll(taken)); err != nil {
			return errors.Join(err, log.Save(runs))
		}
		return log.Save(append(runs, applied.Run))
	})
	return applied, err
}

// owner is the project whose sessions will show whether a file's rules hold: its own, if mull was run from a folder above it.
func owner(s Tuner, path string) string {
	if worktree, found := git.FindWorktree(filepath.Dir(path)); found && project.Within(s.Project.Root, worktree.Top) {
		return worktree.Main
	}
	return s.Project.Identity
}

func logged(edits []Edit) (entries []tunelog.Edit) {
	for _, edit := range edits {
		entry := tunelog.Edit{Type: edit.Type, Section: redact.Text(edit.Section)}
		if edit.Type != remove {
			entry.Text = redact.Text(unixLines(edit.NewText))
		}
		for _, anchor := range edit.anchors() {
			if edit.Type != add {
				entry.Replaced = append(entry.Replaced, redact.Text(unixLines(anchor)))
			}
		}
		for _, q := range edit.Evidence {
			if q.Session != "" {
				entry.Sources = append(entry.Sources, tunelog.Source{Session: project.Hash(q.Session), Line: q.Line})
			}
		}
		entries = append(entries, entry)
	}
	return entries
}

// describeAll leaves out the reasons, which may quote a private session.
func describeAll(edits []Edit) (lines string) {
	for _, edit := range edits {
		lines += "- " + redact.Text(edit.Describe()) + "\n"
	}
	return lines
}

func checkUnchanged(path string, expected []byte) error {
	const writable = 2
	if now, err := safefile.Read(path, maxTargetSize); err != nil || !bytes.Equal(now, expected) {
		return hint.Add(fmt.Errorf("%s changed meanwhile, and was not overwritten", path), "run it again")
	} else if info, err := os.Stat(path); err != nil || info.Mode()&0o222 == 0 || syscall.Access(path, writable) != nil {
		return fmt.Errorf("%s is read-only", path)
	}
	return nil
}

// backUp names the copy as pi-reflect does, with a number if that name is taken.
func backUp(dir, path string, content []byte) (string, error) {
	extension := filepath.Ext(path)
	stem := filepath.Join(dir, strings.TrimSuffix(filepath.Base(path), extension)+time.Now().Format("_2006-01-02_1504"))
	backup := stem + extension
	if safefile.Exists(backup) {
		backup = safefile.UnusedName(stem+"_", extension)
	}
	if err := safefile.Write(backup, content); err != nil {
		return "", hint.Add(err, "nothing was changed, since there would be no backup")
	}
	return backup, nil
}

// write fails only if the file is not written. A commit that fails is told in Uncommitted.
func (a *Applied) write(ctx context.Context, before, after []byte, commit bool, message string) error {
	worktree, inRepository := git.FindWorktree(filepath.Dir(a.Target))
	repo, commit := git.Repo{Dir: worktree.Top}, commit && inRepository
	var obstacle error
	if commit {
		obstacle = repo.CheckCommitted(ctx, a.Target)
	}
	if err := checkUnchanged(a.Target, before); err != nil {
		return err
	} else if err := safefile.Write(a.Target, after); err != nil {
		return err
	}
	if a.Commit = ""; commit && obstacle == nil {
		a.Commit, obstacle = repo.CommitOnly(context.WithoutCancel(ctx), a.Target, message)
	}
	if obstacle != nil {
		a.Uncommitted = obstacle.Error()
	}
	// A commit hook may have formatted the file.
	if now, err := safefile.Read(a.Target, 2*maxTargetSize); err == nil && commit && a.Left == project.Hash(string(after)) {
		a.Left = project.Hash(string(now))
	}
	return nil
}

// Runs returns those of a file or, with none named, of the project, or of all, the newest first.
func (s Tuner) Runs(file string, all bool) ([]tunelog.Run, error) {
	runs, err := tunelog.Open(s.Dirs.Paths()).Runs()
	slices.Reverse(runs)
	return slices.DeleteFunc(runs, func(run tunelog.Run) bool { return !concerns(run, s, file, all) }), err
}

func concerns(run tunelog.Run, s Tuner, file string, all bool) bool {
	if file != "" {
		return run.Target == project.RealPath(absolute(file, s.Dirs.Home, ""))
	}
	return all || run.Project == s.Project.Identity || project.Within(s.Project.Root, run.Target)
}

// Undo puts back the bytes from before the last run of a file, or of the project. A committed run is undone by another commit.
func (s Tuner) Undo(ctx context.Context, file string, commit, dryRun bool) (undone Applied, err error) {
	log := tunelog.Open(s.Dirs.Paths())
	err = log.Locked(func() error {
		runs, err := log.Runs()
		at := len(runs) - 1
		for at >= 0 && (runs[at].Undone || !concerns(runs[at], s, file, false)) {
			at--
		}
		if at < 0 {
			return cmp.Or(err, hint.Add(errors.New("there is no tuning to undo"), `"mull tune history --all" lists the runs, and "mull tune undo FILE" takes another project's`))
		}
		undone.Run = runs[at]
		now, before, err := restorable(undone.Run)
		if err != nil || dryRun {
			return err
		}
		if !bytes.Equal(now, before) {
			if err := safefile.Backup(s.Dirs.Paths().Backups(), undone.Target, now); err != nil {
				return err
			}
			if err := undone.write(ctx, now, before, commit && undone.Commit != "", "Undo the last tuning of "+filepath.Base(undone.Target)); err != nil {
				return err
			}
		}
		runs[at].Undone, undone.Undone = true, true
		return log.Save(runs)
	})
	return undone, err
}

func restorable(run tunelog.Run) (now, before []byte, err error) {
	if before, err = safefile.Read(run.Backup, maxTargetSize); err != nil || len(before) != run.BytesBefore {
		return nil, nil, fmt.Errorf("the backup %s is gone, or has been changed", run.Backup)
	}
	if now, err = safefile.Read(run.Target, 2*maxTargetSize); err != nil || project.Hash(string(now)) != run.Left && !bytes.Equal(now, before) {
		return nil, nil, hint.Add(fmt.Errorf("%s has changed since it was tuned, and is left as it is", run.Target), "the earlier version is %s", run.Backup)
	}
	return now, before, nil
}

// Committed is a sentence on the commit, with a space after it, or "" if none was wanted.
func (a Applied) Committed() string {
	if a.Commit != "" {
		return "Committed as " + text.ShortID(a.Commit) + ". "
	} else if a.Uncommitted != "" {
		return "Not committed: " + strings.TrimSuffix(a.Uncommitted, ".") + ". "
	}
	return ""
}

// Keep saves the edits, without their quotes, in the place of the last that could not be applied.
// It returns the command that applies them.
func (p *Proposal) Keep(s Tuner, edits []Edit) (command string, err error) {
	edits = slices.Clone(edits)
	for i := range edits {
		edits[i].Evidence, edits[i].Reason = nil, ""
	}
	path := s.Dirs.Paths().UnappliedEdits()
	if command = "mull tune --edits " + s.Dirs.Tilde(path); !s.Expected(nil, p.Target) {
		command += " " + s.Dirs.Tilde(p.Target)
	}
	return command, safefile.Write(path, jsondoc.Indent(map[string]any{"target": p.Target, "edits": edits}))
}
