package app

import (
	"context"

	"mull/internal/history"
)

// ApplyNewRules derives the project's tasks, signals, and mull's own lessons and suggestions again,
// if history.RulesVersion has been raised since they were made. Otherwise it does nothing.
// What the user decided or edited stays. It can be killed at any point, and goes on at the next call.
func (a *App) ApplyNewRules(ctx context.Context) (Learned, error) {
	if !a.History.Exists() {
		return Learned{}, nil
	}
	indexIsOld := false
	err := a.History.Read(ctx, func(ix *history.Index) error {
		indexIsOld = ix.HasOldRules(a.Scope())
		return nil
	})
	record := a.readLearning()
	if err != nil || !indexIsOld && record.Rules >= history.RulesVersion {
		return Learned{}, err
	}

	// This comes first, so that a kill after the index is done does not leave the rest undone.
	record.Rules = min(record.Rules, history.RulesVersion-1)
	a.saveLearning(record)
	if indexIsOld {
		if err := a.rederiveIndex(ctx); err != nil {
			return Learned{}, err
		}
	}
	if err := a.Suggest().Rederive(ctx); err != nil {
		return Learned{}, err
	}
	record = a.readLearning()
	record.Rules = history.RulesVersion
	a.saveLearning(record)
	return a.learnFromEverything(ctx)
}

func (a *App) rederiveIndex(ctx context.Context) error {
	// New rules may give an error another signature, by which the user's decisions would no longer find it.
	if err := a.Suggest().PinDismissed(ctx); err != nil {
		return err
	}
	report, err := a.History.Rederive(ctx, a.Scope())
	a.Listener.Warn(report.Problems...)
	return err
}
