package stats

import "mull/internal/history"

// Corrections are counted by mull's own detector. It misses some, so the rates can be compared, but are too low.
type Corrections struct {
	Total      int     `json:"total"`
	PerSession float64 `json:"per_session"`
	// Unit is "day", "week", "month" or "year".
	Unit    string                  `json:"unit"`
	Periods []CorrectionPeriod      `json:"periods"`
	Trend   Trend[CorrectionPeriod] `json:"trend"`
}

// CorrectionPeriod is a Period with its count of corrections.
type CorrectionPeriod struct {
	Period
	Corrections int `json:"corrections"`
}

func correctionsIn(sessions []history.Session) Corrections {
	counted := seriesOf(sessions, func(s history.Session) int { return s.Corrections })
	named := func(p Period) CorrectionPeriod { return CorrectionPeriod{Period: p, Corrections: p.count} }
	whole := counted.whole()
	return Corrections{
		Total:      whole.count,
		PerSession: whole.PerSession,
		Unit:       counted.unit(),
		Periods:    converted(counted.periods(), named),
		Trend:      convertedTrend(counted.trend(), named),
	}
}
