package stats

import (
	"math"
	"slices"
	"time"

	"mull/internal/history"
)

// Corrections are counted by mull's own detector. It misses some, so the rates can be compared, but are too low.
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

// The directions.
const (
	down    = "down"
	up      = "up"
	flat    = "flat"
	unknown = "unknown"
)

// What it takes to call a direction.
const (
	trendSessions    = 20
	trendCorrections = 10
	// significant is the number of standard errors that chance passes about one time in twenty.
	significant = 2
)

func periodOf(start time.Time, sessions []history.Session) Period {
	p := Period{Start: start.Local().Format(time.DateOnly), Sessions: len(sessions)}
	for _, s := range sessions {
		p.Messages += s.Messages
		p.Corrections += s.Corrections
	}
	p.PerSession = ratio(p.Corrections, p.Sessions)
	p.PerMessage = ratio(p.Corrections, p.Messages)
	return p
}

func correctionsIn(sessions []history.Session) Corrections {
	if len(sessions) == 0 {
		return Corrections{Unit: byDay, Periods: []Period{}, Trend: Trend{Direction: unknown, PerMessage: unknown}}
	}
	slices.SortStableFunc(sessions, func(a, b history.Session) int { return a.Started.Compare(b.Started) })
	whole := periodOf(time.Time{}, sessions)
	unit := unitFor(sessions[0].Started, sessions[len(sessions)-1].Started)
	return Corrections{
		Total:      whole.Corrections,
		PerSession: whole.PerSession,
		Unit:       unit,
		Periods:    periodsOf(sessions, unit),
		Trend:      trendOf(sessions, whole),
	}
}

// The units of a chart.
const (
	byDay   = "day"
	byWeek  = "week"
	byMonth = "month"
	byYear  = "year"
)

// unitFor takes the smallest unit that gives a chart of a few rows.
func unitFor(first, last time.Time) string {
	const mostDays, mostRows = 8, 14
	switch {
	case periodStart(first, byDay, mostDays).After(last):
		return byDay
	case periodStart(first, byWeek, mostRows).After(last):
		return byWeek
	case periodStart(first, byMonth, mostRows).After(last):
		return byMonth
	}
	return byYear
}

// periodStart returns the local midnight that begins the nth period after the one that first is in.
func periodStart(first time.Time, unit string, n int) time.Time {
	first = first.Local()
	year, month, day := first.Date()
	switch unit {
	case byDay:
		return time.Date(year, month, day+n, 0, 0, 0, 0, time.Local)
	case byWeek:
		sinceMonday := (int(first.Weekday()) + 6) % 7
		return time.Date(year, month, day-sinceMonday+7*n, 0, 0, 0, 0, time.Local)
	case byMonth:
		return time.Date(year, month+time.Month(n), 1, 0, 0, 0, 0, time.Local)
	}
	return time.Date(year+n, time.January, 1, 0, 0, 0, 0, time.Local)
}

// periodsOf divides sessions that are in order.
func periodsOf(sessions []history.Session, unit string) []Period {
	first := sessions[0].Started
	compareStart := func(s history.Session, moment time.Time) int { return s.Started.Compare(moment) }
	var periods []Period
	for n := 0; len(sessions) > 0; n++ {
		count, _ := slices.BinarySearchFunc(sessions, periodStart(first, unit, n+1), compareStart)
		// Empty years are left out, since one wrong date could add any number of them.
		if count > 0 || unit != byYear {
			periods = append(periods, periodOf(periodStart(first, unit, n), sessions[:count]))
		}
		sessions = sessions[count:]
	}
	return periods
}

func trendOf(sessions []history.Session, whole Period) Trend {
	earlier, later := sessions[:len(sessions)/2], sessions[len(sessions)/2:]
	t := Trend{
		Direction:  unknown,
		PerMessage: unknown,
		Earlier:    periodOf(sessions[0].Started, earlier),
		Later:      periodOf(later[0].Started, later),
	}
	if whole.Sessions >= trendSessions && whole.Corrections >= trendCorrections {
		t.Direction = direction(earlier, later, perSession)
		t.PerMessage = direction(earlier, later, perMessage)
	}
	return t
}

// An exposure says how many chances of a correction a session had.
type exposure func(history.Session) int

func perSession(history.Session) int   { return 1 }
func perMessage(s history.Session) int { return s.Messages }

func direction(earlier, later []history.Session, chances exposure) string {
	before, beforeVariance := rate(earlier, chances)
	after, afterVariance := rate(later, chances)
	margin := significant * math.Sqrt(beforeVariance+afterVariance)
	switch {
	case after < before-margin:
		return down
	case after > before+margin:
		return up
	}
	return flat
}

// rate takes each session as one observation, since corrections come in bunches.
func rate(sessions []history.Session, chances exposure) (estimate, variance float64) {
	var corrections, total int
	for _, s := range sessions {
		corrections += s.Corrections
		total += chances(s)
	}
	estimate = ratio(corrections, total)
	for _, s := range sessions {
		residual := (float64(s.Corrections) - estimate*float64(chances(s))) / float64(total)
		variance += residual * residual
	}
	return estimate, variance * ratio(len(sessions), len(sessions)-1)
}
