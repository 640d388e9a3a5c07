package tune

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"mull/internal/files/safefile"
	"mull/internal/files/userfile"
	"mull/internal/instructions/tunelog"
	"mull/internal/project"
	"mull/internal/text/hint"
)

// Runs returns the runs of a file or, with none named, those of the project or of all projects. The newest come first.
func (tuner Tuner) Runs(file string, all bool) ([]tunelog.Run, error) {
	runs, err := tuner.log().Runs()
	slices.Reverse(runs)
	if file == "" && all {
		return runs, err
	}
	return slices.DeleteFunc(runs, func(run tunelog.Run) bool { return !tuner.concerns(run, file) }), err
}

// concerns reports whether a run changed a file or, with none named, belongs to the project.
func (tuner Tuner) concerns(run tunelog.Run, file string) bool {
	if file != "" {
		return run.Target == project.RealPath(absolute(file, tuner.Dirs.Home, ""))
	}
	return run.Project == tuner.Project.Identity || project.Within(tuner.Project.Root, run.Target)
}

// Undo puts back the bytes from before the last run of a file, or of the project.
// A committed run is undone by another commit.
func (tuner Tuner) Undo(ctx context.Context, file string, commit, dryRun bool) (Applied, error) {
	var undone Applied
	log := tuner.log()
	err := log.Locked(func() error {
		runs, err := log.Runs()
		if err != nil {
			return err
		}
		last, err := tuner.lastRun(runs, file)
		if err != nil {
			return err
		}
		undone.Run = *last
		current, before, err := restorable(*last)
		if err != nil || dryRun {
			return err
		}
		if err := tuner.restore(ctx, &undone, current, before, commit); err != nil {
			return err
		}
		last.Undone = true
		undone.Undone = true
		return log.Save(runs)
	})
	return undone, err
}

// lastRun points at the newest of the runs that can be undone.
func (tuner Tuner) lastRun(runs []tunelog.Run, file string) (*tunelog.Run, error) {
	for i, run := range slices.Backward(runs) {
		if !run.Undone && tuner.concerns(run, file) {
			return &runs[i], nil
		}
	}
	return nil, hint.Add(errors.New("there is no tuning to undo"),
		`"mull tune history --all" lists the runs, and "mull tune undo FILE" takes another project's`)
}

// restorable returns a run's file as it is and as it was, unless either has been changed since.
func restorable(run tunelog.Run) (current, before []byte, err error) {
	before, err = maxTargetSize.Read(run.Backup)
	if err != nil || len(before) != run.BytesBefore {
		return nil, nil, fmt.Errorf("the backup %s is gone, or has been changed", run.Backup)
	}
	// A commit hook may have made the file larger than tune would.
	current, err = userfile.MaxSize.Read(run.Target)
	known := project.Hash(string(current)) == run.Left || bytes.Equal(current, before)
	if err != nil || !known {
		changed := fmt.Errorf("%s has changed since it was tuned, and is left as it is", run.Target)
		return nil, nil, hint.Add(changed, "the earlier version is %s", run.Backup)
	}
	return current, before, nil
}

func (tuner Tuner) restore(ctx context.Context, run *Applied, current, before []byte, commit bool) error {
	if bytes.Equal(current, before) {
		return nil
	}
	if err := safefile.Backup(tuner.Dirs.Paths().Backups(), run.Target, current); err != nil {
		return err
	}
	message := "Undo the last tuning of " + filepath.Base(run.Target)
	return run.write(ctx, current, before, commit && run.Commit != "", message)
}
