package main

import (
	"testing"
	"time"

	. "mull/internal/dev/testkit"
)

// openHistory shows "Add coupons" above "Fix the rounding", with nothing indexed beforehand.
func openHistory(t *testing.T) (h *Home, term *Terminal, rounding string) {
	t.Helper()
	h, _ = twoSeeds(t)
	rounding = h.Session("rounding", 50*time.Hour, `> Fix the rounding of totals
		edit src/cart.ts
		reject No, keep amounts in cents 丸め
		edit src/money.ts
		$ npm test
		! AssertionError: expected 35.71 to be 35.7`).ID
	h.Session("coupons", time.Minute, "> Add coupons to the cart\nedit src/coupons.ts\n$ npm test")
	term = openBrowser(h, "my draft")
	term.Press(Tab+Tab, "✓ Add coupons to the cart", "✗ Fix the rounding of totals", "edited coupons.ts")
	return h, term, rounding
}

func TestTheHistoryTabTellsAStoryAndMakesASeedOfIt(t *testing.T) {
	h, term, rounding := openHistory(t)
	term.Press(Down, "correction No, keep amounts in cents", "claude --resume "+rounding, "Still failing: npm test")
	term.Press(Enter, "Session", "esc back")
	term.Press(Ctrl('t'), "Seeds 3", "▌🌱 Session: Fix the rounding")
	Equal(t, "source", h.Run("seed", "list").Get("0.sources.0.session").Str, rounding)
	term.Press(Ctrl('z'), "Seeds 2")
}

func TestTheHistoryTabSearchesAndFilters(t *testing.T) {
	h, term, _ := openHistory(t)
	term.Press("丸め", "1 of 2 sessions")
	term.WaitGone("Add coupons")
	term.Press(Esc, "Add coupons")
	term.Press("cents coupons", "No session has all these words")
	term.Press(Esc+Ctrl('f'), "with friction", "✗ Fix")
	term.Send(Ctrl('y'))
	term.Exit(0)
	Contains(t, h.Read(promptFile), "my draft\n\nNote (from a session): Fix the rounding of totals\n", "keep amounts in cents")
}

func TestTheHistoryTabForgetsOnlyAfterAYes(t *testing.T) {
	h, term, rounding := openHistory(t)
	term.Press(Ctrl('d'), "Yes, forget it")
	term.Press(Enter, "✓ Add coupons")
	term.Press(Ctrl('d'), "Yes, forget it")
	term.Press(Down+Enter, `Forgot "Add coupons`)
	Equal(t, "sessions", h.Run("history", "sessions").Get("#.id").Raw, `["`+rounding+`"]`)
}
