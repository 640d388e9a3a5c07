package ingest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/history/cue"
	"mull/internal/history/shell"
	"mull/internal/lessons"
	"mull/internal/text"
)

// fewestSessions is how many sessions must show something before it counts as recurring.
const fewestSessions = 2

// gotchas makes findings of the errors that came up in two sessions. Both lists come newest first.
// A finding is active if the error was fixed in two sessions, and temporary if it was fixed in one.
func gotchas(errors, fixes []history.Signal) (findings []finding) {
	fixesOf := fixesBySignature(fixes)
	var lintErrors []history.Pattern
	var lintFixes []history.Signal
	for _, recurring := range history.RecurringErrors(errors, fewestSessions) {
		telling := tellingFixes(recurring.Lead, fixesOf[recurring.Lead.Signature])
		if !isLint(recurring.Lead.Signature) {
			if len(telling) > 0 {
				findings = append(findings, gotcha(recurring, telling))
			}
		} else if len(telling) >= fewestSessions {
			lintErrors = append(lintErrors, recurring)
			lintFixes = append(lintFixes, telling...)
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

// fixesBySignature groups the fixes in which anything was edited or run, and keeps the newest of each session.
func fixesBySignature(fixes []history.Signal) map[string][]history.Signal {
	groups := map[string][]history.Signal{}
	for _, fix := range fixes {
		if len(fix.Files)+len(fix.Commands) > 0 {
			groups[fix.Signature] = append(groups[fix.Signature], fix)
		}
	}
	for signature, group := range groups {
		groups[signature] = history.OnePerSession(group)
	}
	return groups
}

// tellingFixes returns the fixes of an error that teach something, with their commands cut down to the essence.
func tellingFixes(lead history.Signal, fixes []history.Signal) (telling []history.Signal) {
	if len(fixes) == 0 {
		return nil
	}
	// An everyday slip teaches something only if it is the very same, and so was its cure.
	routine := shell.IsRoutine(lead.Text)
	message := lead.Message()
	for _, fix := range fixes {
		if routine && fix.Message() != message {
			continue
		}
		fix.Commands = slices.Clone(fix.Commands)
		for i, command := range fix.Commands {
			fix.Commands[i] = shell.Essence(command)
		}
		telling = append(telling, fix)
	}
	if routine && (len(telling) < fewestSessions || usualCure(telling).isEmpty()) {
		return nil
	}
	return telling
}

func gotcha(recurring history.Pattern, fixes []history.Signal) finding {
	lead := recurring.Lead
	usual := usualCure(fixes)
	advice := fmt.Sprintf("It comes from %s. %s", codeSpan(shell.Essence(lead.Command)), howItWasFixed(usual, fixes[0]))
	agentsWords := ""
	if said := cue.Explanation(fixes[0].Reply); said != "" {
		agentsWords = fmt.Sprintf("The agent's words after the last fix were %q", text.Line(said))
	}
	key := lessons.KeyOf(lessons.ErrorKey, lead.Signature)
	title := "Known error: " + codeSpan(lead.Message())
	f := newFinding(lessons.Gotchas, key, recurring.Signals[0].Time, title, advice, agentsWords)
	f.signals = recurring.Signals
	f.page.Sources = citeFixes(fixes, recurring)
	f.page.Paths = first(usual.files, mostPaths)
	if len(fixes) < fewestSessions {
		f.page.Status = lessons.Temporary
	}
	return f
}

func howItWasFixed(usual cure, last history.Signal) string {
	switch {
	case !usual.isEmpty():
		return "It was fixed by " + usual.String() + "."
	case len(last.Files) == 0:
		return "It was last fixed by " + cure{commands: last.Commands}.String() + "."
	default:
		return "It was fixed in the code each time, last in " + text.Some(last.Files, 2) + "."
	}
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
	linter := codeSpan(shell.Essence(patterns[0].Lead.Command))
	advice := "Write it to pass " + linter + " the first time. Most often it trips " + text.Some(rules, mostNamed) + "."
	list := strings.Join(first(examples, mostNamed), "\n")
	f := newFinding(lessons.Gotchas, lessons.LintKey, lastSeen, title, advice, list)
	f.signals = signals
	f.page.Tags = rules
	slices.SortStableFunc(fixes, func(a, b history.Signal) int { return b.Time.Compare(a.Time) })
	f.page.Sources = citeFixes(history.OnePerSession(fixes), first(patterns, mostNamed)...)
	return f
}

func lintExample(rule string, p history.Pattern) string {
	// A message often ends with the name of its linter, which the rule starts with.
	linter, _, _ := strings.Cut(rule, " ")
	message := strings.TrimSuffix(p.Lead.Message(), " ("+linter+")")
	return fmt.Sprintf("- %s, in %d sessions, as in %s", rule, p.Sessions, codeSpan(message))
}

// citeFixes cites the newest fixes. It also cites the errors whose words the page quotes,
// so that the page goes when their session is forgotten.
func citeFixes(fixes []history.Signal, quoted ...history.Pattern) (sources []lessons.Source) {
	const mostFixes = 5
	signals := slices.Clone(first(fixes, mostFixes))
	for _, p := range quoted {
		signals = append(signals, p.Lead)
	}
	for _, s := range history.OnePerSession(signals) {
		sources = append(sources, cite(s))
	}
	return sources
}

// cure is what was run and edited to fix an error.
type cure struct{ commands, files []string }

// usualCure returns what more than half of the fixes have in common.
func usualCure(fixes []history.Signal) cure {
	var commands, files []string
	for _, fix := range fixes {
		commands = append(commands, fix.Commands...)
		files = append(files, fix.Files...)
	}
	majority := len(fixes)/2 + 1
	return cure{commands: repeated(commands, majority), files: repeated(files, majority)}
}

// repeated returns the items that occur at least so many times, each once.
func repeated(items []string, times int) (found []string) {
	counts := map[string]int{}
	for _, item := range items {
		counts[item]++
		if counts[item] == times {
			found = append(found, item)
		}
	}
	return found
}

func (c cure) isEmpty() bool { return len(c.commands) == 0 && len(c.files) == 0 }

func (c cure) String() string {
	var parts, commands []string
	for _, command := range c.commands {
		commands = append(commands, codeSpan(command))
	}
	if len(commands) > 0 {
		parts = append(parts, "running "+text.Some(commands, 2))
	}
	if len(c.files) > 0 {
		parts = append(parts, "editing "+text.Some(c.files, 3))
	}
	return strings.Join(parts, " and ")
}
