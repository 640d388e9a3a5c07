package app

import (
	"context"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/lessons/ingest"
)

// rulesRecord says by which rules a project's lessons and suggestions were made. Only ApplyNewRules writes it.
type rulesRecord struct {
	// Version is a history.RulesVersion.
	Version int `json:"version"`
	// Changing is set from before the index is derived again until the lessons and suggestions have followed.
	// Nothing may be learned meanwhile: what the user has removed would come back under a new name.
	Changing bool `json:"changing,omitempty"`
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
	record := a.readRules()
	isDue := indexIsOld || record.Changing || record.Version < history.RulesVersion
	if err != nil || !isDue {
		return Learned{}, err
	}

	record.Changing = true
	if err := a.saveRules(record); err != nil {
		return Learned{}, err
	}
	if indexIsOld {
		if err := a.rederiveIndex(ctx); err != nil {
			return Learned{}, err
		}
	}
	if err := a.Ingest().Rederive(ctx, ingest.NewReport()); err != nil {
		return Learned{}, err
	}
	if err := a.Suggest().Rederive(ctx); err != nil {
		return Learned{}, err
	}
	if err := a.saveRules(rulesRecord{Version: max(record.Version, history.RulesVersion)}); err != nil {
		return Learned{}, err
	}
	return a.learnFromEverything(ctx)
}

func (a *App) rederiveIndex(ctx context.Context) error {
	// New rules may give an error another signature, so the user's decisions are first tied to where it occurred.
	if err := a.Ingest().BeforeRederive(ctx); err != nil {
		return err
	}
	if err := a.Suggest().PinDismissed(ctx); err != nil {
		return err
	}
	report, err := a.History.Rederive(ctx, a.Scope())
	a.Listener.Warn(report.Problems...)
	return err
}
