package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
	"mull/internal/host/claude/scripted"
	"mull/internal/instructions/tune"
)

const uncorrected = "> Add a banner\n< Done.\n> Add a footer"

// relapses has, for each rule, its kind, its sessions before and out of how many, the same since, and whether it is not sticking.
func (p past) relapses(flags ...string) string {
	p.T.Helper()
	return p.Run(append([]string{"stats", "--json"}, flags...)...).Get("relapses.#.[kind,before.sessions.#,before.out_of,since.sessions.#,since.out_of,not_sticking]|@ugly").Raw
}

func TestStatsOfAnEmptyHome(t *testing.T) {
	p := newPast(t)
	p.says(0, "stats --badges out", "There are no sessions", "Once there is a lesson", "Wrote 9 badges")
	Contains(t, p.Read("shop/out/corrections.json"), "no data")
	Equal(t, "figures", p.Run("stats", "--json", "--all").Get("[sessions,corrections.periods,corrections.trend.direction,relapses]").Raw, `[0,[],"unknown",[]]`)
	p.says(2, "stats --days -1")
}

func TestATrendNeedsEnoughData(t *testing.T) {
	t.Parallel()
	// Each character is a session, oldest first: x has a correction, and X has three in thrice the messages.
	for sessions, want := range map[string]string{
		"xxxxxxxxxx.........":  "Too little for a trend",
		"xxxxxxxxx...........": "Too little for a trend",
		"xxxxxxxxxx..........": "Falling: 1.00 in the first 10 sessions, 0.00 in the last 10.",
		"..........xxxxxxxxxx": "Rising",
		"x.x.x.xx.xx.x..x.x..": "No clear trend: 0.60",
		"XXXXXXXXXXxxxxxxxxxx": "That may only be",
	} {
		t.Run(sessions, func(t *testing.T) {
			p := newPast(t)
			for i, kind := range sessions {
				p.Session(fmt.Sprint(i), time.Duration(30-i)*24*time.Hour, map[rune]string{'.': uncorrected, 'x': corrected, 'X': strings.Repeat(corrected+"< Fixed.\n", 3)}[kind])
			}
			p.says(0, "stats", "by week", want)
		})
	}
}

func TestStatsCoverTheDaysAndProjectsAskedFor(t *testing.T) {
	p := newTunable(t)
	p.Session("old", 200*24*time.Hour, "> Add a total\nedit src/cart.ts\n$ npm test\n< Done.")
	p.Must(scripted.Session{ID: scripted.IDFor("other"), Dir: p.Path("blog"), Start: time.Now().Add(-time.Hour)}.Write(p.Path(".claude"), corrected))
	p.Seed("Money is rounded twice")
	figures := func(flags ...string) string {
		return p.Run(append([]string{"stats", "--json"}, flags...)...).Get("[sessions,corrections.total,corrections.unit]").Raw
	}
	Equal(t, "all time", figures(), `[3,2,"month"]`)
	Equal(t, "a day", figures("--days", "1"), `[1,1,"day"]`)
	Equal(t, "every project", figures("--all", "--days", "7"), `[3,3,"day"]`)
	p.says(0, "stats --badges out", time.Now().AddDate(0, 0, -200).Format("Jan'06"), "1 with edits: 1 passed", "92% of it from the cache", "1 written, 0 expanded", "AGENTS.md: 4 lines")
	Equal(t, "a badge", gjson.Get(p.Read("shop/out/corrections.json"), "[schemaVersion,label,message]").Raw, `[1,"corrections per session","0.67"]`)
}

func TestATunedRuleRelapsesAndBecomesASeed(t *testing.T) {
	p := newTunable(t)
	p.Session("quiet", time.Hour, uncorrected)
	p.Model(proposes(addRule("- Keep amounts in whole cents.", floatsQuote)))
	p.Run("tune", "--yes")
	Equal(t, "when it is written", p.relapses(), `[["rule",2,3,0,0,false]]`)
	p.Session("other", -time.Minute, "> Add a page\n< Done.\n> No, use pnpm instead of npm")
	Equal(t, "after another correction", p.relapses(), `[["rule",2,3,0,1,false]]`)
	again := p.Session("again", -time.Minute, "> Add the tax\n< Done.\n> No, I said don't use floats for money")
	p.says(0, "stats", "whole cents. (not sticking)", "2 of 3       1 of 2", "said again in "+again.ID[:8], "I said don't use floats", "Suggested")
	Lacks(t, p.says(0, "stats"), "Suggested")
	Contains(t, p.Run("seed", "list").Get("#.[title,rationale]").Raw, "Not sticking: Keep amounts", "a trigger for it", again.ID[:8])

	term := OpenTerminal(t, p.Command(binary), 80, 24)
	term.Wait("Not sticking")
	term.Press(Tab+Tab+Tab, "Repeats per session", "not sticking", "said again in", "enter sessions")
	Lacks(t, term.Press(Enter, "relapsed", "Add the tax"), "Add a page", "Add rounding")

	p.Run("tune", "undo")
	Equal(t, "after undo", p.relapses(), "[]")
}

func TestARuleThatIsEditedThreeTimesIsNotSticking(t *testing.T) {
	p := newTunable(t)
	p.applyEdits(addRule("- Be brief."))
	p.applyEdits(tune.Edit{Type: "strengthen", OldText: "- Be brief.", NewText: "- Be very brief."})
	Equal(t, "after two", p.relapses(), `[["rule",0,2,0,0,false]]`)
	p.applyEdits(tune.Edit{Type: "strengthen", OldText: "very brief", NewText: "done in three lines"})
	p.says(0, "stats", "Be done in three lines. (not sticking)", "edited 3 times")
	Contains(t, p.Run("seed", "list").Raw, "Not sticking: Be done in three lines", "in 3 edits")
	p.applyEdits(tune.Edit{Type: "remove", OldText: "Be done in three lines."})
	Equal(t, "once it is removed", p.relapses(), "[]")
}

func TestLessonsRelapseByCorrectionAndByError(t *testing.T) {
	p := newTunable(t)
	const failing = "> Build it\n$ go build ./...\n! go: updates to go.mod needed\n$ go mod tidy\n$ go build ./...\n< Done."
	for _, name := range []string{"c", "d", "e"} {
		p.Session(name, time.Hour, failing)
	}
	p.Run("lesson", "ingest", "--no-model")
	p.Run("lesson", "add", "Don't use floats for money")
	Equal(t, "before", p.relapses(), `[["lesson",3,5,0,0,false],["lesson",2,5,0,0,false]]`)
	p.Session("f", -time.Minute, corrected)
	Equal(t, "a correction", p.relapses("--all"), `[["lesson",2,5,1,1,true],["lesson",3,5,0,1,false]]`)
	p.Session("g", -time.Minute, failing)
	Equal(t, "an error", p.relapses(), `[["lesson",3,5,1,2,true],["lesson",2,5,1,2,true]]`)
}

func TestStatsLeadWithWhatWasSaidAgain(t *testing.T) {
	p := newPast(t)
	for i, task := range []string{"Add a banner", "Round the tax", "Rename the cart"} {
		p.Session(task, time.Duration(5-i)*time.Hour, "> "+task+"\n< Shall I start?\n> Yes, in a feature branch")
	}
	out := p.says(0, "stats", "2 in 3 sessions", "2 times In a feature branch")
	Equal(t, "the first line", strings.HasPrefix(out, "Repeats per session"), true)

	p.Run("lesson", "add", "--section", "conventions", "Work in a feature branch")
	p.Run("lesson", "add", "--section", "conventions", "Answer in French", "The banner, the tax and the cart are for France.")
	p.says(0, "stats", "Answer in French")
	p.Session("later", -time.Minute, "> Move the footer. Use a feature branch.\n< Done.\n> No, the tax banner for France")
	report := p.Run("stats", "--json")
	Equal(t, "repeats", report.Get("[repeats.total,repeats.per_session]").Raw, "[3,0.75]")
	Equal(t, "rules", p.relapses(), `[["lesson",3,3,1,1,true],["lesson",0,3,0,1,false]]`)
	Equal(t, "the quote", report.Get("relapses.0.since.quotes.#.[kind,quote]|@ugly").Raw, `[["said","Use a feature branch."]]`)
}

func TestAModelsReadingSaysWhichMessagesSayARule(t *testing.T) {
	p := newPast(t)
	p.Session("a", 3*time.Hour, "> Leave the trunk alone")
	p.Run("lesson", "add", "--section", "conventions", "Work in a feature branch")
	p.Session("b", -time.Minute, "> Not on the trunk, please")
	p.Session("c", -2*time.Minute, "> Delete that feature branch")
	since := func() string { return p.Run("stats", "--json").Get("relapses.0.since.quotes.#.quote|@ugly").Raw }
	Equal(t, "by words", since(), `["Delete that feature branch"]`)

	p.Model(Answer(`{"repeats": [{"text": "Always work in a feature branch", "kind": "rule", "messages": [1, 2]}]}`))
	p.says(0, "lesson ingest --repeats")
	Equal(t, "as the model read them", since(), `["Not on the trunk, please"]`)

	p.Session("d", -3*time.Minute, "> Use a feature branch")
	Equal(t, "with one that it has not read", since(), `["Use a feature branch","Not on the trunk, please"]`)
	p.says(0, "stats", "2 in 4 sessions", "The model has not read 1 session")
}

func TestWhatIsSaidWhileALessonWaitsIsNoRelapse(t *testing.T) {
	p := newPast(t)
	p.Write("shop/.mull/lessons/conventions/floats.md", "---\nstatus: temporary\norigin: model\ncreated: 2020-01-02\n---\n# Don't use floats for money\n")
	p.Session("while it waits", time.Hour, corrected)
	p.Run("lesson", "promote", "floats")
	Equal(t, "once it is accepted", p.relapses(), `[["lesson",1,1,0,0,false]]`)
}
