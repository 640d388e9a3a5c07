package suggest

import (
	"cmp"
	"slices"
	"time"

	"mull/internal/app/relapse"
	"mull/internal/history"
	"mull/internal/history/shell"
	"mull/internal/lessons/trigger"
	"mull/seeds"
)

const (
	// fewestSessions is what makes a pattern.
	fewestSessions = 3
	// recent counts back from the project's last activity, so that one that has rested keeps its suggestions.
	recent = 30 * 24 * time.Hour
)

// candidate is a seed that could be suggested.
type candidate struct {
	content seeds.Content
	sources []seeds.Source
	// marks are recorded when it is offered. places are only looked up, among those that PinDismissed records.
	marks  marks
	places marks
	// trigger is one that the seed offers, and tried what its replay showed.
	trigger *trigger.Trigger
	tried   string
}

func (c candidate) seedContent() seeds.Content {
	if c.trigger != nil {
		c.content.Rationale = paragraphs(c.content.Rationale, c.trigger.Offer(c.tried))
	}
	return c.content.Citing(c.sources, true)
}

func (c candidate) isAmong(offered marks) bool {
	return offered.hasAny(c.marks) || offered.hasAny(c.places)
}

func (c candidate) sharesAMark(other candidate) bool { return other.marks.hasAny(c.marks) }

// restsOn reports whether most of the candidate's sources are among those given.
func (c candidate) restsOn(sources []seeds.Source) bool {
	shared := 0
	for _, source := range c.sources {
		if slices.Contains(sources, source) {
			shared++
		}
	}
	return 2*shared > len(c.sources)
}

// markError makes the candidate stand for a recurring error.
func (c *candidate) markError(p history.Pattern) {
	c.marks = append(c.marks, signatureMark(p.Lead))
	for _, signal := range p.Signals {
		c.places = append(c.places, placeMark(signal))
	}
}

// recentSince returns the time before which evidence is too old for a new suggestion.
func recentSince(ix *history.Index, scope history.Scope, now time.Time) time.Time {
	latest := ix.LastActive(scope)
	if latest.After(now) {
		latest = now
	}
	return latest.Add(-recent)
}

// find returns the best first. Rules that do not stick lead, since prose has already been tried for them.
func (s survey) find(ix *history.Index, scope history.Scope, since time.Time) []candidate {
	fixes := ix.SignalsSince(scope, since, history.Fix)
	others := inTurn(
		reverts(ix.SignalsSince(scope, since, history.Revert)),
		recurringErrors(ix.SignalsSince(scope, since, history.Error), fixes),
	)
	return slices.Concat(notSticking(s.rules), putRight(fixes), others)
}

// inTurn takes one of each kind at a time, so that no kind crowds out the others.
func inTurn(kinds ...[]candidate) (candidates []candidate) {
	longest := 0
	for _, kind := range kinds {
		longest = max(longest, len(kind))
	}
	for rank := range longest {
		for _, kind := range kinds {
			if rank < len(kind) {
				candidates = append(candidates, kind[rank])
			}
		}
	}
	return candidates
}

// recurringErrors leaves out those about which it is not plain what to do.
func recurringErrors(failures, fixes []history.Signal) []candidate {
	fixesOf := history.FixesBySignature(fixes)
	var lint []history.Pattern
	var candidates []candidate
	for _, p := range history.RecurringErrors(failures, fewestSessions) {
		itsFixes := fixesOf[p.Lead.Signature]
		if isLint(p) {
			if len(history.LintEdits(p, itsFixes)) > 0 {
				lint = append(lint, p)
			}
		} else if remedy, found := remedyFor(p, itsFixes); found {
			c := describeError(p, remedy)
			c.markError(p)
			candidates = append(candidates, c)
		}
	}
	if len(lint) == 0 {
		return candidates
	}
	c := describeLintRules(lint)
	for _, p := range lint {
		c.markError(p)
	}
	return append([]candidate{c}, candidates...)
}

func isLint(p history.Pattern) bool {
	_, ok := shell.LintRule(p.Lead.Signature)
	return ok
}

// reverts leaves out changes that have been put back.
func reverts(signals []history.Signal) []candidate {
	var candidates []candidate
	for _, s := range signals {
		if !s.UndoesAChange() || s.Restored {
			continue
		}
		c := describeRevert(s)
		c.marks = marks{mark(s, s.Text), mark(s, cmp.Or(s.Reverts, s.Commit))}
		candidates = append(candidates, c)
	}
	return candidates
}

// notSticking leaves errors to recurringErrors, which says what to do about them.
func notSticking(rules []relapse.Rule) []candidate {
	var candidates []candidate
	for _, rule := range rules {
		if rule.NotSticking && !rule.IsAboutAnError() {
			c := describeRelapse(rule)
			c.marks = marks{ruleMark(rule)}
			candidates = append(candidates, c)
		}
	}
	return candidates
}
