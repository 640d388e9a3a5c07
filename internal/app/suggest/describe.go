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

func describeError(p history.Pattern, r remedy) candidate {
	return candidate{
		sources: sourcesOf(slices.Concat(p.Signals, r.fixes)),
		content: seeds.Content{
			Title: oneLine(r.title, titleLength),
			Kind:  "engineering",
			Rationale: paragraphs(
				"The agent ran into this error "+howOften(p)+": "+code(p.Lead.Text),
				r.known,
				"Artifact: "+r.artifact+".",
				quotes(p.Signals, attempt),
			),
		},
	}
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
			Title: oneLine("Teach the agent the lint rules that it keeps breaking: "+text.Some(rules, 3), titleLength),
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
	reason := ""
	artifact := "a note on why it was taken back, if later sessions should not try it again"
	if s.Reason != "" {
		reason = "The reason given: " + prose(s.Reason)
		artifact = "a test that fails on the reverted approach, so that no later session tries it again"
	}
	what := "commit " + text.ShortID(s.Reverts)
	sources := []seeds.Source{{Commit: s.Commit}, {Commit: s.Reverts}}
	return candidate{
		sources: sources,
		content: seeds.Content{
			Title:   "Reverted: " + oneLine(s.Undone, titleLength),
			Kind:    "engineering",
			Anchors: anchors(s.Files),
			Rationale: paragraphs(
				fmt.Sprintf("Commit %s took back %s on %s: %s", text.ShortID(s.Commit), what, day(s.Time), prose(s.Text)),
				reason,
				"Artifact: "+artifact+".",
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
				"Artifact: a trigger for it, or a check that enforces it (a test or a lint rule), in place of more prose.",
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
