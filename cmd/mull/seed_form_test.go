package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	. "mull/internal/dev/testkit"
)

func pasted(s string) string { return ansi.BracketedPasteStart + s + ansi.BracketedPasteEnd }

func TestTheSeedFormCompletesAnchorsAndFindsThemInTheText(t *testing.T) {
	h, _ := twoSeeds(t)
	h.Write(h.Project+"/docs/my notes.md", "one\ntwo\n")
	term := openBrowser(h, "")
	term.Press(Ctrl('t')+"Drift in src/cart.ts:2-4, at 10:30 on localhost:80"+Tab+Tab+Tab+"qqq"+Enter, "qqq names no file")
	term.Press(Ctrl('u')+"mynts:2", "docs/my notes.md", "enter complete")
	term.Press(Tab, "docs/my notes.md:2", "enter save")
	term.Press(Enter, "Saved")
	seed := h.Run("seed", "list").Get(`#(title%"Drift*")`)
	Equal(t, "paths", seed.Get("anchors.#.path").Raw, `["docs/my notes.md","src/cart.ts"]`)
	Equal(t, "first lines", seed.Get("anchors.#.line_start").Raw, "[2,2]")
	Equal(t, "last line", seed.Get("anchors.1.line_end").Int(), 4)
}

func TestAPasteThatTheTerminalDoesNotMarkIsKeptInOrder(t *testing.T) {
	h, _ := twoSeeds(t)
	var lines []string
	for i := range 5000 {
		lines = append(lines, fmt.Sprint("line ", i))
	}
	term := openBrowser(h, "")
	term.Press(Ctrl('t')+"A log"+Tab+Tab+strings.Join(lines, Enter)+Ctrl('s'), "Saved")
	rationale := h.Run("seed", "list").Get(`#(title=="A log").rationale`).Str
	Equal(t, "the rationale is all that was sent", rationale == strings.Join(lines, "\n"), true)
}

func TestLongPastesAreKeptWhole(t *testing.T) {
	h, _ := twoSeeds(t)
	log := strings.Repeat("a\tline of a log\n", 1<<16)
	line := strings.Repeat("unbroken", 1000)
	term := openBrowser(h, "")
	term.Press(Ctrl('t')+"A log"+pasted(line), "saved whole")
	term.Press(Tab+Tab+" then "+pasted(log)+"end"+pasted(line)+"\x7f"+Ctrl('s'), "Saved")
	rationale := h.Run("seed", "list").Get(`#(title=="A log").rationale`).Str
	Equal(t, "the rationale is all that was pasted and not deleted", rationale == line+" then "+log+"end", true)

	term.Send(Ctrl('t') + pasted("Unsaved\n"+line+"!") + Ctrl('c'))
	term.Exit(0)
	Equal(t, "rescued", strings.Contains(h.Everything(".local/state"), line+"!"), true)
}
