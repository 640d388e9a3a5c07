package suggest

import (
	"cmp"
	"context"
	"slices"

	"mull/internal/files/safefile"
	"mull/internal/history"
)

// CarryOffered keeps what was suggested at the project's former path from being suggested again.
// Marks hash the path, so they are worked out anew from the signals, which must have been carried already.
func (s Suggester) CarryOffered(ctx context.Context, former string) error {
	if !s.History.Exists() {
		return nil
	}
	return safefile.Locked(s.History.DerivedLock(), func() error {
		offered, err := s.readOffered()
		if err != nil || len(offered) == 0 {
			return err
		}
		renamed := map[string]string{}
		rules, _ := s.Relapses.Rules(s.Lessons.Scan())
		for _, rule := range rules {
			now := ruleMark(rule)
			rule.Project = former
			renamed[ruleMark(rule)] = now
		}
		err = s.History.Read(ctx, func(ix *history.Index) error {
			for _, signal := range ix.Signals(s.historyScope(), history.Correction, history.Error, history.Revert) {
				now := everyMark(signal)
				signal.Project = former
				for i, before := range everyMark(signal) {
					renamed[before] = now[i]
				}
			}
			return nil
		})
		carried := slices.Clone(offered)
		for i, mark := range offered {
			carried[i] = cmp.Or(renamed[mark], mark)
		}
		if err != nil || slices.Equal(carried, offered) {
			return err
		}
		return s.saveOffered(carried)
	})
}

// everyMark returns all that a suggestion which rests on the signal may be known by.
func everyMark(s history.Signal) marks {
	switch s.Kind {
	case history.Correction:
		return append(correctionMarks(s), placeMark(s))
	case history.Revert:
		return marks{mark(s, s.Text), mark(s, cmp.Or(s.Reverts, s.Commit))}
	}
	return marks{signatureMark(s), placeMark(s)}
}
