package suggest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"mull/internal/history"
	"mull/internal/history/shell"
)

// inSessions puts each text in a session of its own.
func inSessions(texts ...string) (signals []history.Signal) {
	for i, text := range texts {
		signals = append(signals, history.Signal{Session: fmt.Sprint("session", i), Key: int64(i + 1), Time: time.Now(), Text: text, Signature: text})
	}
	return signals
}

func TestAnyNumberOfKindsTakeTurns(t *testing.T) {
	kind := func(names ...string) (candidates []candidate) {
		for _, name := range names {
			candidates = append(candidates, candidate{marks: marks{name}})
		}
		return candidates
	}
	var got []string
	for _, c := range inTurn(kind("a1"), nil, kind("c1", "c2"), kind("d1", "d2", "d3")) {
		got = append(got, c.marks...)
	}
	if want := "[a1 c1 d1 c2 d2 d3]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestAnErrorIsShownWithItsCommands(t *testing.T) {
	const message = "api: command not found"
	signals := inSessions(message, message, message)
	for i := range signals {
		signals[i].Command = fmt.Sprint("api get /orders/", i)
	}
	got := recurringErrors(signals, nil)
	if len(got) != 1 {
		t.Fatalf("got %d suggestions", len(got))
	}
	for _, want := range []string{message, "/orders/0", "/orders/1", "/orders/2"} {
		if strings.Count(got[0].content.Rationale, want) != 1 {
			t.Errorf("want %q once in:\n%s", want, got[0].content.Rationale)
		}
	}
}

func TestAnErrorIsSuggestedOnlyWithSomethingToDo(t *testing.T) {
	for _, c := range []struct{ command, message, ran, edited, want string }{
		{"go build", "cart.go:3:2: undefined: total", "", "cart.go", ""},
		{"api get /orders", "api: Not Found (HTTP 404)", "", "", ""},
		{"npm test", "Error: the database is locked", "git stash", "", ""},
		{"npm test", "Error: no price table", "npm run generate", "", "Make `npm test` work without first running `npm run generate`"},
		{"psql shop", "zsh: command not found: psql", "", "", "Install `psql`, or tell the agent what to use instead"},
		{"python3 a.py", "ModuleNotFoundError: No module named 'yaml'", "", "", "Tell the agent how to run Python so that it finds `yaml`"},
		{"git status && gh pr diff 7 --stat", "unknown flag: --stat", "", "", "Tell the agent that `gh pr diff` has no `--stat`"},
		{"make lint", "a.go:1:2: not checked (errcheck)", "", "a.go", "Teach the agent the lint rules that it keeps breaking: errcheck"},
		{"make lint", "a.go:1:2: not checked (errcheck)", "", "", ""},
	} {
		failures := inSessions(c.message, c.message, c.message)
		var fixes []history.Signal
		for i := range failures {
			failures[i].Command = c.command
			failures[i].Signature = shell.Signature(c.message)
			fix := failures[i]
			fix.Kind = history.Fix
			fix.Commands = []string{c.ran}
			fix.Files = strings.Fields(c.edited)
			fixes = append(fixes, fix)
		}
		var titles []string
		for _, found := range recurringErrors(failures, fixes) {
			titles = append(titles, found.content.Title)
		}
		if got := strings.Join(titles, "; "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.message, got, c.want)
		}
	}
}
