package lint

import (
	"context"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/history/shell"
	"mull/internal/lessons"
	"mull/internal/text"
)

// Advice is what would make the lessons better. Nothing of it is applied.
type Advice struct {
	Uncovered []Gap `json:"uncovered"`
	// Reasons explain Diff, which is of format.yaml.
	Reasons []string `json:"reasons"`
	Diff    string   `json:"diff"`
}

// Gap is a correction or an error that recurs, and that no lesson covers.
type Gap struct {
	Kind     history.Kind     `json:"kind"`
	Text     string           `json:"text"`
	Sessions int              `json:"sessions"`
	Last     time.Time        `json:"last"`
	Sources  []lessons.Source `json:"sources"`
}

// Improve compares the lessons with history, and the format with the lessons.
func Improve(
	ctx context.Context, past *history.Store, store *lessons.Store, listing lessons.Listing, now time.Time,
) (Advice, error) {
	var patterns []history.Pattern
	err := past.Read(ctx, func(ix *history.Index) error {
		patterns = recurring(ix, history.Scope{Project: store.Project.Identity})
		return nil
	})
	uncovered := gaps(patterns, listing)
	draft := formatDraft{format: listing.Format, reasons: []string{}}
	for _, section := range listing.Format.Sections {
		draft.resize(section, activeIn(section, listing.Format, listing.Lessons), now)
	}
	diff := text.Diff(lessons.Folder+"/format.yaml", store.Format().Source, draft.format.Source)
	return Advice{Uncovered: uncovered, Reasons: draft.reasons, Diff: diff}, err
}

// fewestSessions is how many sessions must show something before it counts as recurring.
const fewestSessions = 2

// recurring returns the corrections and the errors that recur, less everyday slips.
func recurring(ix *history.Index, scope history.Scope) []history.Pattern {
	corrections := ix.Signals(scope, history.Correction)
	failures := ix.Signals(scope, history.Error)
	failures = slices.DeleteFunc(failures, func(s history.Signal) bool { return shell.IsRoutine(s.Text) })
	return slices.Concat(
		history.RecurringCorrections(corrections, fewestSessions),
		history.RecurringErrors(failures, fewestSessions),
	)
}

// gaps returns the patterns that no lesson covers, the commonest first.
func gaps(patterns []history.Pattern, listing lessons.Listing) []Gap {
	var wordings []lessons.Wording
	for _, l := range listing.Lessons {
		if l.Status == lessons.Active {
			wordings = append(wordings, lessons.WordingOf(l))
		}
	}
	found := []Gap{}
	for _, p := range patterns {
		// Two questions that are alike are mostly chance.
		byChance := p.Sessions == fewestSessions && strings.HasSuffix(p.Lead.Text, "?")
		terms := lessons.Terms(p.Lead.Message())
		covered := slices.ContainsFunc(wordings, func(w lessons.Wording) bool { return w.Covers(terms) })
		if !byChance && !covered && !hasOwnLesson(p, listing) {
			found = append(found, gapOf(p))
		}
	}
	slices.SortStableFunc(found, func(a, b Gap) int { return b.Sessions - a.Sessions })
	return found
}

// hasOwnLesson reports whether history has made a lesson of this very error, which is active or has been closed.
func hasOwnLesson(p history.Pattern, listing lessons.Listing) bool {
	key := lessons.KeyOf(lessons.ErrorKey, p.Lead.Signature)
	rule, _ := shell.LintRule(p.Lead.Signature)
	return slices.ContainsFunc(listing.Lessons, func(l lessons.Lesson) bool {
		namesRule := l.Key == lessons.LintKey && slices.Contains(l.Tags, rule)
		return l.Status != lessons.Temporary && (l.Key == key || namesRule)
	})
}

func gapOf(p history.Pattern) Gap {
	gap := Gap{Kind: p.Lead.Kind, Text: p.Lead.Message(), Sessions: p.Sessions, Last: p.Signals[0].Time}
	for _, s := range history.OnePerSession(p.Signals) {
		gap.Sources = append(gap.Sources, lessons.Source{Kind: lessons.Session, Ref: s.Session, Line: s.Line})
	}
	return gap
}
