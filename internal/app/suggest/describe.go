package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mull/internal/app/relapse"
	"mull/internal/history"
	"mull/internal/history/shell"
	"mull/internal/text"
	"mull/seeds"
)

func describeError(p history.Pattern, fixes []history.Signal) candidate {
	sources := sourcesOf(p.Signals)
	fixed := ""
	if fix, found := lastFix(p, fixes); found {
		fixed = "The last fix: " + oneLine(fix.Changes(), quoteLength) + " " + citation(fix) + "."
		sources = append(sources, sourceOf(fix))
	}
	return candidate{
		sources: sources,
		content: seeds.Content{
			Title: "Recurring error: " + oneLine(p.Lead.Message(), titleLength),
			Kind:  "engineering",
			Rationale: paragraphs(
				"The agent ran into this error "+howOften(p)+": "+code(p.Lead.Text),
				"Artifact: remove the cause, or add one line to the project's instruction file "+
					"so that the agent gets it right the first time.",
				quotes(p.Signals, attempt),
				fixed,
			),
		},
	}
}

func lastFix(p history.Pattern, fixes []history.Signal) (history.Signal, bool) {
	for _, failure := range p.Signals {
		at := slices.IndexFunc(fixes, func(fix history.Signal) bool { return fix.Key == failure.FixedBy })
		if at >= 0 {
			return fixes[at], true
		}
	}
	return history.Signal{}, false
}

func said(s history.Signal) string { return prose(s.Text) }

// attempt quotes the command, since the errors of a pattern read alike and their cause is in what was run.
func attempt(s history.Signal) string { return code(cmp.Or(s.Command, s.Text)) }

// describeLintRules makes one seed of several rules, since one change serves them all.
func describeLintRules(patterns []history.Pattern) candidate {
	var rules, lines []string
	var all []history.Signal
	for _, p := range patterns {
		rule, _ := shell.LintRule(p.Lead.Signature)
		rules = append(rules, rule)
		all = append(all, p.Signals...)
		line := fmt.Sprintf("- %s, in %d sessions: %s %s", rule, p.Sessions, code(p.Lead.Message()), citation(p.Lead))
		lines = append(lines, line)
	}
	slices.SortStableFunc(all, func(a, b history.Signal) int { return b.Time.Compare(a.Time) })
	sources := sourcesOf(all)
	together := history.Pattern{Signals: all, Sessions: len(sources)}
	return candidate{
		sources: sources,
		content: seeds.Content{
			Title: oneLine("Recurring lint errors: "+text.Some(rules, 3), titleLength),
			Kind:  "engineering",
			Rationale: paragraphs(
				"The agent wrote code that failed the same lint rules "+howOften(together)+".",
				"Artifact: a few lines in the project's instruction file on how code here meets these rules, "+
					"so that it passes the first time.",
				strings.Join(lines, "\n"),
			),
		},
	}
}

func describeRevert(s history.Signal) candidate {
	sources := []seeds.Source{{Commit: s.Commit}}
	what := "a change"
	if s.Reverts != "" {
		what = "commit " + text.ShortID(s.Reverts)
		sources = append(sources, seeds.Source{Commit: s.Reverts})
	}
	reason := "Its message gives no reason."
	if s.Reason != "" {
		reason = "The reason given: " + prose(s.Reason)
	}
	return candidate{
		sources: sources,
		content: seeds.Content{
			Title:   "Reverted: " + oneLine(s.Undone, titleLength),
			Kind:    "engineering",
			Anchors: anchors(s.Files),
			Rationale: paragraphs(
				fmt.Sprintf("Commit %s took back %s on %s: %s", text.ShortID(s.Commit), what, day(s.Time), prose(s.Text)),
				reason,
				"Artifact: a test that fails on the reverted approach, or a note on why it does not work, "+
					"so that no later session tries it again.",
			),
		},
	}
}

func describeRelapse(rule relapse.Rule) candidate {
	where := "The lesson " + code(rule.ID)
	if rule.Kind != relapse.LessonKind {
		where = "A rule in " + code(rule.ID)
	}
	what := fmt.Sprintf("It has been reworded, in %d edits, and may still not be clear.", rule.Edits)
	if since := rule.Since; since.Count > 0 {
		what = fmt.Sprintf("What it should prevent has happened %s since, in %d of %s.",
			text.Count(since.Count, "time"), len(since.Sessions), text.Count(since.OutOf, "session"))
	}
	words := prose(strings.TrimSuffix(rule.Text, "."))
	relapses := fromSessions(rule.Since)
	return candidate{
		// The rule may hold the words of earlier sessions, so forgetting any of those must remove the seed too.
		sources: sourcesOf(slices.Concat(relapses, fromSessions(rule.Before))),
		content: seeds.Content{
			Title: "Not sticking: " + oneLine(rule.Text, titleLength),
			Kind:  "process",
			Rationale: paragraphs(
				fmt.Sprintf("%s has stood since %s: %s. %s", where, day(rule.Written), words, what),
				"Artifact: a check that enforces it (a test, a lint rule or a hook), in place of more prose.",
				quotes(relapses, said),
			),
		},
	}
}

// fromSessions returns a period's quotes as signals, without those that come from git.
func fromSessions(period relapse.Period) (signals []history.Signal) {
	for _, q := range period.Quotes {
		if q.Session != "" {
			signals = append(signals, history.Signal{Kind: q.Kind, Session: q.Session, UUID: q.UUID, Line: q.Line, Text: q.Quote})
		}
	}
	return signals
}
