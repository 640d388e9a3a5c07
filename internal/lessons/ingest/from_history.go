package ingest

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/lessons"
)

// survey is what one look at history found.
type survey struct {
	findings []finding
	// endedWork has the keys of the open work that history no longer shows. The value is true if its
	// session went on and finished it, and false if it is only long past.
	endedWork map[string]bool
}

// FromHistory turns reverts, recurring errors and unfinished work into private lessons, with no model.
func (in Ingester) FromHistory(ctx context.Context, report *Report) error {
	return in.FromChanges(ctx, history.Changes{Everything: true}, report)
}

// FromChanges does what FromHistory does, but looks only at the findings that the changes can affect.
// It relies on an earlier run having seen the rest of history, under the same format.
func (in Ingester) FromChanges(ctx context.Context, changes history.Changes, report *Report) error {
	return safefile.Locked(in.History.DerivedLock(), func() error {
		known, err := readRecords(in.Lessons)
		if err != nil {
			return err
		}
		format := in.Lessons.Format()
		var found survey
		err = in.History.Read(ctx, func(ix *history.Index) error {
			found = in.survey(ix, changes, format, known)
			return nil
		})
		if err != nil {
			return err
		}
		found.findings = slices.DeleteFunc(found.findings, func(f finding) bool {
			_, hasSection := format.For(f.role)
			return !hasSection || known.covers(f) || in.mayBeUnderWay(f, known)
		})
		if len(found.findings) == 0 && len(found.endedWork) == 0 {
			return nil
		}
		_, err = in.Lessons.Unreviewed(func(c *lessons.Change) error {
			return findingWriter{change: c, store: in.Lessons, known: known, report: report}.writeAll(found)
		})
		// The records are saved after a failure too, since some pages may have been written.
		saveErr := known.save(in.Lessons)
		return cmp.Or(err, saveErr)
	})
}

// mayBeUnderWay reports whether a finding is new work of a session that may still be running.
func (in Ingester) mayBeUnderWay(f finding, known records) bool {
	const quietTime = 15 * time.Minute
	if _, isKnown := known[f.page.Key]; isKnown || f.work.Session == "" {
		return false
	}
	return in.Clock.Since(f.work.Time).Abs() < quietTime && !slices.Contains(in.EndedSessions, f.work.Session)
}

func (in Ingester) survey(ix *history.Index, changes history.Changes, format lessons.Format, known records) survey {
	scope := in.scope()
	works := recentWork(ix, scope, format)
	found := survey{endedWork: endedWork(known, works)}
	if changes.Everything {
		found.findings = findAll(ix, scope, format)
		if len(found.endedWork) > 0 {
			found.noteFinished(ix.Sessions(scope, time.Time{})...)
		}
		return found
	}

	if changes.Kinds[history.Revert] {
		found.findings = pitfalls(ix.Signals(scope, history.Revert))
	}
	found.findings = append(found.findings, gotchasOf(ix, scope, changes.Signatures)...)
	if _, hasSection := format.For(lessons.OpenWork); hasSection {
		found.findings = append(found.findings, changedWork(newWorkFinder(ix, scope), works, changes, known)...)
	}
	for _, id := range changes.Sessions {
		if _, ended := found.endedWork[workKey(id)]; !ended {
			continue
		}
		if session, err := ix.Session(id); err == nil {
			found.noteFinished(session)
		}
	}
	return found
}

// changedWork returns the findings of the work that is new, or that the changed sessions bear on.
func changedWork(finder workFinder, works []history.Signal, changes history.Changes, known records) []finding {
	var affected []history.Signal
	for _, work := range works {
		earlier, isKnown := known[workKey(work.Session)]
		newOrChanged := !isKnown || slices.Contains(changes.Sessions, work.Session)
		if newOrChanged || finder.mayHaveTurned(work, earlier.Closed, changes.Sessions) {
			affected = append(affected, work)
		}
	}
	return finder.findings(affected)
}

// endedWork returns the keys of the known work that is not among the recent, with none marked as finished yet.
func endedWork(known records, recent []history.Signal) map[string]bool {
	ended := map[string]bool{}
	for key := range known {
		if strings.HasPrefix(key, lessons.WorkKey) {
			ended[key] = false
		}
	}
	for _, work := range recent {
		delete(ended, workKey(work.Session))
	}
	return ended
}

func (s survey) noteFinished(sessions ...history.Session) {
	for _, session := range sessions {
		key := workKey(session.ID)
		if _, ended := s.endedWork[key]; ended {
			s.endedWork[key] = !session.Unfinished
		}
	}
}

// RawBriefing is what history alone gives, with no page read or written.
func (in Ingester) RawBriefing(ctx context.Context, budget lessons.Budget, now time.Time) (lessons.Briefing, error) {
	listing := lessons.Listing{Format: in.Lessons.Format()}
	var findings []finding
	err := in.History.Read(ctx, func(ix *history.Index) error {
		findings = findAll(ix, in.scope(), listing.Format)
		return nil
	})
	for _, f := range findings {
		section, ok := listing.Format.For(f.role)
		if !ok || in.mayBeUnderWay(f, nil) {
			continue
		}
		l := f.page.Lesson
		l.ID = l.Key
		l.Section = section.Folder
		l.More = false // There is no page to point to.
		listing.Lessons = append(listing.Lessons, l)
	}
	budget.NoPages = true
	return in.Lessons.Brief(ctx, listing, budget, now), err
}
