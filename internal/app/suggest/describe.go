package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/app/relapse"
	"mull/internal/history"
	"mull/internal/history/shell"
	"mull/internal/text"
	"mull/seeds"
)

const (
	titleLength = 110
	quoteLength = 240
	mostQuotes  = 5
	mostAnchors = 3
)

func describeCorrection(p history.Pattern) candidate {
	return candidate{sources: sourcesOf(p.Signals), content: seeds.Content{
		Title: "Recurring correction: " + oneLine(p.Lead.Text, titleLength), Kind: "process",
		Rationale: paragraphs(
			"You corrected the agent in much the same words "+howOften(p)+".",
			"Artifact: one line in the project's instruction file that states the rule, or a check that enforces it.", quotes(p.Signals, said)),
	}}
}

func describeError(p history.Pattern, fixes []history.Signal) candidate {
	c := candidate{sources: sourcesOf(p.Signals), content: seeds.Content{Title: "Recurring error: " + oneLine(p.Lead.Message(), titleLength), Kind: "engineering"}}
	lastFix := ""
	for _, s := range p.Signals {
		if at := slices.IndexFunc(fixes, func(fix history.Signal) bool { return fix.Key == s.FixedBy }); at >= 0 {
			lastFix = "The last fix: " + oneLine(fixes[at].Changes(), quoteLength) + " " + citation(fixes[at]) + "."
			c.sources = append(c.sources, sourcesOf(fixes[at:at+1])...)
			break
		}
	}
	c.content.Rationale = paragraphs(
		"The agent ran into this error "+howOften(p)+": "+code(p.Lead.Text),
		"Artifact: remove the cause, or add one line to the project's instruction file so that the agent gets it right the first time.", quotes(p.Signals, attempt), lastFix)
	return c
}

func said(s history.Signal) string { return prose(s.Text) }

// attempt quotes the command, since the errors of a pattern read alike and their cause is in what was run.
func attempt(s history.Signal) string { return code(cmp.Or(s.Command, s.Text)) }

// describeLintRules makes one seed of several rules, since one change serves them all.
func describeLintRules(patterns []history.Pattern) (c candidate) {
	var rules, lines []string
	var all []history.Signal
	for _, p := range patterns {
		rule, _ := shell.LintRule(p.Lead.Signature)
		rules, all = append(rules, rule), append(all, p.Signals...)
		lines = append(lines, fmt.Sprintf("- %s, in %d sessions: %s %s", rule, p.Sessions, code(p.Lead.Message()), citation(p.Lead)))
	}
	slices.SortStableFunc(all, func(a, b history.Signal) int { return b.Time.Compare(a.Time) })
	c.sources = sourcesOf(all)
	c.content = seeds.Content{
		Title: oneLine("Recurring lint errors: "+text.Some(rules, 3), titleLength), Kind: "engineering",
		Rationale: paragraphs(
			"The agent wrote code that failed the same lint rules "+howOften(history.Pattern{Signals: all, Sessions: len(c.sources)})+".",
			"Artifact: a few lines in the project's instruction file on how code here meets these rules, so that it passes the first time.", strings.Join(lines, "\n")),
	}
	return c
}

func describeRevert(s history.Signal) candidate {
	c := candidate{sources: []seeds.Source{{Commit: s.Commit}}, content: seeds.Content{Title: "Reverted: " + oneLine(s.Undone, titleLength), Kind: "engineering"}}
	what := "a change"
	if s.Reverts != "" {
		what, c.sources = "commit "+text.ShortID(s.Reverts), append(c.sources, seeds.Source{Commit: s.Reverts})
	}
	reason := "Its message gives no reason."
	if s.Reason != "" {
		reason = "The reason given: " + prose(s.Reason)
	}
	c.content.Anchors = anchors(s.Files)
	c.content.Rationale = paragraphs(
		fmt.Sprintf("Commit %s took back %s on %s: %s", text.ShortID(s.Commit), what, day(s.Time), prose(s.Text)), reason,
		"Artifact: a test that fails on the reverted approach, or a note on why it does not work, so that no later session tries it again.")
	return c
}

func describeRelapse(rule relapse.Rule) candidate {
	where, what := "The lesson "+code(rule.ID), fmt.Sprintf("It has been reworded, in %d edits, and may still not be clear.", rule.Edits)
	if rule.Kind != "lesson" {
		where = "A rule in " + code(rule.ID)
	}
	var cited []history.Signal
	if rule.Since.Count > 0 {
		what = fmt.Sprintf("What it should prevent has happened %s since, in %d of %s.", text.Count(rule.Since.Count, "time"), len(rule.Since.Sessions), text.Count(rule.Since.OutOf, "session"))
		cited = slices.DeleteFunc(slices.Clone(rule.Since.Signals), func(s history.Signal) bool { return s.Session == "" })
	}
	// Also those from before, whose words the rule may hold, so that forgetting any of them removes the seed.
	sources := sourcesOf(slices.DeleteFunc(slices.Concat(cited, rule.Before.Signals), func(s history.Signal) bool { return s.Session == "" }))
	return candidate{sources: sources, content: seeds.Content{
		Title: "Not sticking: " + oneLine(rule.Text, titleLength), Kind: "process",
		Rationale: paragraphs(fmt.Sprintf("%s has stood since %s: %s. %s", where, day(rule.Written), prose(strings.TrimSuffix(rule.Text, ".")), what),
			"Artifact: a check that enforces it (a test, a lint rule or a hook), in place of more prose.", quotes(cited, said)),
	}}
}

// FromSession returns a seed that tells a session's story, for the user to take further.
func FromSession(story history.Story) seeds.Content {
	const mostTasks = 6
	var asked, files []string
	for _, task := range story.Tasks {
		if len(asked) < mostTasks {
			asked = append(asked, "- "+prose(history.Headline(task.Prompt)))
		}
		files = append(files, task.Files...)
	}
	parts := []string{fmt.Sprintf("From session %s on %s, which asked for:", text.ShortID(story.ID), day(story.Started)), strings.Join(asked, "\n")}
	for _, section := range []struct {
		kind    history.Kind
		heading string
		quote   func(string) string
	}{{history.Unfinished, "It ended with work open:", prose}, {history.Correction, "The agent was corrected:", prose}, {history.Error, "Errors:", code}} {
		var lines []string
		for _, s := range story.Signals {
			if line := "- " + section.quote(s.Text); s.Kind == section.kind && len(lines) < mostQuotes && !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
		if len(lines) > 0 {
			parts = append(parts, section.heading, strings.Join(lines, "\n"))
		}
	}
	if story.Transcript != "" && !story.SourceLost {
		parts = append(parts, "Transcript: "+code(story.Transcript))
	}
	content := seeds.Content{Title: "Session: " + oneLine(story.Title, titleLength), Rationale: paragraphs(parts...), Anchors: anchors(files)}
	return content.Citing([]seeds.Source{{Session: story.ID}}, false)
}

func anchors(files []string) (anchors []seeds.Anchor) {
	for _, file := range files {
		if anchor := (seeds.Anchor{Path: file}); len(anchors) < mostAnchors && !slices.Contains(anchors, anchor) {
			anchors = append(anchors, anchor)
		}
	}
	return anchors
}

// sourcesOf has one for each session: its newest signal.
func sourcesOf(signals []history.Signal) (sources []seeds.Source) {
	for _, s := range history.OnePerSession(signals) {
		sources = append(sources, seeds.Source{Session: s.Session, UUID: s.UUID, Line: s.Line})
	}
	return sources
}

func howOften(p history.Pattern) string {
	span := "on " + day(p.Signals[0].Time)
	if first, last := day(p.Signals[len(p.Signals)-1].Time), day(p.Signals[0].Time); first != last {
		span = "from " + first + " to " + last
	}
	return fmt.Sprintf("%d times in %d sessions, %s", len(p.Signals), p.Sessions, span)
}

func quotes(signals []history.Signal, quote func(history.Signal) string) string {
	var lines []string
	signals = history.OnePerSession(signals)
	for _, s := range signals[:min(len(signals), mostQuotes)] {
		lines = append(lines, "- "+quote(s)+" "+citation(s))
	}
	if more := len(signals) - mostQuotes; more > 0 {
		lines = append(lines, "- and in "+text.Count(more, "more session"))
	}
	return strings.Join(lines, "\n")
}

func citation(s history.Signal) string {
	return fmt.Sprintf("(session %s, line %d)", text.ShortID(s.Session), s.Line)
}

func day(t time.Time) string { return t.Local().Format(time.DateOnly) }

func oneLine(s string, limit int) string {
	return text.Clip(strings.Join(strings.Fields(text.Printable(s)), " "), limit)
}

func prose(s string) string { return `"` + oneLine(s, quoteLength) + `"` }

func code(s string) string { return text.Code(oneLine(s, quoteLength)) }

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
