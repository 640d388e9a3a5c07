// Package suggest turns what recurs in history into seeds. It offers few, and each only once.
//
// Start at Suggester.Refresh. Repeats lead (repeats.go). candidates.go says what else is worth suggesting, and describe.go words it.
package suggest

import (
	"context"
	"errors"
	"slices"

	"mull/internal/app/relapse"
	"mull/internal/app/repeats"
	"mull/internal/app/triggers"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/project/state"
	"mull/internal/system/clock"
	"mull/seeds"
)

// mostWaiting is how many suggestions may wait for the user in one project.
const mostWaiting = 3

// Suggester suggests the seeds of one project.
type Suggester struct {
	Project  project.Project
	Config   config.Config
	Paths    state.Folder
	Seeds    *seeds.Store
	History  *history.Store
	Lessons  *lessons.Store
	Relapses relapse.Tracker
	Repeats  repeats.Finder
	Triggers triggers.Keeper
	Clock    clock.Clock
}

func (s Suggester) enabled() bool {
	return s.Config.Bool(config.Suggestions) && s.Config.Bool(config.Enabled)
}

func (s Suggester) historyScope() history.Scope { return history.Scope{Project: s.Project.Identity} }
func (s Suggester) seedScope() seeds.Scope      { return s.Seeds.Scope(s.Project, "") }

// Refresh fills the project's free places, and returns the new seeds.
func (s Suggester) Refresh(ctx context.Context) ([]seeds.Seed, error) {
	return s.AfterChanges(ctx, history.Changes{Everything: true})
}

// AfterChanges is Refresh for a caller that knows what is new. It goes through the project's
// history only if the changes could have made something worth suggesting.
func (s Suggester) AfterChanges(ctx context.Context, changes history.Changes) (written []seeds.Seed, err error) {
	if !s.enabled() {
		return nil, nil
	}
	err = safefile.Locked(s.History.DerivedLock(), func() error {
		chosen, err := s.repeatsInTurn(ctx, !changes.Everything)
		if err != nil {
			return err
		}
		written, err = s.fillWhatIsLeft(ctx, changes, len(chosen))
		if err != nil {
			return err
		}
		// The repeats are written last, since the browser lists the newest first.
		leading, err := s.writeRepeats(chosen)
		written = append(written, leading...)
		return err
	})
	if err != nil {
		s.Repeats.LookAgain()
	}
	return written, err
}

// fillWhatIsLeft suggests anything but repeats, in the places that are neither taken nor promised to those.
func (s Suggester) fillWhatIsLeft(ctx context.Context, changes history.Changes, promised int) ([]seeds.Seed, error) {
	waiting, err := s.waiting()
	free := mostWaiting - len(waiting) - promised
	if err != nil || free <= 0 {
		return nil, err
	}
	note, hasNote := s.noteFile().Load()
	if hasNote && !changes.Everything {
		worthIt, err := s.worthALook(ctx, &note, changes, waiting)
		if err != nil || !worthIt {
			return nil, err
		}
	}
	return s.fill(ctx, waiting, free, note.Judged)
}

// waiting returns the suggestions that the user has not decided on.
func (s Suggester) waiting() ([]seeds.Seed, error) {
	listing, err := s.Seeds.Scan()
	if err != nil {
		return nil, err
	}
	var waiting []seeds.Seed
	for _, entry := range listing.Select(s.seedScope(), seeds.FilterAll, s.Clock.Now()) {
		if !entry.Undecided() {
			continue
		}
		seed, err := entry.Load()
		if err != nil {
			seed = seeds.Seed{Entry: *entry} // One that cannot be read still takes its place.
		}
		waiting = append(waiting, seed)
	}
	return waiting, nil
}

// survey is the result of a look through a project's whole history.
type survey struct {
	// candidates are all that could be suggested, the best first.
	candidates []candidate
	rules      []relapse.Rule
	// mayLackRules is set if a lesson or the tuned rules could not be read.
	mayLackRules bool
}

func (s Suggester) survey(ctx context.Context) (survey, error) {
	listing := s.Lessons.Scan()
	rules, rulesErr := s.Relapses.Find(ctx, listing) // mull stats reports what cannot be read.
	found := survey{rules: rules, mayLackRules: rulesErr != nil || len(listing.Problems) > 0}
	err := s.History.Read(ctx, func(ix *history.Index) error {
		since := recentSince(ix, s.historyScope(), s.Clock.Now())
		found.candidates = found.find(ix, s.historyScope(), since)
		return nil
	})
	return found, err
}

// fill notes the judged signals only when it is done, so that they are a reason again if it fails or is killed.
func (s Suggester) fill(ctx context.Context, waiting []seeds.Seed, free int, judged []int64) ([]seeds.Seed, error) {
	found, err := s.survey(ctx)
	if err != nil {
		return nil, err
	}
	offered, err := s.readOffered()
	if err != nil && len(found.candidates) > 0 {
		return nil, err
	}
	var written []seeds.Seed
	// The best is written last, since the browser lists the newest first.
	for _, c := range slices.Backward(choose(found.candidates, offered, waiting, free)) {
		seed, err := s.Seeds.Write(s.seedScope(), s.withReplay(ctx, c).seedContent(), s.Config.Number(config.TTLHours))
		if err == nil {
			written = append(written, seed)
			offered = append(offered, textMark(seed))
		} else if !errors.Is(err, seeds.ErrDuplicate) {
			return written, err
		}
		offered = append(offered, c.marks...)
		if err := s.saveOffered(offered); err != nil {
			return written, err
		}
	}
	s.noteLook(found, slices.Concat(waiting, written), judged)
	return written, nil
}

// choose takes the best candidates for the free places. mull never repeats a suggestion,
// and if two share their evidence, the second waits until the user has decided on the first.
func choose(candidates []candidate, offered marks, waiting []seeds.Seed, free int) []candidate {
	var evidenceShown []seeds.Source
	for _, seed := range waiting {
		evidenceShown = append(evidenceShown, seed.Sources()...)
	}
	var chosen []candidate
	for _, c := range candidates {
		if len(chosen) >= free {
			break
		}
		if c.isAmong(offered) || slices.ContainsFunc(chosen, c.sharesAMark) || c.restsOn(evidenceShown) {
			continue
		}
		chosen = append(chosen, c)
		evidenceShown = append(evidenceShown, c.sources...)
	}
	return chosen
}
