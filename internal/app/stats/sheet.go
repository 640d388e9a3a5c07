package stats

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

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
		lines[i] = style(s.cut(strings.TrimRight(line, " "), s.Width))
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

// Rest is all that stands below the kept rules.
func (s Sheet) Rest(r Report) []string {
	corrections := s.correctionsChart(r)
	if len(corrections) > 0 {
		corrections = append(corrections, "")
	}
	return append(corrections, s.totals(r)...)
}

func (s Sheet) totals(r Report) []string {
	return slices.Concat(
		s.labelled("Trigger", r.triggerLines()),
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
	calls := text.Count(c.Calls, "model call")
	tokens := text.Spent(0, c.UnpricedTokens)
	cost := fmt.Sprintf("cost %s in %s", text.Dollars(c.ModelUSD), calls) + breakdown(c.ByPurpose, text.Dollars)
	var lines []string
	switch {
	case c.UnpricedTokens == 0:
		lines = []string{cost}
	case c.ModelUSD == 0:
		lines = []string{"used " + tokens + " in " + calls}
	default:
		lines = []string{cost, "used " + tokens + " in calls for which no cost was reported"}
	}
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
