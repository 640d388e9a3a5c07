package stats

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"mull/internal/text"
)

// chart is a count per session, over time.
type chart struct {
	// noun is what is counted, in the plural.
	noun    string
	total   int
	unit    string
	periods []Period
	trend   Trend[Period]
}

// RepeatsChart is how often the user repeated themselves, and what they said most.
func (s Sheet) RepeatsChart(r Report) []string {
	unnamed := func(p RepeatPeriod) Period { return p.Period }
	found := r.Repeats
	lines := s.draw(r, chart{
		noun:    "repeats",
		total:   found.Total,
		unit:    found.Unit,
		periods: converted(found.Periods, unnamed),
		trend:   convertedTrend(found.Trend, unnamed),
	})
	for _, common := range found.Commonest {
		times := s.Dim(fmt.Sprintf("%13s ", text.Count(common.Times, "time")))
		lines = append(lines, s.cut(times+text.Line(common.Text), s.Width))
	}
	if found.Total > 0 {
		const meaning = `Each was said in an earlier session too; "mull history repeats" quotes them.`
		lines = append(lines, s.paragraph(s.Dim, meaning)...)
	}
	if found.Unread > 0 {
		const gap = `The model has not read %s, where only like words count. "mull lesson ingest --repeats" reads on.`
		lines = append(lines, s.paragraph(s.Dim, fmt.Sprintf(gap, text.Count(found.Unread, "session")))...)
	}
	return lines
}

// correctionsChart is the corrections per session, and their trend. It is empty if there are no sessions.
func (s Sheet) correctionsChart(r Report) []string {
	if r.Sessions == 0 {
		return nil
	}
	unnamed := func(p CorrectionPeriod) Period { return p.Period }
	found := r.Corrections
	return s.draw(r, chart{
		noun:    "corrections",
		total:   found.Total,
		unit:    found.Unit,
		periods: converted(found.Periods, unnamed),
		trend:   convertedTrend(found.Trend, unnamed),
	})
}

func (s Sheet) draw(r Report, c chart) []string {
	title := text.Capitalised(c.noun) + " per session"
	if r.Sessions == 0 {
		return append(s.paragraph(s.Bold, title), s.paragraph(s.Dim, "There are no sessions"+r.window()+".")...)
	}
	sessions := text.Count(r.Sessions, "session") + r.window()
	if c.total == 0 {
		return []string{s.cut(s.Bold(title)+s.Dim("  none in "+sessions), s.Width)}
	}
	summary := fmt.Sprintf("  by %s; %d in %s", c.unit, c.total, sessions)
	lines := []string{s.cut(s.Bold(title)+s.Dim(summary), s.Width)}
	highest := slices.MaxFunc(c.periods, func(a, b Period) int { return cmp.Compare(a.PerSession, b.PerSession) })
	for _, period := range c.periods {
		lines = append(lines, s.cut(s.chartRow(period, c.unit, max(highest.PerSession, 1)), s.Width))
	}
	return append(lines, s.paragraph(plain, describeTrend(c.trend, c.noun))...)
}

var partialBlocks = [8]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}

func (s Sheet) bar(share float64, width int) string {
	eighths := int(math.Round(share * float64(8*max(0, width))))
	if s.ASCII {
		return strings.Repeat("#", (eighths+4)/8)
	}
	return strings.Repeat("█", eighths/8) + partialBlocks[eighths%8]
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
	note := fmt.Sprintf(" %13s, %3.0f%% of messages", text.Count(p.Sessions, "session"), 100*p.PerMessage)
	return row + pad(style(s.bar(share, room)), room) + s.Dim(note)
}

func (r Report) window() string {
	if r.Days == 0 {
		return ""
	}
	return " in the last " + text.Count(r.Days, "day")
}

var verdicts = map[string]string{down: "Falling", up: "Rising", flat: "No clear trend"}

func describeTrend(t Trend[Period], noun string) string {
	if t.Direction == unknown {
		return fmt.Sprintf("Too little for a trend, which needs %d sessions and %d %s.", trendSessions, trendCount, noun)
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
