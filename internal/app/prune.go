package app

import (
	"context"
	"errors"

	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/text/hint"
)

// MayPrune returns an error unless the actor can confirm that history is deleted, as only a person can.
func (a *App) MayPrune() error {
	if a.Actor.IsAgent {
		err := errors.New("an agent cannot confirm that history is deleted")
		return hint.Add(err, "the user can, in a terminal of their own: mull history prune")
	}
	return nil
}

// Prune deletes history that the settings rule out, which the user has been shown and has agreed to lose.
// Seeds and lessons that were made of it stay.
func (a *App) Prune(ctx context.Context, removal history.Removal) (removed history.Amount, err error) {
	if err := a.MayPrune(); err != nil {
		return removed, err
	}
	err = safefile.Locked(a.History.DerivedLock(), func() error {
		removed, err = a.History.Prune(ctx, removal)
		return err
	})
	return removed, err
}
