package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/app/relapse"
	"mull/internal/history"
	"mull/internal/history/cue"
	"mull/internal/history/shell"
	"mull/internal/project"
	"mull/seeds"
)

const (
	// fewestSessions is what makes a pattern. A correction that is worded as a rule needs one less.
	fewestSessions = 3
	// recent counts back from the project's last activity, so that one that has rested keeps its suggestions.
	recent = 30 * 24 * time.Hour
)

// candidate is a seed that could be suggested. It has been before if any of its marks has.
type candidate struct {
	content seeds.Content
	sources []seeds.Source
	marks   []string
}

func (c candidate) sharesAMark(other candidate) bool { return offered(other.marks).has(c) }

// restsOn reports whether most of the candidate's sources are among those given.
func (c candidate) restsOn(sources []seeds.Source) bool {
	own := slices.DeleteFunc(slices.Clone(c.sources), func(s seeds.Source) bool { return slices.Contains(sources, s) })
	return 2*len(own) < len(c.sources)
}

// find returns the best first, taking the kinds in turn so that one does not crowd out the others.
func find(ix *history.Index, identity string, rules []relapse.Rule) (candidates []candidate) {
	scope := history.Scope{Project: identity}
	since := ix.LastActive(scope).Add(-recent)
	if now := time.Now(); since.After(now.Add(-recent)) {
		since = now.Add(-recent)
	}
	kinds := [][]candidate{
		corrections(withoutRule(ix.Signals(scope, history.Correction), rules), since),
		reverts(ix.Signals(scope, history.Revert), since),
		recurringErrors(ix.Signals(scope, history.Error), ix.Signals(scope, history.Fix), since),
	}
	candidates = notSticking(rules)
	for rank := range max(len(kinds[0]), len(kinds[1]), len(kinds[2])) {
		for _, kind := range kinds {
			if rank < len(kind) {
				candidates = append(candidates, kind[rank])
			}
		}
	}
	return candidates
}

// withoutRule leaves out the corrections for which a rule has been written already.
func withoutRule(signals []history.Signal, rules []relapse.Rule) []history.Signal {
	covered := map[int64]bool{}
	for _, rule := range rules {
		for _, s := range slices.Concat(rule.Before.Signals, rule.Since.Signals) {
			covered[s.Key] = true
		}
	}
	return slices.DeleteFunc(signals, func(s history.Signal) bool { return covered[s.Key] })
}

func mark(s history.Signal, parts ...string) string {
	return project.Hash(s.Project + "\x00" + string(s.Kind) + "\x00" + strings.Join(parts, "\x00"))
}

func corrections(signals []history.Signal, since time.Time) (candidates []candidate) {
	for _, p := range history.RecurringCorrections(signals, fewestSessions-1) {
		isRule := slices.ContainsFunc(p.Signals, func(s history.Signal) bool { return s.Rule })
		if p.Sessions < fewestSessions && !isRule || p.Signals[0].Time.Before(since) {
			continue
		}
		c := describeCorrection(p)
		for _, s := range p.Signals {
			// By record and by wording, since the records may expire while the correction keeps coming.
			c.marks = append(c.marks, mark(s, fmt.Sprint(s.Key)), mark(s, slices.Sorted(slices.Values(cue.Terms(s.Text)))...))
		}
		candidates = append(candidates, c)
	}
	return candidates
}

func recurringErrors(errors, fixes []history.Signal, since time.Time) (candidates []candidate) {
	errors = slices.DeleteFunc(errors, func(s history.Signal) bool { return s.Time.Before(since) || shell.IsRoutine(s.Text) })
	patterns := history.RecurringErrors(errors, fewestSessions)
	isLint := func(p history.Pattern) bool { _, ok := shell.LintRule(p.Lead.Signature); return ok }
	lint := slices.DeleteFunc(slices.Clone(patterns), func(p history.Pattern) bool { return !isLint(p) })
	if len(lint) > 1 {
		c := describeLintRules(lint)
		for _, p := range lint {
			c.marks = append(c.marks, mark(p.Lead, p.Lead.Signature))
		}
		candidates, patterns = append(candidates, c), slices.DeleteFunc(patterns, isLint)
	}
	for _, p := range patterns {
		c := describeError(p, fixes)
		c.marks = []string{mark(p.Lead, p.Lead.Signature)}
		candidates = append(candidates, c)
	}
	return candidates
}

// reverts leaves out edits that an agent discarded, which is everyday work, and changes that have been put back.
func reverts(signals []history.Signal, since time.Time) (candidates []candidate) {
	for _, s := range signals {
		if s.Commit != "" && !s.Restored && !s.Time.Before(since) {
			c := describeRevert(s)
			c.marks = []string{mark(s, s.Text), mark(s, cmp.Or(s.Reverts, s.Commit))}
			candidates = append(candidates, c)
		}
	}
	return candidates
}

// notSticking comes first, since prose has already been tried.
func notSticking(rules []relapse.Rule) (candidates []candidate) {
	for _, rule := range rules {
		if rule.NotSticking {
			c := describeRelapse(rule)
			c.marks = []string{project.Hash(rule.Project + "\x00relapse\x00" + rule.Key)}
			candidates = append(candidates, c)
		}
	}
	return candidates
}
