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

func (s Sheet) paragraph(style func(...string) string, words string) (lines []string) {
	for line := range strings.SplitSeq(ansi.Wrap(words, max(1, s.Width), ""), "\n") {
		lines = append(lines, style(line))
	}
	return lines
}

func plain(parts ...string) string { return strings.Join(parts, " ") }

func (s Sheet) cut(line string, width int) string {
	return ansi.Truncate(line, max(0, width), map[bool]string{false: "…", true: "..."}[s.ASCII])
}

func (s Sheet) bar(share float64, width int) string {
	eighths := int(math.Round(share * float64(8*max(0, width))))
	if s.ASCII {
		return strings.Repeat("#", (eighths+4)/8)
	}
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// Chart is the corrections per session, and their trend.
func (s Sheet) Chart(r Report) []string {
	// thin is the number of sessions below which a rate says little.
	const thin, labelWidth, noteWidth, longestBar = 5, 14, 32, 50
	c := r.Corrections
	if r.Sessions == 0 {
		return slices.Concat(s.paragraph(s.Bold, "Corrections per session"), s.paragraph(s.Dim, "There are no sessions"+r.window()+"."))
	}
	lines := []string{s.cut(s.Bold("Corrections per session")+s.Dim(fmt.Sprintf("  by %s; %d in %s%s", c.Unit, c.Total, text.Count(r.Sessions, "session"), r.window())), s.Width)}
	top := slices.MaxFunc(c.Periods, func(a, b Period) int { return cmp.Compare(a.PerSession, b.PerSession) }).PerSession
	room, withNotes := min(longestBar, s.Width-labelWidth-noteWidth), s.Width >= 60
	if !withNotes {
		room = s.Width - labelWidth
	}
	for _, p := range c.Periods {
		start, _ := time.Parse(time.DateOnly, p.Start)
		label := s.Dim(start.Format(map[string]string{"day": "Jan 02", "week": "Jan 02", "month": "Jan'06", "year": "2006  "}[c.Unit]))
		if p.Sessions == 0 {
			lines = append(lines, s.cut(label+s.Dim("      -"), s.Width))
			continue
		}
		style, bar := s.Accent, s.bar(p.PerSession/max(top, 1), room)
		if p.Sessions < thin {
			style = s.Dim
		}
		line := fmt.Sprintf("%s %6.2f %s", label, p.PerSession, style(bar))
		if withNotes {
			line += strings.Repeat(" ", room-ansi.StringWidth(bar)) + s.Dim(fmt.Sprintf(" %13s, %2.0f%% of messages", text.Count(p.Sessions, "session"), 100*p.PerMessage))
		}
		lines = append(lines, s.cut(line, s.Width))
	}
	return append(lines, s.paragraph(plain, c.Trend.describe())...)
}

func (r Report) window() string {
	if r.Days == 0 {
		return ""
	}
	return " in the last " + text.Count(r.Days, "day")
}

func (t Trend) describe() string {
	if t.Direction == unknown {
		return fmt.Sprintf("Too little for a trend, which needs %d sessions and %d corrections.", trendSessions, trendCorrections)
	}
	verdict := map[string]string{down: "Falling", up: "Rising", flat: "No clear trend"}[t.Direction]
	words := fmt.Sprintf("%s: %.2f in the first %d sessions, %.2f in the last %d.", verdict, t.Earlier.PerSession, t.Earlier.Sessions, t.Later.PerSession, t.Later.Sessions)
	shares := fmt.Sprintf("%.0f%% to %.0f%%", 100*t.Earlier.PerMessage, 100*t.Later.PerMessage)
	switch t.PerMessage {
	case t.Direction:
		return words
	case flat:
		return words + " That may only be the sessions' length: as a share of messages, " + shares + " is no clear change."
	}
	return words + " As a share of messages they went " + t.PerMessage + ", " + shares + "."
}

// Tracked returns the rules whose correction or error has ever been seen, or that do not stick.
func (r Report) Tracked() []relapse.Rule {
	return slices.DeleteFunc(slices.Clone(r.Relapses), func(rule relapse.Rule) bool { return rule.Before.Count == 0 && !rule.NotSticking })
}

const relapseColumns = 25

// RelapseHeading stands above the rules' rows.
func (s Sheet) RelapseHeading(r Report) []string {
	switch {
	case len(r.Relapses) == 0:
		return slices.Concat([]string{s.cut(s.Bold("Relapses"), s.Width)}, s.paragraph(s.Dim, "Once there is a lesson or a tuned rule, this shows whether its correction or error comes back."))
	case len(r.Tracked()) == 0:
		return slices.Concat([]string{s.cut(s.Bold("Relapses"), s.Width)}, s.paragraph(s.Dim, "History has no correction or error that your "+text.Count(len(r.Relapses), "rule")+" would have prevented."))
	}
	title := s.cut(s.Bold("Relapses")+s.Dim("  sessions with its correction or error"), s.Width-relapseColumns)
	return []string{s.cut(title+strings.Repeat(" ", max(0, s.Width-relapseColumns-ansi.StringWidth(title)))+s.Dim(fmt.Sprintf("%14s%11s", "before", "since")), s.Width)}
}

// RelapseRow is one rule's. edge is one cell wide.
func (s Sheet) RelapseRow(rule relapse.Rule, edge string) string {
	count := func(p relapse.Period) string {
		if len(p.Sessions) == 0 && p.Count > 0 {
			return text.Count(p.Count, "revert")
		} else if p.OutOf == 0 {
			return "-"
		}
		return fmt.Sprintf("%d of %d", len(p.Sessions), p.OutOf)
	}
	mark, since := "", s.Accent
	if rule.Since.OutOf == 0 {
		since = s.Dim
	}
	if rule.NotSticking {
		mark, since = " (not sticking)", s.Warn
	}
	words := text.Line(rule.Text)
	if rule.Kind == "rule" {
		words = text.Line(rule.ID) + ": " + words
	}
	left := edge + s.cut(words, s.Width-relapseColumns-1-len(mark)) + s.Warn(mark)
	return s.cut(left+strings.Repeat(" ", max(0, s.Width-relapseColumns-ansi.StringWidth(left)))+fmt.Sprintf("%14s", count(rule.Before))+since(fmt.Sprintf("%11s", count(rule.Since))), s.Width)
}

// Totals are the other figures.
func (s Sheet) Totals(r Report) (lines []string) {
	const labelWidth = 8
	row := func(label, words string) {
		inner := s
		inner.Width -= labelWidth
		for _, line := range inner.paragraph(plain, text.Line(words)) {
			lines, label = append(lines, s.cut(s.Bold(fmt.Sprintf("%-*s", labelWidth, label))+line, s.Width)), ""
		}
	}
	passed, failed, unchecked := r.Tasks[history.Passed], r.Tasks[history.Failed], r.Tasks[history.Unknown]
	if total := passed + failed + unchecked; total > 0 {
		row("Tasks", fmt.Sprintf("%d with edits: %d passed a check (%.0f%%), %d failed, %d unchecked", total, passed, 100*ratio(passed, total), failed, unchecked))
	}
	if r.Tokens.Total > 0 {
		row("Tokens", fmt.Sprintf("%s in, %.0f%% of it from the cache; %s out", text.Amount(r.Tokens.Total-r.Tokens.Output), 100*r.Tokens.CacheHit, text.Amount(r.Tokens.Output)))
	}
	row("Seeds", fmt.Sprintf("%d written, %d expanded, %s used", r.Seeds.Written, r.Seeds.Expanded, text.Count(r.Seeds.Used, "plan")))
	label := "Recall"
	for _, line := range r.Recall.Lines() {
		row(label, line)
		label = ""
	}
	label = "Files"
	for _, file := range r.Files {
		words := fmt.Sprintf("%s: %s, about %s tokens", s.Shorten(file.Path), text.Count(file.Lines, "line"), text.Amount(int64(file.Tokens)))
		if file.Tuned != 0 {
			words += fmt.Sprintf(" (%+d bytes by tune)", file.Tuned)
		}
		row(label, words)
		label = ""
	}
	row("mull", fmt.Sprintf("cost %s in %s%s", text.Dollars(r.Cost.ModelUSD), text.Count(r.Cost.Calls, "model call"), breakdown(r.Cost.ByPurpose, text.Dollars)))
	if r.Cost.InjectedTokens > 0 {
		row("", fmt.Sprintf("added about %s tokens to sessions%s", text.Amount(int64(r.Cost.InjectedTokens)), breakdown(r.Cost.ByKind, func(n int) string { return text.Amount(int64(n)) })))
	}
	return lines
}

func breakdown[K ~string, V any](values map[K]V, format func(V) string) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		parts = append(parts, strings.ReplaceAll(string(name), "_", " ")+" "+format(values[name]))
	}
	return strings.TrimSuffix(" ("+strings.Join(parts, ", ")+")", " ()")
}
