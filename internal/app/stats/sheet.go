package stats

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"mull/internal/app/relapse"
	"mull/internal/history"
	"mull/internal/text"
)

// Sheet draws a report, the same for the command and the tab.
type Sheet struct {
	Width                   int
	Bold, Dim, Accent, Warn func(...string) string
	ASCII                   bool
	// Shorten makes a path short.
	Shorten func(string) string
}

func plain(parts ...string) string { return strings.Join(parts, " ") }

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func wrap(words string, width int) []string {
	return strings.Split(ansi.Wrap(words, max(1, width), ""), "\n")
}

// pad adds spaces until a line is so many cells wide.
func pad(line string, width int) string {
	return line + strings.Repeat(" ", max(0, width-ansi.StringWidth(line)))
}

func (s Sheet) paragraph(style func(...string) string, words string) []string {
	lines := wrap(words, s.Width)
	for i, line := range lines {
		lines[i] = style(line)
	}
	return lines
}

func (s Sheet) cut(line string, width int) string {
	ellipsis := "…"
	if s.ASCII {
		ellipsis = "..."
	}
	return ansi.Truncate(line, max(0, width), ellipsis)
}

var partialBlocks = [8]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}

func (s Sheet) bar(share float64, width int) string {
	eighths := int(math.Round(share * float64(8*max(0, width))))
	if s.ASCII {
		return strings.Repeat("#", (eighths+4)/8)
	}
	return strings.Repeat("█", eighths/8) + partialBlocks[eighths%8]
}

// Chart is the corrections per session, and their trend.
func (s Sheet) Chart(r Report) []string {
	const title = "Corrections per session"
	if r.Sessions == 0 {
		return append(s.paragraph(s.Bold, title), s.paragraph(s.Dim, "There are no sessions"+r.window()+".")...)
	}
	c := r.Corrections
	summary := fmt.Sprintf("  by %s; %d in %s%s", c.Unit, c.Total, text.Count(r.Sessions, "session"), r.window())
	lines := []string{s.cut(s.Bold(title)+s.Dim(summary), s.Width)}
	highest := slices.MaxFunc(c.Periods, func(a, b Period) int { return cmp.Compare(a.PerSession, b.PerSession) })
	for _, period := range c.Periods {
		lines = append(lines, s.cut(s.chartRow(period, c.Unit, max(highest.PerSession, 1)), s.Width))
	}
	return append(lines, s.paragraph(plain, c.Trend.describe())...)
}

// labelLayouts all give six cells.
var labelLayouts = map[string]string{byDay: "Jan 02", byWeek: "Jan 02", byMonth: "Jan'06", byYear: "2006  "}

// chartRow draws one period. A full bar stands for fullRate.
func (s Sheet) chartRow(p Period, unit string, fullRate float64) string {
	const (
		labelWidth    = 14
		noteWidth     = 32
		longestBar    = 50
		widthForNotes = 60
		// fewSessions is the number below which a rate says little.
		fewSessions = 5
	)
	start, _ := time.Parse(time.DateOnly, p.Start)
	label := s.Dim(start.Format(labelLayouts[unit]))
	if p.Sessions == 0 {
		return label + s.Dim("      -")
	}
	style := s.Accent
	if p.Sessions < fewSessions {
		style = s.Dim
	}
	row := fmt.Sprintf("%s %6.2f ", label, p.PerSession)
	share := p.PerSession / fullRate
	if s.Width < widthForNotes {
		return row + style(s.bar(share, s.Width-labelWidth))
	}
	room := min(longestBar, s.Width-labelWidth-noteWidth)
	note := fmt.Sprintf(" %13s, %2.0f%% of messages", text.Count(p.Sessions, "session"), 100*p.PerMessage)
	return row + pad(style(s.bar(share, room)), room) + s.Dim(note)
}

func (r Report) window() string {
	if r.Days == 0 {
		return ""
	}
	return " in the last " + text.Count(r.Days, "day")
}

var verdicts = map[string]string{down: "Falling", up: "Rising", flat: "No clear trend"}

func (t Trend) describe() string {
	if t.Direction == unknown {
		return fmt.Sprintf("Too little for a trend, which needs %d sessions and %d corrections.",
			trendSessions, trendCorrections)
	}
	words := fmt.Sprintf("%s: %.2f in the first %d sessions, %.2f in the last %d.",
		verdicts[t.Direction], t.Earlier.PerSession, t.Earlier.Sessions, t.Later.PerSession, t.Later.Sessions)
	shares := percent(t.Earlier.PerMessage) + " to " + percent(t.Later.PerMessage)
	switch t.PerMessage {
	case t.Direction:
		return words
	case flat:
		return words + " That may only be the sessions' length: as a share of messages, " +
			shares + " is no clear change."
	}
	return words + " As a share of messages they went " + t.PerMessage + ", " + shares + "."
}

// Tracked returns the rules whose correction or error has ever been seen, or that do not stick.
func (r Report) Tracked() []relapse.Rule {
	return slices.DeleteFunc(slices.Clone(r.Relapses), func(rule relapse.Rule) bool {
		return rule.Before.Count == 0 && !rule.NotSticking
	})
}

// The widths of the two columns to the right of a rule.
const (
	beforeWidth = 14
	sinceWidth  = 11
)

func (s Sheet) ruleWidth() int { return s.Width - beforeWidth - sinceWidth }

// RelapseHeading stands above the rules' rows.
func (s Sheet) RelapseHeading(r Report) []string {
	title := s.Bold("Relapses")
	if len(r.Tracked()) == 0 {
		return append([]string{s.cut(title, s.Width)}, s.paragraph(s.Dim, whyNoRelapses(len(r.Relapses)))...)
	}
	title = s.cut(title+s.Dim("  sessions with its correction or error"), s.ruleWidth())
	columns := s.Dim(fmt.Sprintf("%*s%*s", beforeWidth, "before", sinceWidth, "since"))
	return []string{s.cut(pad(title, s.ruleWidth())+columns, s.Width)}
}

func whyNoRelapses(rules int) string {
	if rules == 0 {
		return "Once there is a lesson or a tuned rule, this shows whether its correction or error comes back."
	}
	return "History has no correction or error that your " + text.Count(rules, "rule") + " would have prevented."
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

// Totals are the other figures.
func (s Sheet) Totals(r Report) []string {
	return slices.Concat(
		s.labelled("Tasks", r.taskLines()),
		s.labelled("Tokens", r.Tokens.lines()),
		s.labelled("Seeds", r.Seeds.lines()),
		s.labelled("Recall", r.Recall.Lines()),
		s.labelled("Files", s.fileLines(r.Files)),
		s.labelled("mull", r.Cost.lines()),
	)
}

// labelled wraps each item in a column, with the label to the left of the first line.
func (s Sheet) labelled(label string, items []string) []string {
	const labelWidth = 8
	var lines []string
	for _, item := range items {
		for _, line := range wrap(text.Line(item), s.Width-labelWidth) {
			lines = append(lines, s.cut(s.Bold(pad(label, labelWidth))+line, s.Width))
			label = ""
		}
	}
	return lines
}

func (r Report) taskLines() []string {
	passed, failed, unchecked := r.Tasks[history.Passed], r.Tasks[history.Failed], r.Tasks[history.Unknown]
	total := passed + failed + unchecked
	if total == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%d with edits: %d passed a check (%s), %d failed, %d unchecked",
		total, passed, percent(ratio(passed, total)), failed, unchecked)}
}

func (t Tokens) lines() []string {
	if t.Total <= 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s in, %s of it from the cache; %s out",
		text.Amount(t.Total-t.Output), percent(t.CacheHit), text.Amount(t.Output))}
}

func (s Seeds) lines() []string {
	return []string{fmt.Sprintf("%d written, %d expanded, %s used", s.Written, s.Expanded, text.Count(s.Used, "plan"))}
}

func (s Sheet) fileLines(files []File) []string {
	var lines []string
	for _, file := range files {
		line := fmt.Sprintf("%s: %s, about %s tokens",
			s.Shorten(file.Path), text.Count(file.Lines, "line"), amount(file.Tokens))
		if file.Tuned != 0 {
			line += fmt.Sprintf(" (%+d bytes by tune)", file.Tuned)
		}
		lines = append(lines, line)
	}
	return lines
}

func (c Cost) lines() []string {
	spent := fmt.Sprintf("cost %s in %s", text.Dollars(c.ModelUSD), text.Count(c.Calls, "model call"))
	lines := []string{spent + breakdown(c.ByPurpose, text.Dollars)}
	if c.InjectedTokens > 0 {
		added := fmt.Sprintf("added about %s tokens to sessions", amount(c.InjectedTokens))
		lines = append(lines, added+breakdown(c.ByKind, amount))
	}
	return lines
}

func amount(n int) string { return text.Amount(int64(n)) }

// breakdown lists values in brackets, or returns "" if there are none.
func breakdown[K ~string, V any](values map[K]V, format func(V) string) string {
	if len(values) == 0 {
		return ""
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		parts = append(parts, strings.ReplaceAll(string(name), "_", " ")+" "+format(values[name]))
	}
	return " (" + strings.Join(parts, ", ") + ")"
}
