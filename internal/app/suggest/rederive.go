package suggest

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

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
// reworded, and one that they do not is withdrawn. One that the user has touched stays as it is.
func (s Suggester) Rederive(ctx context.Context) error {
	return safefile.Locked(s.History.DerivedLock(), func() error {
		waiting, err := s.waiting()
		if err != nil || len(waiting) == 0 {
			return err
		}
		offered, err := s.readOffered()
		if err != nil {
			return err
		}
		found, err := s.survey(ctx)
		if err != nil {
			return err
		}
		candidates := found.candidates
		for _, seed := range waiting {
			if !isUntouched(seed, offered) {
				continue
			}
			at := slices.IndexFunc(candidates, func(c candidate) bool { return c.succeeds(seed) })
			if at < 0 {
				err = s.withdraw(seed)
			} else {
				offered, err = s.reword(seed, candidates[at], offered)
				candidates = slices.Delete(candidates, at, at+1)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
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
func isUntouched(seed seeds.Seed, offered marks) bool {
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

func (s Suggester) withdraw(seed seeds.Seed) error {
	_, err := s.Seeds.Purge(func(other seeds.Seed) bool { return other.ID == seed.ID })
	return err
}

func (s Suggester) reword(seed seeds.Seed, c candidate, offered marks) (marks, error) {
	reworded, err := s.Seeds.Edit(s.seedScope(), seed.ID, c.seedContent())
	if errors.Is(err, seeds.ErrDuplicate) {
		return offered, s.withdraw(seed)
	}
	if err != nil {
		return offered, err
	}
	offered = slices.Concat(offered, c.marks, marks{textMark(reworded)})
	return offered, s.saveOffered(offered)
}
