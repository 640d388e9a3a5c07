package suggest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"mull/internal/history"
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
	const message = "api: Not Found (HTTP 404)"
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

func TestEverydaySlipsAreNotSuggested(t *testing.T) {
	const slip = "cart.go:3:2: undefined: total"
	if got := recurringErrors(inSessions(slip, slip, slip), nil); len(got) != 0 {
		t.Errorf("got %+v", got)
	}
}
