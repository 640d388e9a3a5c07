package main

import (
	"fmt"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
)

const (
	f2 = "\x1bOQ"
	f3 = "\x1bOR"
)

// inOtherWords has three sessions that ask for tests, with too few words in common to be found without a model.
func inOtherWords(t *testing.T) past {
	p := newPast(t)
	for i, words := range []string{"Cover that with a test", "Where is the spec for it?", "You forgot to check it automatically"} {
		p.Session(words, time.Duration(3-i)*time.Hour, "> yes\n< Done.\n> "+words)
	}
	return p
}

var findsTests = Answer(`{"repeats": [{"text": "Write a test for every change.", "kind": "rule", "messages": [1, 2, 3]}]}`)

func TestAModelsRepeatsAreChecked(t *testing.T) {
	p := inOtherWords(t)
	p.Write("shop/CLAUDE.md", "# Shop\n\nEvery change **needs a test**.\n")
	p.Run("lesson", "add", "Mock the clock")
	model := p.Model(Answer(`{"repeats": [
		{"text": "Write a test for every change.", "kind": "rule", "messages": [1, 2, 3, 77], "written_in": "CLAUDE.md", "written_as": "needs a test"},
		{"text": "Keep specs short.", "kind": "rule", "messages": [1, 2], "written_in": "CLAUDE.md", "written_as": "short specs"},
		{"text": "Upload the keys.", "kind": "rule", "messages": [0, 4]}]}`))
	report := p.Run("lesson", "ingest", "--repeats", "--json").Get("repeats")
	Contains(t, report.Get("refused").Raw, "Upload the keys", "cites no message")
	Equal(t, "repeats", p.repeats("#.[text,sessions,written_in]"), `[["Write a test for every change.",3,"CLAUDE.md"],["Keep specs short.",2]]`)
	Contains(t, p.Run("seed", "list").Get("0.rationale").Str, "`CLAUDE.md` already", "Where is the spec")
	Lacks(t, p.briefed("startup"), "Write a test")

	Equal(t, "calls", len(model.Calls()), 1)
	call := model.Calls()[0]
	Equal(t, "the model and its cap", call.Flag("--model")+" "+call.Flag("--max-budget-usd"), "sonnet 0.5000")
	Contains(t, call.Input, "[1] Cover that with a test", "[3] You forgot", "needs a test", "Mock the clock")
	Lacks(t, call.Input, "] yes", "Done.")
}

func TestALaterReadingSendsOnlyWhatIsNewAndMayReverseARule(t *testing.T) {
	p := inOtherWords(t)
	model := p.Model(findsTests, Answer(`{"repeats": [{"text": "", "kind": "rule", "known": 1, "messages": [], "reversed_by": 1}]}`))
	p.Run("lesson", "ingest", "--repeats")
	p.Run("lesson", "ingest", "--repeats")
	Equal(t, "calls with nothing new", len(model.Calls()), 1)

	p.Session("later", time.Minute, "> This is a prototype, so leave tests out")
	p.Run("lesson", "ingest", "--repeats")
	Contains(t, model.Calls()[1].Input, "K1. Write a test", "[1] This is a prototype")
	Lacks(t, model.Calls()[1].Input, "Cover that")
	Equal(t, "the reversal", p.repeats("0.reversed_by.quote"), "This is a prototype, so leave tests out")
	Equal(t, "seeds", p.seedTitles(), "[]")
}

func TestAFailedReadingIsMadeAgainAndForgettingTakesItsFindings(t *testing.T) {
	p := inOtherWords(t)
	p.Model(APIError, Answer(`{}`), findsTests)
	for _, complaint := range []string{"529", "malformed"} {
		out, code := p.attempt("lesson", "ingest", "--repeats")
		Equal(t, "the exit code", code, 1)
		Contains(t, out, complaint)
	}
	Equal(t, "read", p.Run("lesson", "ingest", "--repeats", "--json").Get("repeats.read").Int(), 3)
	p.Run("history", "forget", "--project=.", "--yes")
	p.keepsNo("Write a test", "Where is the spec")
}

func TestTheBrowserOffersAReadingUntilItIsRunOrDeclined(t *testing.T) {
	t.Parallel()
	for key, calls := range map[string]int{f2: 1, f3: 0} {
		t.Run(fmt.Sprint(calls, " calls"), func(t *testing.T) {
			p := inOtherWords(t)
			model := p.Model(findsTests)
			p.Run("history", "index")
			term := openBrowser(p.Home, "")
			term.Wait("Have sonnet find what you keep repeating in 3 messages, for about $0.0")
			term.Send(key)
			term.WaitGone("Have sonnet")
			if calls > 0 {
				term.Wait("Write a test for every change")
			}
			Equal(t, "calls", len(model.Calls()), calls)
			out, _ := p.attempt("setup", "--yes")
			Lacks(t, out, "read your")
		})
	}
}

func TestSetupReadsOnlyAtAPersonsKey(t *testing.T) {
	p := inOtherWords(t)
	model := p.Model(findsTests)
	out := OpenTerminal(t, p.Command(binary, "setup", "--yes"), 140, 80).Exit(0)
	Contains(t, out, "mull can have sonnet read your 3 messages", "for about $")
	Equal(t, "repeats after --yes", p.repeats("#"), "0")

	term := OpenTerminal(t, p.Command(binary, "setup"), 140, 80)
	term.Wait("Do that now, in the background?")
	term.Send("y\r")
	term.Exit(0)
	Eventually(t, p.seedTitles, func() bool { return p.seedTitles() != "[]" })
	Equal(t, "calls", len(model.Calls()), 1)
}
