package stats

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"mull/internal/app/relapse"
	. "mull/internal/dev/testkit"
	"mull/internal/history"
	"mull/internal/history/repeat"
	"mull/internal/project"
	"mull/internal/recall/journal"
)

var wednesday = time.Date(2025, time.March, 12, 12, 0, 0, 0, time.Local)

// daily makes a session a day from a pattern. A dot has no correction, x has one, and X has three in thrice the messages.
func daily(pattern string) []history.Session {
	kinds := map[rune]history.Session{'.': {Messages: 2}, 'x': {Messages: 2, Corrections: 1}, 'X': {Messages: 6, Corrections: 3}}
	var sessions []history.Session
	for day, kind := range pattern {
		session := kinds[kind]
		session.Started = wednesday.AddDate(0, 0, day)
		sessions = append(sessions, session)
	}
	return sessions
}

func TestTrends(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ pattern, perSession, perMessage, words, color string }{
		{"", unknown, unknown, "Too little for a trend", missing},
		{"x", unknown, unknown, "Too little for a trend", neutral},
		{"xxxxxxxxxx.........", unknown, unknown, "needs 20 sessions", neutral},
		{"xxxxxxxxx...........", unknown, unknown, "and 10 corrections", neutral},
		{"xxxxxxxxxx..........", down, down, "Falling: 1.00 in the first 10 sessions, 0.00 in the last 10.", good},
		{"..........xxxxxxxxxx", up, up, "Rising: 0.00", bad},
		{"x.x.x.xx.xx.x..x.x..", flat, flat, "No clear trend: 0.60", neutral},
		{"XXXXXXXXXXxxxxxxxxxx", down, flat, "as a share of messages, 50% to 50% is no clear change", good},
	} {
		var r Report
		r.countSessions(daily(c.pattern))
		trend := r.Corrections.Trend
		Equal(t, c.pattern+" per session", trend.Direction, c.perSession)
		Equal(t, c.pattern+" per message", trend.PerMessage, c.perMessage)
		Equal(t, c.pattern+" badge", r.badges()["corrections"].Color, c.color)
		Contains(t, describeTrend(convertedTrend(trend, func(p CorrectionPeriod) Period { return p.Period }), "corrections"), c.words)
	}
}

func TestWhichRepeatsCount(t *testing.T) {
	t.Parallel()
	sessions := daily(strings.Repeat(".", 24))
	for i := range sessions {
		sessions[i].ID = fmt.Sprint(i)
	}
	saidIn := func(line int, days ...int) (r repeat.Repeat) {
		for _, day := range days {
			r.Add(repeat.Message{Session: sessions[day].ID, Line: line, Time: sessions[day].Started})
		}
		return r
	}

	said := newSayings()
	said.addRepeat(saidIn(1, 0, 1, 2))
	said.addRepeat(saidIn(1, 1, 2, 3))
	said.addRepeat(saidIn(2, 5))
	Equal(t, "a message counts once, and a first saying never", said.in(sessions).Total, 3)
	Equal(t, "in later sessions only", fmt.Sprint(said.in(sessions[3:]).Total, len(said.in(sessions[3:]).Commonest)), "1 1")

	steady := newSayings()
	for day := range 12 {
		steady.addRepeat(saidIn(1, day, day+12))
	}
	Equal(t, "first sayings make no rise", steady.in(sessions).Trend.Direction, flat)

	halfRead := newSayings()
	halfRead.addRepeat(saidIn(1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11))
	Equal(t, "a fall", halfRead.in(sessions).Trend.Direction, down)
	for _, session := range sessions[12:] {
		halfRead.unread[session.ID] = true
	}
	Equal(t, "what the model has not read makes no fall", halfRead.in(sessions).Trend.Direction, unknown)
}

func TestPeriods(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		// lastDay is how many days after the first session the second one starts.
		lastDay           int
		unit, first, last string
		rows              int
	}{
		{0, "day", "2025-03-12", "2025-03-12", 1},
		{7, "day", "2025-03-12", "2025-03-19", 8},
		{8, "week", "2025-03-10", "2025-03-17", 2},
		{95, "week", "2025-03-10", "2025-06-09", 14},
		{96, "month", "2025-03-01", "2025-06-01", 4},
		{414, "month", "2025-03-01", "2026-04-01", 14},
		{415, "year", "2025-01-01", "2026-01-01", 2},
		{36_500, "year", "2025-01-01", "2125-01-01", 2},
	} {
		got := correctionsIn([]history.Session{{Started: wednesday.AddDate(0, 0, c.lastDay)}, {Started: wednesday}})
		rows := len(got.Periods)
		Equal(t, fmt.Sprint(c.lastDay, " days"),
			fmt.Sprintln(got.Unit, got.Periods[0].Start, got.Periods[rows-1].Start, rows), fmt.Sprintln(c.unit, c.first, c.last, c.rows))
	}
}

func TestWhatRecallDid(t *testing.T) {
	t.Parallel()
	// A task made so many calls, and has these entries in the journal.
	type task struct {
		calls   int
		entries []journal.Entry
	}
	each := func(entry journal.Entry, calls ...int) (tasks []task) {
		for _, n := range calls {
			tasks = append(tasks, task{n, []journal.Entry{entry}})
		}
		return tasks
	}
	var (
		spoke    = journal.Entry{Kind: journal.Prompt, Tokens: 50}
		silent   = journal.Entry{Kind: journal.Prompt}
		given    = journal.Entry{Kind: journal.Prompt, Tokens: 50, Drawn: true}
		withheld = journal.Entry{Kind: journal.Prompt, Drawn: true, Withheld: true}
		fix      = journal.Entry{Kind: journal.Fix, Tokens: 20}
		loop     = journal.Entry{Kind: journal.Loop, Tokens: 20}
	)
	for name, c := range map[string]struct {
		tasks    []task
		lastLine string
	}{
		"a task that no hook saw": {[]task{{calls: 3}}, ""},
		"a fix is help":           {[]task{{3, []journal.Entry{silent, fix}}}, "helped (spoke on) 1 of 1 task; 1 known fix, 0 loop alerts, 0 budget alerts"},
		"an alert is not":         {[]task{{3, []journal.Entry{silent, loop}}}, "helped (spoke on) 0 of 1 task; 0 known fixes, 1 loop alert, 0 budget alerts"},
		"tasks as they came": {
			append(each(spoke, 4, 6), each(silent, 9)...),
			"5.0 tool calls a task with it on the prompt (2 tasks), 9.0 without (1); observational: the tasks differ",
		},
		"too few were withheld": {
			append(each(given, 1, 2, 3, 4, 5), each(withheld, 1, 2, 3, 4)...),
			"holdout: 5 given and 4 withheld; a comparison needs 5 of each",
		},
		// The standard error is 1, and the table's t for four degrees of freedom is 2.776.
		"a holdout": {
			append(each(given, 1, 2, 3, 4, 5), each(withheld, 11, 12, 13, 14, 15)...),
			"holdout: -10.0 tool calls a task with it (95% interval -12.8 to -7.2; 5 given, 5 withheld)",
		},
	} {
		var entries []journal.Entry
		var tasks []history.Task
		for i, task := range c.tasks {
			start := wednesday.Add(time.Duration(i) * time.Hour)
			tasks = append(tasks, history.Task{Session: "s", Started: start, Calls: task.calls})
			for _, entry := range task.entries {
				entry.Session = project.Hash("s")
				entry.Time = start.Add(time.Second)
				entries = append(entries, entry)
			}
		}
		lines := append([]string{""}, recallOf(entries, tasks).Lines()...)
		Equal(t, name, lines[len(lines)-1], c.lastLine)
	}
}

func plainSheet(width int) Sheet {
	return Sheet{Width: width, Bold: plain, Dim: plain, Accent: plain, Warn: plain, Shorten: strings.TrimSpace}
}

func TestRelapseRows(t *testing.T) {
	t.Parallel()
	once := relapse.Period{Count: 2, Sessions: []string{"a"}, OutOf: 3}
	for want, rule := range map[string]relapse.Rule{
		" Use cents                               1 of 3            -": {Text: "Use cents", Before: once},
		" AGENTS.md: Use cents                    1 of 3       0 of 4": {Kind: relapse.TunedKind, ID: "AGENTS.md", Text: "Use cents", Before: once, Since: relapse.Period{OutOf: 4}},
		" Do not cache                         2 reverts            -": {Text: "Do not cache", Before: relapse.Period{Count: 2}},
		" Keep amounts in wh… (not sticking)           -       1 of 3": {Text: "Keep amounts in whole cents", Since: once, NotSticking: true},
	} {
		Equal(t, "row", plainSheet(60).RelapseRow(rule, " "), want)
	}
}

func TestNoLineIsWiderThanTheSheet(t *testing.T) {
	t.Parallel()
	rule := relapse.Rule{Text: strings.Repeat("日本円 🌱 ", 20), NotSticking: true}
	rule.Since.Quotes = []relapse.Quote{{Message: repeat.Message{Session: "s", Quote: rule.Text}}}
	r := Report{Relapses: []relapse.Rule{rule}, Files: []File{{Path: strings.Repeat("long/", 30)}}}
	r.countSessions(daily("XXXXXXXXXXxxxxxxxxxx"))
	r.Repeats = Repeats{Total: 1, Unit: byDay, Periods: []RepeatPeriod{{}}, Commonest: []Repeated{{Text: rule.Text}}, Unread: 1}
	for width := 1; width <= 120; width++ {
		sheet := plainSheet(width)
		for _, lines := range [][]string{sheet.RepeatsChart(r), sheet.RelapseDetails(rule), sheet.RelapseHeading(r), {sheet.RelapseRow(rule, " ")}, sheet.Rest(r)} {
			for _, line := range lines {
				if ansi.StringWidth(line) > width {
					t.Errorf("%q is wider than %d", line, width)
				}
			}
		}
	}
}
