package suggest

import (
	"context"
	"slices"

	"mull/internal/files/cache"
	"mull/internal/history"
	"mull/seeds"
)

// considered is what was known when a project's candidates were last worked out.
// Losing it costs one more look through history.
type considered struct {
	// Waiting are the ids of the suggestions that waited afterwards.
	Waiting []string
	// Signals has a hash for each correction, and each error of a session, that has been the reason for a look.
	Signals []string
}

func (s Suggester) consideredFile() cache.File[considered] {
	return cache.File[considered]{Path: s.Paths.Considered(s.Project.Identity), Format: "considered 1"}
}

func (s Suggester) saveConsidered(c considered, waiting []seeds.Seed) {
	const mostSignals = 1000
	c.Waiting = sortedIDs(waiting)
	c.Signals = c.Signals[max(0, len(c.Signals)-mostSignals):]
	_ = s.consideredFile().Save(c)
}

func sortedIDs(all []seeds.Seed) []string {
	var ids []string
	for _, seed := range all {
		ids = append(ids, seed.ID)
	}
	slices.Sort(ids)
	return ids
}

// worthALook reports whether there could be a candidate that the last look did not find.
// That takes a place set free, a revert, or an error or correction that another session has had too.
func (s Suggester) worthALook(
	ctx context.Context, changes history.Changes, waiting []seeds.Seed,
) (worthIt bool, known considered, err error) {
	known, ok := s.consideredFile().Load()
	placeIsFreed := !slices.Equal(known.Waiting, sortedIDs(waiting))
	if !ok || changes.Everything || placeIsFreed || changes.Kinds[history.Revert] && changes.Commits {
		return true, known, nil
	}
	if !changes.Kinds[history.Error] && !changes.Kinds[history.Correction] {
		return false, known, nil
	}

	var reasons []string
	err = s.History.Read(ctx, func(ix *history.Index) error {
		reasons = nil
		if changes.Kinds[history.Error] {
			reasons = recurringErrorsIn(ix, s.historyScope(), changes)
		}
		if changes.Kinds[history.Correction] {
			reasons = append(reasons, correctionsIn(ix, changes)...)
		}
		return nil
	})
	for _, reason := range reasons {
		if !slices.Contains(known.Signals, reason) {
			known.Signals = append(known.Signals, reason)
			worthIt = true
		}
	}
	return worthIt, known, err
}

// recurringErrorsIn returns a hash for each changed error of a changed session that another session has had too.
func recurringErrorsIn(ix *history.Index, scope history.Scope, changes history.Changes) []string {
	var hashes []string
	alike := ix.SignalsWithSignature(scope, history.Error, changes.Signatures...)
	for _, pattern := range history.RecurringErrors(alike, 2) {
		for _, signal := range history.OnePerSession(pattern.Signals) {
			if slices.Contains(changes.Sessions, signal.Session) {
				hashes = append(hashes, mark(signal, signal.Session, signal.Signature))
			}
		}
	}
	return hashes
}

// correctionsIn returns a hash for each correction of the changed sessions.
func correctionsIn(ix *history.Index, changes history.Changes) []string {
	var hashes []string
	for _, session := range changes.Sessions {
		for _, signal := range ix.SignalsOf(session, history.Correction) {
			hashes = append(hashes, placeMark(signal))
		}
	}
	return hashes
}
