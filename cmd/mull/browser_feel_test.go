package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
)

func TestCtrlKeysWorkOnOtherLayouts(t *testing.T) {
	t.Parallel()
	for layout, ctrlY := range map[string]string{
		"Russian": "\x1b[1085;5u",
		"Greek":   "\x1b[965;5u",
		// mull has no table for this one, so the terminal's word on the key's place must do.
		"Hebrew": "\x1b[1496::121;5u",
	} {
		t.Run(layout, func(t *testing.T) {
			h, _ := twoSeeds(t)
			term := openBrowser(h, "")
			term.Press("нет", "> нет", "No seed matches")
			term.Press(Esc, "Money")
			term.Send(ctrlY)
			term.Exit(0)
			Contains(t, h.Read(promptFile), "Money is rounded twice")
		})
	}
}

// Under "claude attach" an outer terminal adds a carriage return to each line feed. Here mull's own is made to.
func TestTheScreenIsRightWhenLineFeedsReturnTheCarriage(t *testing.T) {
	h, _ := twoSeeds(t)
	tour := func(script string) string {
		term := OpenTerminal(t, h.Command("sh", "-c", `/usr/bin/tty >"$HOME/tty"; exec "$0" "$1"`, h.Mull, h.Write(promptFile, "")), 120, 30)
		term.Wait("return round(")
		h.Must(h.Command("sh", "-c", script).Run())
		term.Press(Down, "▌🌱 Stock")
		term.WaitGone("return round(")
		term.Press(Up, "return round(")
		return term.Press("?", "Its age", "esc back")
	}
	want := tour("true")
	Equal(t, "screen", tour(`/bin/stty opost onlcr <"$(cat "$HOME/tty")"`), want)
}

func TestEditingKeysEditASearchAndTheOthersKeepTheirMeanings(t *testing.T) {
	h, _ := twoSeeds(t)
	term := openBrowser(h, "")
	term.Press("money zebra", "No seed matches")
	term.Press(Ctrl('w'), "1 of 2")
	term.Press(Ctrl('a'), "Archived")
	term.Press(Ctrl('u')+"stock", "> stock", "1 of 1")
	term.Press(Ctrl('d'), "Deleted")
	term.Press(Ctrl('f'), "outdated")

	// In Lessons, Ctrl+U would otherwise tune.
	term.Press(Tab+"zebra", "> zebra", "No lessons")
	term.Press(Ctrl('u'), "> search", "No lessons")
}

func TestAClickOnARowsSecondLineSelectsIt(t *testing.T) {
	h, _ := twoSeeds(t)
	term := openBrowser(h, "")
	lines := strings.Split(term.Wait("▌   Totals drift by a penny."), "\n")
	title := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, "Stock can go") })
	term.Press(fmt.Sprintf("\x1b[<0;10;%dM", title+2), "▌🌱 Stock")
}

func TestTheHelpIsForTheScreenInView(t *testing.T) {
	p := newPast(t)
	p.Session("totals", time.Hour, "> Add a total\nedit src/cart.ts\n$ npm test\n< Done.")
	p.Seed("Money is rounded twice", "Totals drift.")
	term := openBrowser(p.Home, "")
	Lacks(t, term.Press("?", "Archive the seed", "Its plan found nothing to do"), "Friction")
	term.Press(Esc, "Totals drift.")
	Lacks(t, term.Press(Tab+Tab, "edited cart.ts"), "inspect-first")
	Lacks(t, term.Press("?", "Forget the session", "Friction"), "Archive the seed")
}

func TestARevertsPreviewIsItsDiff(t *testing.T) {
	p := newPast(t)
	p.Git("init")
	for _, tries := range []string{"3", "30"} {
		p.Write("shop/retry.go", "package top\n"+strings.Repeat("\n", 40)+"const tries = "+tries+"\n")
		p.Git("add", ".")
		p.Git("commit", "-m", "Try "+tries+" times")
	}
	p.Git("revert", "--no-edit", "HEAD")
	p.Run("history", "index")
	shown := openBrowser(p.Home, "").Wait("Reverted: Try 30 times", "-const tries = 30", "+const tries = 3", "^L lesson")
	Lacks(t, shown, "package top", "diff --git")
}
