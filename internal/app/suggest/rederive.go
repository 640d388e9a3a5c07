package suggest

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"mull/expand"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/seeds"
)

// PinDismissed ties each error that has been suggested to the places where it occurred.
// Call it before history is derived again, since new rules may give the error another signature.
func (s Suggester) PinDismissed(ctx context.Context) error {
	return safefile.Locked(s.History.DerivedLock(), func() error {
		offered, err := s.readOffered()
		if err != nil || len(offered) == 0 {
			return err
		}
		var failures []history.Signal
		err = s.History.Read(ctx, func(ix *history.Index) error {
			failures = ix.Signals(s.historyScope(), history.Error)
			return nil
		})
		if err != nil {
			return err
		}
		for _, pattern := range history.RecurringErrors(failures, 1) {
			if !slices.Contains(offered, signatureMark(pattern.Lead)) {
				continue
			}
			for _, signal := range history.OnePerSession(pattern.Signals) {
				if !slices.Contains(offered, placeMark(signal)) {
					offered = append(offered, placeMark(signal))
				}
			}
		}
		return s.saveOffered(offered)
	})
}

// Rederive brings the waiting suggestions in line with today's rules. One that they still give is
// reworded, and one that they refute is withdrawn. One that the user has touched stays as it is,
// and so does one that cannot be judged.
func (s Suggester) Rederive(ctx context.Context) error {
	return safefile.Locked(s.History.DerivedLock(), func() error {
		waiting, err := s.waiting()
		if err != nil {
			return err
		}
		offered, err := s.readOffered()
		if err != nil {
			return err
		}
		if err := s.adoptCorrections(ctx, waiting, offered); err != nil {
			return err
		}
		// The seeds of repeats are brought up to date whenever repeats are looked for.
		waiting = slices.DeleteFunc(waiting, func(seed seeds.Seed) bool { return s.hasOffer(seed.ID) })
		if len(waiting) == 0 {
			return nil
		}
		found, err := s.survey(ctx)
		if err != nil || found.mayLackRules {
			return err
		}
		unrefuted, err := s.unrefuted(ctx, found, waiting)
		if err != nil {
			return err
		}
		candidates := found.candidates
		for _, seed := range waiting {
			if !s.isUntouched(seed, offered) {
				continue
			}
			at := slices.IndexFunc(candidates, func(c candidate) bool { return c.succeeds(seed) })
			if at >= 0 {
				offered, err = s.reword(seed, candidates[at], offered)
				candidates = slices.Delete(candidates, at, at+1)
			} else if !unrefuted[seed.ID] {
				err = s.withdraw(seed, offered)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// unrefuted returns the ids of the seeds that lack a candidate only because their evidence has aged or left the index.
func (s Suggester) unrefuted(ctx context.Context, found survey, waiting []seeds.Seed) (map[string]bool, error) {
	ids := map[string]bool{}
	err := s.History.Read(ctx, func(ix *history.Index) error {
		ofAnyAge := found.find(ix, s.historyScope(), time.Time{})
		for _, seed := range waiting {
			succeeds := func(c candidate) bool { return c.succeeds(seed) }
			hasAged := slices.ContainsFunc(ofAnyAge, succeeds) && !slices.ContainsFunc(found.candidates, succeeds)
			ids[seed.ID] = hasAged || !citesWhatIsThere(ix, seed)
		}
		return nil
	})
	return ids, err
}

func citesWhatIsThere(ix *history.Index, seed seeds.Seed) bool {
	for i, source := range seed.Sources() {
		if source.Session != "" {
			if _, err := ix.Session(source.Session); err != nil {
				return false
			}
		}
		// The first commit is the revert. The one that it took back may be older than the index.
		if i == 0 && source.Commit != "" && ix.Subject(source.Commit) == "" {
			return false
		}
	}
	return true
}

// succeeds reports whether the candidate is what today's rules make of a seed's evidence.
func (c candidate) succeeds(seed seeds.Seed) bool {
	if c.content.Title == seed.Title {
		return true
	}
	// A source is a session's newest signal, which a later one of that session replaces.
	shared := 0
	for _, source := range seed.Sources() {
		if slices.Contains(c.sources, source) {
			shared++
		}
	}
	return c.content.Kind == seed.Kind && 2*shared > len(seed.Sources())
}

// isUntouched reports whether a suggestion is still as mull wrote it.
func (s Suggester) isUntouched(seed seeds.Seed, offered marks) bool {
	// A background run leaves no trace on its seed until it has a plan.
	if _, hasJob := expand.Jobs(string(s.Paths))[seed.ID]; hasJob {
		return false
	}
	// A seed's id holds the time of its writing, from which its age counts until it is woken.
	wasWoken := !strings.Contains(seed.ID, strconv.FormatInt(seed.Since, 10))
	if wasWoken || seed.Expanded || seed.PlanWaiting || len(seed.Expansions) > 0 {
		return false
	}
	return slices.Contains(offered, textMark(seed)) || wasNeverRewritten(seed)
}

// wasNeverRewritten is for a seed from before texts were marked. In doubt it says no, and the seed stays.
func wasNeverRewritten(seed seeds.Seed) bool {
	const timeToWrite = 10 * time.Millisecond
	info, err := os.Stat(seed.Path)
	return err == nil && info.ModTime().Sub(time.UnixMilli(seed.Since)).Abs() <= timeToWrite
}

// withdraw looks at the seed again under the store's lock, since the user may have taken it up meanwhile.
func (s Suggester) withdraw(seed seeds.Seed, offered marks) error {
	_, err := s.Seeds.Purge(func(latest seeds.Seed) bool {
		return latest.ID == seed.ID && s.isUntouched(latest, offered)
	})
	return err
}

func (s Suggester) reword(seed seeds.Seed, c candidate, offered marks) (marks, error) {
	reworded, err := s.Seeds.Edit(s.seedScope(), seed.ID, c.seedContent())
	if errors.Is(err, seeds.ErrDuplicate) {
		return offered, s.withdraw(seed, offered)
	}
	if err != nil {
		return offered, err
	}
	offered = slices.Concat(offered, c.marks, marks{textMark(reworded)})
	return offered, s.saveOffered(offered)
}
