package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/text/hint"
)

// Forget removes history for good, with everything that mull has made from it. Every way in calls it.
// Its first step is to note the target, so that the next update finishes whatever stops it.
func (a *App) Forget(ctx context.Context, target ForgetTarget) (result Forgotten, err error) {
	err = safefile.Locked(a.History.DerivedLock(), func() error {
		unfinished, err := a.readUnfinished()
		if err != nil {
			return err
		}
		noted := target
		noted.Asked = a.Clock.Now().UTC()
		if err := a.saveUnfinished(append(unfinished, noted)); err != nil {
			return err
		}
		result, err = a.forgetNoted(ctx, target)
		return err
	})
	return result, err
}

// FinishForgetting does what is left of any forgetting that was stopped. With none, it costs next to nothing.
func (a *App) FinishForgetting(ctx context.Context) error {
	if !safefile.Exists(a.Dirs.Paths().ForgettingNote()) {
		return a.History.Scrub(ctx)
	}
	err := safefile.Locked(a.History.DerivedLock(), func() error {
		unfinished, err := a.readUnfinished()
		for _, target := range unfinished {
			_, forgetErr := a.forgetNoted(ctx, target)
			err = cmp.Or(err, forgetErr)
		}
		return err
	})
	if err != nil {
		return hint.Add(fmt.Errorf("an earlier forgetting is not finished: %w", err), "%s", hint.Of(err))
	}
	return nil
}

// forgetNoted forgets a target, and takes it off the note. The caller holds the lock.
func (a *App) forgetNoted(ctx context.Context, target ForgetTarget) (Forgotten, error) {
	f := &forgetting{
		App:    a.In(cmp.Or(target.Scope.Project, a.Project.Identity)),
		target: target,
		result: Forgotten{Kept: []string{}},
	}
	derivedErr, indexErr := f.run(history.WithHidden(ctx))
	if indexErr != nil {
		return f.result, indexErr
	}
	// A scope is not tried again after an error: by then its lessons and seeds would be those of later history.
	var noteErr error
	if derivedErr == nil || target.Session == "" {
		noteErr = a.markFinished(target)
	}
	scrubErr := a.History.Scrub(ctx)
	return f.result, cmp.Or(derivedErr, noteErr, scrubErr)
}

func (a *App) markFinished(target ForgetTarget) error {
	unfinished, err := a.readUnfinished()
	if err != nil {
		return err
	}
	isTarget := func(t ForgetTarget) bool { return t.Session == target.Session && t.Scope == target.Scope }
	return a.saveUnfinished(slices.DeleteFunc(unfinished, isTarget))
}

func (a *App) readUnfinished() (targets []ForgetTarget, err error) {
	err = jsondoc.ReadFile(a.Dirs.Paths().ForgettingNote(), &targets)
	return targets, hint.Add(err, "remove that file, and forget again what it names")
}

func (a *App) saveUnfinished(targets []ForgetTarget) error {
	path := a.Dirs.Paths().ForgettingNote()
	if len(targets) == 0 {
		return os.RemoveAll(path)
	}
	return safefile.Write(path, jsondoc.Marshal(targets))
}
