package app

import (
	"context"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/lessons/ingest"
)

// rulesRecord says by which rules a project's lessons and suggestions were made. Only this file writes it.
type rulesRecord struct {
	// Version is a history.RulesVersion.
	Version int `json:"version"`
	// Changing is set from before the index is derived again until the lessons and suggestions have followed.
	Changing bool `json:"changing,omitempty"`
	// Pinned is the version for which the decisions have been pinned, while the index is being derived again.
	Pinned int `json:"pinned,omitempty"`
}

// firstRules is the version of whatever has no record.
const firstRules = 1

func (a *App) readRules() rulesRecord {
	record := rulesRecord{Version: firstRules}
	if jsondoc.ReadFile(a.Dirs.Paths().AppliedRules(a.Project.Identity), &record) != nil {
		return rulesRecord{Changing: true} // Deriving again does no harm, and mends the record.
	}
	return record
}

func (a *App) saveRules(record rulesRecord) error {
	return safefile.Write(a.Dirs.Paths().AppliedRules(a.Project.Identity), jsondoc.Marshal(record))
}

// rulesArePending is tested before mull writes its own lessons and suggestions. Until ApplyNewRules is done
// nothing may be learned, or what the user has removed would come back under a new name.
//
// An old Version alone holds nothing up. The index is then new, as in a new project, and has nothing to pin.
func (a *App) rulesArePending(ix *history.Index) bool {
	// The record is read last, since it says Changing before the index loses its old rules.
	return ix.HasOldRules(a.Scope()) || a.readRules().Changing
}

// ApplyNewRules derives the project's tasks, signals, and mull's own lessons and suggestions again,
// if history.RulesVersion has been raised since they were made. Otherwise it does nothing.
// What the user decided or edited stays. It can be killed at any point, and goes on at the next call.
//
// If ctx is cancelled, it stops after the session or stage at hand and returns context.Canceled.
// Every call gets at least that far, so that calls which are all interrupted still come to an end.
func (a *App) ApplyNewRules(ctx context.Context) (Learned, error) {
	wasDue, err := a.rederive(ctx)
	if err != nil || !wasDue {
		return Learned{}, err
	}
	learned, err := a.learnFromEverything(ctx)
	if err != nil && ctx.Err() != nil {
		return learned, ctx.Err() // The next turn learns what is left.
	}
	return learned, err
}

// rederive is ApplyNewRules without the learning afterwards, for a command that does its own and reports it.
func (a *App) rederive(ctx context.Context) (wasDue bool, err error) {
	if !a.History.Exists() {
		return false, nil
	}
	uninterrupted := context.WithoutCancel(ctx)
	indexIsDue := false
	err = a.History.Read(uninterrupted, func(ix *history.Index) error {
		indexIsDue = ix.HasOldRules(a.Scope()) || ix.HasUnreadDue(a.Scope())
		return nil
	})
	record := a.readRules()
	isDue := indexIsDue || record.Changing || record.Version < history.RulesVersion
	if err != nil || !isDue {
		return false, err
	}

	if indexIsDue {
		if err := a.rederiveIndex(ctx, record); err != nil {
			return false, err
		}
	}
	// The lessons use up their pins, so any later change of the index needs new ones.
	if err := a.saveRules(rulesRecord{Version: record.Version, Changing: true}); err != nil {
		return false, err
	}
	if err := a.Ingest().Rederive(uninterrupted, ingest.NewReport()); err != nil {
		return false, err
	}
	if err := a.Suggest().Rederive(uninterrupted); err != nil {
		return false, err
	}
	if err := a.saveRules(rulesRecord{Version: max(record.Version, history.RulesVersion)}); err != nil {
		return false, err
	}
	return true, nil
}

func (a *App) rederiveIndex(ctx context.Context, record rulesRecord) error {
	keepers, err := a.keepers()
	if err != nil {
		return err
	}
	// Pinning once is enough, since nothing new is learned while the rules are pending.
	if record.Pinned != history.RulesVersion {
		if err := keepers.pin(context.WithoutCancel(ctx)); err != nil {
			return err
		}
		record.Changing = true
		record.Pinned = history.RulesVersion
		if err := a.saveRules(record); err != nil {
			return err
		}
	}
	report, err := a.History.Rederive(ctx, a.Scope(), keepers.move)
	a.Listener.Warn(report.Problems...)
	return err
}
