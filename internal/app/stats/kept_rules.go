package stats

import (
	"fmt"
	"slices"

	"mull/internal/app/relapse"
	"mull/internal/text"
)

// Tracked returns the rules that are standing ones, have ever come up, or do not stick.
func (r Report) Tracked() []relapse.Rule {
	return slices.DeleteFunc(slices.Clone(r.Relapses), func(rule relapse.Rule) bool {
		return !rule.Standing && rule.Before.Count == 0 && !rule.NotSticking
	})
}

// The widths of the two columns to the right of a rule.
const (
	beforeWidth = 12
	sinceWidth  = 13
)

func (s Sheet) ruleWidth() int { return s.Width - beforeWidth - sinceWidth }

// RelapseHeading stands above the rules' rows.
func (s Sheet) RelapseHeading(r Report) []string {
	title := s.Bold("Kept rules")
	if len(r.Tracked()) == 0 {
		return append([]string{s.cut(title, s.Width)}, s.paragraph(s.Dim, whyNoRelapses(len(r.Relapses)))...)
	}
	title = s.cut(title+s.Dim("  sessions with your words or its error"), s.ruleWidth())
	columns := s.Dim(fmt.Sprintf("%*s%*s", beforeWidth, "before", sinceWidth, "again since"))
	return []string{s.cut(pad(title, s.ruleWidth())+columns, s.Width)}
}

func whyNoRelapses(rules int) string {
	if rules == 0 {
		return "Once there is a lesson or a tuned rule, this shows whether you had to say it again."
	}
	return "No message and no error in history is about your " + text.Count(rules, "lesson") + "."
}

// RelapseRow draws one rule. edge is one cell wide.
func (s Sheet) RelapseRow(rule relapse.Rule, edge string) string {
	var mark string
	sinceStyle := s.Accent
	switch {
	case rule.NotSticking:
		mark = " (not sticking)"
		sinceStyle = s.Warn
	case rule.Since.OutOf == 0:
		sinceStyle = s.Dim
	}
	words := text.Line(rule.Text)
	if rule.Kind == relapse.TunedKind {
		words = text.Line(rule.ID) + ": " + words
	}
	left := edge + s.cut(words, s.ruleWidth()-1-len(mark)) + s.Warn(mark)
	before := fmt.Sprintf("%*s", beforeWidth, tally(rule.Before))
	since := fmt.Sprintf("%*s", sinceWidth, tally(rule.Since))
	return s.cut(pad(left, s.ruleWidth())+before+sinceStyle(since), s.Width)
}

func tally(p relapse.Period) string {
	switch {
	case len(p.Sessions) == 0 && p.Count > 0: // Only a revert belongs to no session.
		return text.Count(p.Count, "revert")
	case p.OutOf == 0:
		return "-"
	}
	return fmt.Sprintf("%d of %d", len(p.Sessions), p.OutOf)
}

// RelapseDetails stand below a rule's row. They quote the last times that it came up since it was kept.
func (s Sheet) RelapseDetails(rule relapse.Rule) (lines []string) {
	const mostQuotes = 2
	quotes := rule.Since.Quotes
	for _, q := range quotes[:min(len(quotes), mostQuotes)] {
		lines = append(lines, s.quoteRow(q))
	}
	if more := len(quotes) - mostQuotes; more > 0 {
		lines = append(lines, "   and "+text.Count(more, "more time"))
	}
	if rule.NotSticking && len(quotes) == 0 {
		lines = append(lines, fmt.Sprintf("   edited %d times", rule.Edits))
	}
	for i, line := range lines {
		lines[i] = s.Dim(s.cut(line, s.Width))
	}
	return lines
}

func (s Sheet) quoteRow(q relapse.Quote) string {
	what := "came back"
	if q.Kind == relapse.Said {
		what = "said again"
	}
	if q.Session != "" {
		what += fmt.Sprintf(" in %s:%d", text.Line(text.ShortID(q.Session)), q.Line)
	}
	return fmt.Sprintf("   %s, %s: %s", what, q.Time.Local().Format("Jan 2"), text.Line(q.Quote))
}
