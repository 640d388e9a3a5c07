package ingest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/history/shell"
	"mull/internal/lessons"
	"mull/internal/text"
)

// fewestSessions is how many sessions must show something before it counts as recurring.
const fewestSessions = 2

// gotchas makes findings of the errors that came up in two sessions and have a cure, and one of the lint rules
// that were met by an edit in two sessions. Both lists come newest first.
func gotchas(errors, fixes []history.Signal) (findings []finding) {
	fixesOf := history.FixesBySignature(fixes)
	var lintErrors []history.Pattern
	var lintFixes []history.Signal
	for _, recurring := range history.RecurringErrors(errors, fewestSessions) {
		itsFixes := fixesOf[recurring.Lead.Signature]
		if isLint(recurring.Lead.Signature) {
			if edits := history.LintEdits(recurring, itsFixes); len(edits) > 0 {
				lintErrors = append(lintErrors, recurring)
				lintFixes = append(lintFixes, edits...)
			}
		} else if cure, found := history.CureOf(recurring.Lead, itsFixes); found {
			findings = append(findings, gotcha(recurring, cure))
		}
	}
	if len(lintErrors) > 0 {
		findings = append(findings, lintGotcha(lintErrors, lintFixes))
	}
	return findings
}

// gotchasOf returns the findings that the errors and fixes with these signatures have a part in.
// It reads every occurrence of those signatures, since the commonest wording and cure depend on them all.
func gotchasOf(ix *history.Index, scope history.Scope, signatures []string) []finding {
	if len(signatures) == 0 {
		return nil
	}
	if slices.ContainsFunc(signatures, isLint) {
		// All the lint rules share one lesson.
		signatures = slices.Clone(signatures)
		for _, signature := range ix.Signatures(scope, history.Fix) {
			if isLint(signature) && !slices.Contains(signatures, signature) {
				signatures = append(signatures, signature)
			}
		}
	}
	fixes := ix.SignalsWithSignature(scope, history.Fix, signatures...)
	if len(fixes) == 0 {
		return nil
	}
	return gotchas(ix.SignalsWithSignature(scope, history.Error, signatures...), fixes)
}

func isLint(signature string) bool {
	_, ok := shell.LintRule(signature)
	return ok
}

func gotcha(recurring history.Pattern, cure history.Cure) finding {
	advice := "It was fixed by " + cure.String() + "."
	if cure.InsteadOf == "" {
		advice = "It comes from " + codeSpan(cure.Check) + ". " + advice
	}
	key := lessons.KeyOf(lessons.ErrorKey, recurring.Lead.Signature)
	title := "Known error: " + codeSpan(cure.Message)
	f := newFinding(lessons.Gotchas, key, recurring.Signals[0].Time, title, advice)
	f.signals = recurring.Signals
	// The errors are cited too, since a command put right may have only one fix.
	f.page.Sources = citeSessions(slices.Concat(cure.Fixes, recurring.Signals))
	f.page.Paths = cure.Files
	return f
}

// lintGotcha is one lesson for all the lint rules, which would otherwise fill the section. Its tags name them.
func lintGotcha(patterns []history.Pattern, fixes []history.Signal) finding {
	const title = "New code here keeps failing the same lint rules"
	const mostNamed = 6
	var rules, examples []string
	var signals []history.Signal
	var lastSeen time.Time
	for _, p := range patterns {
		rule, _ := shell.LintRule(p.Lead.Signature)
		rules = append(rules, rule)
		examples = append(examples, lintExample(rule, p))
		signals = append(signals, p.Signals...)
		if p.Signals[0].Time.After(lastSeen) {
			lastSeen = p.Signals[0].Time
		}
	}
	linter := codeSpan(linterOf(fixes))
	advice := "Write it to pass " + linter + " the first time. Most often it trips " + text.Some(rules, mostNamed) + "."
	list := strings.Join(first(examples, mostNamed), "\n")
	f := newFinding(lessons.Gotchas, lessons.LintKey, lastSeen, title, advice, list)
	f.signals = signals
	f.page.Tags = rules
	slices.SortStableFunc(fixes, func(a, b history.Signal) int { return b.Time.Compare(a.Time) })
	f.page.Sources = citeSessions(fixes, first(patterns, mostNamed)...)
	return f
}

// linterOf returns the name of the linter that passed most often.
func linterOf(fixes []history.Signal) string {
	linter := shell.Parse(fixes[0].Command).Program
	counts := map[string]int{}
	for _, fix := range fixes {
		for _, check := range shell.Parse(fix.Command).Checks {
			if check.Kind == shell.Lint {
				counts[check.Runner]++
			}
			if counts[check.Runner] > counts[linter] {
				linter = check.Runner
			}
		}
	}
	return linter
}

func lintExample(rule string, p history.Pattern) string {
	// A message often ends with the name of its linter, which the rule starts with.
	linter, _, _ := strings.Cut(rule, " ")
	message := strings.TrimSuffix(p.Lead.Message(), " ("+linter+")")
	return fmt.Sprintf("- %s, in %d sessions, as in %s", rule, p.Sessions, codeSpan(message))
}

// citeSessions cites the first few sessions among the signals. It also cites the errors whose words the page quotes,
// so that the page goes when their session is forgotten.
func citeSessions(signals []history.Signal, quoted ...history.Pattern) (sources []lessons.Source) {
	const most = 5
	signals = first(history.OnePerSession(signals), most)
	for _, p := range quoted {
		signals = append(signals, p.Lead)
	}
	for _, s := range history.OnePerSession(signals) {
		sources = append(sources, cite(s))
	}
	return sources
}
