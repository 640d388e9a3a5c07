package stats

import (
	"math"
	"slices"
	"time"

	"mull/internal/history"
)

// Period is the sessions that started in it.
type Period struct {
	Start      string  `json:"start"`
	Sessions   int     `json:"sessions"`
	Messages   int     `json:"messages"`
	PerSession float64 `json:"per_session"`
	PerMessage float64 `json:"per_message"`
	count      int
}

// Trend compares the later half of the sessions with the earlier.
type Trend[P any] struct {
	// Direction is "down", "up", "flat" if the difference may be chance, or "unknown" with too little data.
	Direction string `json:"direction"`
	// PerMessage is the same for the count per message, which does not follow the sessions' length.
	PerMessage string `json:"per_message"`
	Earlier    P      `json:"earlier"`
	Later      P      `json:"later"`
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
	trendSessions = 20
	trendCount    = 10
	// significant is the number of standard errors that chance passes about one time in twenty.
	significant = 2
)

// converted returns periods as another type, since JSON names a count for what it counts.
func converted[A, B any](periods []A, convert func(A) B) []B {
	out := make([]B, len(periods))
	for i, p := range periods {
		out[i] = convert(p)
	}
	return out
}

func convertedTrend[A, B any](t Trend[A], convert func(A) B) Trend[B] {
	return Trend[B]{Direction: t.Direction, PerMessage: t.PerMessage, Earlier: convert(t.Earlier), Later: convert(t.Later)}
}

// observation is a session, with how often something happened in it.
type observation struct {
	started         time.Time
	messages, count int
}

// series is oldest first.
type series []observation

func seriesOf(sessions []history.Session, count func(history.Session) int) (s series) {
	for _, session := range sessions {
		s = append(s, observation{started: session.Started, messages: session.Messages, count: count(session)})
	}
	slices.SortStableFunc(s, func(a, b observation) int { return a.started.Compare(b.started) })
	return s
}

func (s series) from(start time.Time) Period {
	p := Period{Start: start.Local().Format(time.DateOnly), Sessions: len(s)}
	for _, o := range s {
		p.Messages += o.messages
		p.count += o.count
	}
	p.PerSession = ratio(p.count, p.Sessions)
	p.PerMessage = ratio(p.count, p.Messages)
	return p
}

func (s series) whole() Period { return s.from(time.Time{}) }

// The units of a chart.
const (
	byDay   = "day"
	byWeek  = "week"
	byMonth = "month"
	byYear  = "year"
)

// unit is the smallest that gives a chart of a few rows.
func (s series) unit() string {
	const mostDays, mostRows = 8, 14
	if len(s) == 0 {
		return byDay
	}
	first, last := s[0].started, s[len(s)-1].started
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

func (s series) periods() (periods []Period) {
	unit := s.unit()
	compareStart := func(o observation, moment time.Time) int { return o.started.Compare(moment) }
	for n, rest := 0, s; len(rest) > 0; n++ {
		count, _ := slices.BinarySearchFunc(rest, periodStart(s[0].started, unit, n+1), compareStart)
		// Empty years are left out, since one wrong date could add any number of them.
		if count > 0 || unit != byYear {
			periods = append(periods, rest[:count].from(periodStart(s[0].started, unit, n)))
		}
		rest = rest[count:]
	}
	return periods
}

func (s series) trend() Trend[Period] {
	t := Trend[Period]{Direction: unknown, PerMessage: unknown}
	if len(s) == 0 {
		return t
	}
	earlier, later := s[:len(s)/2], s[len(s)/2:]
	t.Earlier = earlier.from(s[0].started)
	t.Later = later.from(later[0].started)
	if len(s) >= trendSessions && s.whole().count >= trendCount {
		t.Direction = direction(earlier, later, perSession)
		t.PerMessage = direction(earlier, later, perMessage)
	}
	return t
}

// An exposure says how many chances a session had.
type exposure func(observation) int

func perSession(observation) int   { return 1 }
func perMessage(o observation) int { return o.messages }

func direction(earlier, later series, chances exposure) string {
	before, beforeVariance := earlier.rate(chances)
	after, afterVariance := later.rate(chances)
	margin := significant * math.Sqrt(beforeVariance+afterVariance)
	switch {
	case after < before-margin:
		return down
	case after > before+margin:
		return up
	}
	return flat
}

// rate takes each session as one observation, since what is counted comes in bunches.
func (s series) rate(chances exposure) (estimate, variance float64) {
	var count, total int
	for _, o := range s {
		count += o.count
		total += chances(o)
	}
	estimate = ratio(count, total)
	for _, o := range s {
		residual := (float64(o.count) - estimate*float64(chances(o))) / float64(total)
		variance += residual * residual
	}
	return estimate, variance * ratio(len(s), len(s)-1)
}
