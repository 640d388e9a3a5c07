package stats

import (
	"cmp"
	"slices"

	"mull/internal/app/relapse"
	"mull/internal/app/repeats"
	"mull/internal/history"
	"mull/internal/history/repeat"
)

// Repeats is how often the user repeated themselves. It counts the messages that say a repeat
// which an earlier session had, or a rule that had been kept by then. Each message counts once.
type Repeats struct {
	Total      int     `json:"total"`
	PerSession float64 `json:"per_session"`
	// Unit is "day", "week", "month" or "year".
	Unit    string              `json:"unit"`
	Periods []RepeatPeriod      `json:"periods"`
	Trend   Trend[RepeatPeriod] `json:"trend"`
	// Commonest are the few that were said again most often.
	Commonest []Repeated `json:"commonest"`
	// Unread counts the sessions that a model has yet to read, if it has read others. The trend leaves them out.
	Unread int `json:"unread_sessions"`
}

// RepeatPeriod is a Period with its count of repeats.
type RepeatPeriod struct {
	Period
	Repeats int `json:"repeats"`
}

// Repeated is a repeat, with the number of times that it was said again.
type Repeated struct {
	Text  string `json:"text"`
	Times int    `json:"times"`
}

// sayings gathers what the user has repeated, in one project or several.
type sayings struct {
	// isAgain has every message that says a repeat, and is false for one in the first session that did.
	isAgain map[repeat.Place]bool
	// again has the later messages of each repeat.
	again  []repeat.Repeat
	unread map[string]bool
}

func newSayings() *sayings {
	return &sayings{isAgain: map[repeat.Place]bool{}, unread: map[string]bool{}}
}

func (s *sayings) add(said repeats.Record, rules []relapse.Rule) {
	for _, item := range said.Established() {
		s.addRepeat(item.Repeat)
	}
	for _, rule := range rules {
		for _, q := range rule.Since.Quotes {
			if q.Kind == relapse.Said {
				s.isAgain[q.Place()] = true
			}
		}
	}
	for _, m := range said.Unread() {
		s.unread[m.Session] = true
	}
}

func (s *sayings) addRepeat(r repeat.Repeat) {
	if r.Sessions < 2 {
		return
	}
	firstSession := r.Messages[len(r.Messages)-1].Session
	again := repeat.Repeat{Text: r.Text}
	for _, m := range r.Messages {
		isLater := m.Session != firstSession
		s.isAgain[m.Place()] = s.isAgain[m.Place()] || isLater
		if isLater {
			again.Messages = append(again.Messages, m)
		}
	}
	s.again = append(s.again, again)
}

// in counts those of some sessions.
func (s *sayings) in(sessions []history.Session) Repeats {
	again, all := map[string]int{}, map[string]int{}
	for place, isAgain := range s.isAgain {
		all[place.Session]++
		if isAgain {
			again[place.Session]++
		}
	}
	read := slices.DeleteFunc(slices.Clone(sessions), func(session history.Session) bool { return s.unread[session.ID] })
	counted := seriesOf(sessions, func(session history.Session) int { return again[session.ID] })
	trend := seriesOf(read, func(session history.Session) int { return again[session.ID] }).trend()

	// What is said for the first time does not count, and so the earlier half always has too few.
	withFirsts := seriesOf(read, func(session history.Session) int { return all[session.ID] }).trend()
	if trend.Direction == up && withFirsts.Direction != up {
		trend.Direction = flat
	}
	if trend.PerMessage == up && withFirsts.PerMessage != up {
		trend.PerMessage = flat
	}

	named := func(p Period) RepeatPeriod { return RepeatPeriod{Period: p, Repeats: p.count} }
	whole := counted.whole()
	return Repeats{
		Total:      whole.count,
		PerSession: whole.PerSession,
		Unit:       counted.unit(),
		Periods:    converted(counted.periods(), named),
		Trend:      convertedTrend(trend, named),
		Commonest:  s.commonestIn(sessions),
		Unread:     len(sessions) - len(read),
	}
}

func (s *sayings) commonestIn(sessions []history.Session) []Repeated {
	const most = 3
	isCovered := map[string]bool{}
	for _, session := range sessions {
		isCovered[session.ID] = true
	}
	commonest := []Repeated{}
	for _, r := range s.again {
		covered := slices.DeleteFunc(slices.Clone(r.Messages), func(m repeat.Message) bool { return !isCovered[m.Session] })
		if len(covered) > 0 {
			commonest = append(commonest, Repeated{Text: r.Text, Times: len(covered)})
		}
	}
	slices.SortStableFunc(commonest, func(a, b Repeated) int { return cmp.Compare(b.Times, a.Times) })
	return commonest[:min(len(commonest), most)]
}
