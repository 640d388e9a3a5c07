package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
)

func (p past) suggested() int64 {
	p.T.Helper()
	return p.Run("history", "index", "--json").Get("suggested").Int()
}

func TestOnlyWhatRecursIsSuggested(t *testing.T) {
	p := newPast(t)
	const script = "> Totals, please\n< Done.\n> Looks good, now update the changelog"
	for i := range 49 {
		p.Session(fmt.Sprint(i), time.Hour, "> Yes, go ahead\n< Done.\n> commit and push")
	}
	first := p.Session("a", time.Hour, script)
	p.fork(p.fork(first, "fork", "> Add a footer"), "another fork", "> Add a header")
	Equal(t, "from one session and its forks", p.suggested(), 0)
	p.Session("b", time.Hour, script)
	Equal(t, "from two", p.suggested(), 0)
	p.Session("c", time.Hour, script)
	Equal(t, "from three", p.suggested(), 1)
	Contains(t, p.Run("seed", "list").Get("0.rationale").Str, "in 3 sessions", "now update the changelog", first.ID[:8])
}

func TestThreeSuggestionsWaitAndNoneReturns(t *testing.T) {
	p := newPast(t)
	script := "> Totals, please\n"
	for _, correction := range []string{"don't use floats for money", "use pnpm instead of npm", "never edit generated files", "don't push to main"} {
		script += "< Done.\n> No, " + correction + "\n"
	}
	for _, name := range []string{"a", "b", "c"} {
		p.Session(name, time.Hour, script)
	}
	Equal(t, "at first", p.suggested(), 3)
	Equal(t, "while they wait", p.suggested(), 0)
	ids := p.Run("seed", "list").Get("#.id").Array()
	p.Run("seed", "archive", ids[0].Str)
	p.Run("seed", "delete", ids[1].Str)
	Equal(t, "with two places free", p.suggested(), 1)

	p.Must(os.RemoveAll(p.Path(stateDir + "/history")))
	p.Must(os.RemoveAll(p.Path(stateDir + "/kept/trash")))
	p.Session("d", time.Minute, script)
	Equal(t, "after a rebuild", p.suggested(), 0)
}

func TestSetupOffersToIndex(t *testing.T) {
	p := newPast(t)
	for _, name := range []string{"a", "b", "c"} {
		p.Session(name, time.Hour, oneRepeat)
	}
	term := OpenTerminal(t, p.Command(binary, "setup"), 120, 60)
	term.Wait("Make these changes?")
	term.Press("y\r", "3 sessions", "~/shop", "Index them now?")
	term.Send("n\r")
	term.Exit(0)
	Equal(t, "index after a no", p.Read(indexFile), "")

	out, err := p.Command(binary, "setup", "--yes").Output()
	p.Must(err)
	Contains(t, string(out), "Indexed 3 sessions", "Suggested 1 seed")
}

func TestOneErrorMakesOneSuggestionAndTheBestIsOnTop(t *testing.T) {
	p := newPast(t)
	const stale, absent = "$ go test ./...\n! go: updates to go.mod needed\n$ go mod tidy\n$ go test ./...\n| ok  \tshop\t0.1s\n", "$ gh pr view\n! bash: gh: command not found\n"
	for i := range 4 {
		p.Session(fmt.Sprint(i), time.Hour, "> Totals, please\n"+stale+strings.Repeat(absent, min(i, 1)))
	}
	Equal(t, "at first", p.suggested(), 2)
	Contains(t, p.Run("seed", "list").Get("0.title").Str, "go mod tidy")
	p.Session("relapse", -time.Minute, "> Add a banner\n"+stale)
	Equal(t, "after a relapse, while that seed waits", p.suggested(), 0)
	p.Run("seed", "archive", p.Run("seed", "list").Get("0.id").Str)
	Equal(t, "once it is decided", p.suggested(), 0)
}
