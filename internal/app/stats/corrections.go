package stats

import (
	"math"
	"slices"
	"time"

	"mull/internal/history"
)

// Corrections are counted by mull's own detector, which misses some, so compare the rates and do not trust their level.
type Corrections struct {
	Total      int     `json:"total"`
	PerSession float64 `json:"per_session"`
	// Unit is "day", "week", "month" or "year".
	Unit    string   `json:"unit"`
	Periods []Period `json:"periods"`
	Trend   Trend    `json:"trend"`
}

// Period is the sessions that started in it.
type Period struct {
	Start       string  `json:"start"`
	Sessions    int     `json:"sessions"`
	Messages    int     `json:"messages"`
	Corrections int     `json:"corrections"`
	PerSession  float64 `json:"per_session"`
	PerMessage  float64 `json:"per_message"`
}

// Trend compares the later half of the sessions with the earlier.
type Trend struct {
	// Direction is "down", "up", "flat" if the difference may be chance, or "unknown" with too little data.
	Direction string `json:"direction"`
	// PerMessage is the same for corrections per message, which does not follow the sessions' length.
	PerMessage string `json:"per_message"`
	Earlier    Period `json:"earlier"`
	Later      Period `json:"later"`
}

// The directions, and what it takes to call one.
const (
	down, up, flat, unknown = "down", "up", "flat", "unknown"

	trendSessions, trendCorrections = 20, 10
	// significant is the number of standard errors that chance passes about one time in twenty.
	significant = 2
)

func periodOf(start time.Time, sessions []history.Session) Period {
	p := Period{Start: start.Local().Format(time.DateOnly), Sessions: len(sessions)}
	for _, s := range sessions {
		p.Messages, p.Corrections = p.Messages+s.Messages, p.Corrections+s.Corrections
	}
	p.PerSession, p.PerMessage = ratio(p.Corrections, p.Sessions), ratio(p.Corrections, p.Messages)
	return p
}

func correctionsIn(sessions []history.Session) Corrections {
	c := Corrections{Unit: "day", Periods: []Period{}, Trend: Trend{Direction: unknown, PerMessage: unknown}}
	if len(sessions) == 0 {
		return c
	}
	slices.SortStableFunc(sessions, func(a, b history.Session) int { return a.Started.Compare(b.Started) })
	whole := periodOf(time.Time{}, sessions)
	c.Total, c.PerSession, c.Trend = whole.Corrections, whole.PerSession, trendOf(sessions, whole)
	c.Unit, c.Periods = periodsOf(sessions)
	return c
}

// periodsOf takes the smallest unit that gives a chart of a few rows.
func periodsOf(sessions []history.Session) (unit string, periods []Period) {
	first, last := sessions[0].Started.Local(), sessions[len(sessions)-1].Started
	year, month, day := first.Date()
	monday := day - (int(first.Weekday())+6)%7
	var start func(n int) time.Time
	for _, each := range []struct {
		unit  string
		most  int
		start func(n int) time.Time
	}{
		{"day", 8, func(n int) time.Time { return time.Date(year, month, day+n, 0, 0, 0, 0, time.Local) }},
		{"week", 14, func(n int) time.Time { return time.Date(year, month, monday+7*n, 0, 0, 0, 0, time.Local) }},
		{"month", 14, func(n int) time.Time { return time.Date(year, month+time.Month(n), 1, 0, 0, 0, 0, time.Local) }},
		{"year", 14, func(n int) time.Time { return time.Date(year+n, 1, 1, 0, 0, 0, 0, time.Local) }},
	} {
		if unit, start = each.unit, each.start; start(each.most).After(last) {
			break
		}
	}
	for n := 0; len(sessions) > 0; n++ {
		count, _ := slices.BinarySearchFunc(sessions, start(n+1), func(s history.Session, end time.Time) int { return s.Started.Compare(end) })
		if count > 0 || unit != "year" {
			periods = append(periods, periodOf(start(n), sessions[:count]))
		}
		sessions = sessions[count:]
	}
	return unit, periods
}

func trendOf(sessions []history.Session, whole Period) Trend {
	earlier, later := sessions[:len(sessions)/2], sessions[len(sessions)/2:]
	t := Trend{Direction: unknown, PerMessage: unknown, Earlier: periodOf(sessions[0].Started, earlier), Later: periodOf(later[0].Started, later)}
	if whole.Sessions >= trendSessions && whole.Corrections >= trendCorrections {
		t.Direction = direction(earlier, later, func(history.Session) int { return 1 })
		t.PerMessage = direction(earlier, later, func(s history.Session) int { return s.Messages })
	}
	return t
}

func direction(earlier, later []history.Session, exposure func(history.Session) int) string {
	before, beforeVariance := rate(earlier, exposure)
	after, afterVariance := rate(later, exposure)
	switch margin := significant * math.Sqrt(beforeVariance+afterVariance); {
	case after < before-margin:
		return down
	case after > before+margin:
		return up
	}
	return flat
}

// rate takes each session as one observation, since corrections come in bunches.
func rate(sessions []history.Session, exposure func(history.Session) int) (estimate, variance float64) {
	corrections, total := 0, 0
	for _, s := range sessions {
		corrections, total = corrections+s.Corrections, total+exposure(s)
	}
	estimate = ratio(corrections, total)
	for _, s := range sessions {
		residual := (float64(s.Corrections) - estimate*float64(exposure(s))) / float64(total)
		variance += residual * residual
	}
	return estimate, variance * ratio(len(sessions), len(sessions)-1)
}
