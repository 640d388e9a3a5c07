//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
)

func TestWhatIsSaidOnceInEachAgentIsKeptForAll(t *testing.T) {
	claude := newSetUpRig(t)
	codex := addCodex(claude.Home, codexStep{text: "Understood."})
	pi := addPi(claude.Home)
	const rule = "Update the changelog"

	claude.startClaude()
	claude.say("speed up the cart, and update the changelog")
	claude.Wait("Understood.")
	claude.leave()

	term := codex.startApproved()
	codex.say(term, "translate the receipts. Please update the changelog")
	term.Wait("Understood.")
	codex.say(term, "/quit")
	term.Exit(0)
	codex.awaitQuiet()

	pi.startPi()
	pi.say("drop the banner, then update the changelog")
	pi.Wait("You have asked for this in 3 sessions", "Understood.")
	pi.Press(Ctrl('g'), "mull · shop", rule)
	pi.Press(Ctrl('l'), "[conventions]")
	pi.Press(Enter, "Kept for every session")
	pi.Send(Esc)
	pi.quitPi()
	kept := pi.Run("lesson", "list").Get("0.id").Str
	pi.Run("lesson", "trigger", kept, "--command", "git commit", "--unless-edited", "CHANGELOG.md", "--action", "block")

	const commit = "git commit --allow-empty -m Footer"
	codex.exec("add a footer", nil, codexShell(commit))
	Contains(t, codex.api.seen()[0], rule)
	Contains(t, codex.api.last(), "mull refused this call")

	claude.api.main = nil
	claude.api.converse = inTurn("That is all.", bash(commit))
	succeed(claude.Home, "claude", "-p", "add a footer", "--allowedTools", "Bash")
	_, last := claude.api.lastRequests()
	Contains(t, claude.api.main[0], rule)
	Contains(t, last, "mull refused this call")
	Lacks(t, claude.Git("log", "--all", "--format=%s"), "Footer")
}

// ingestAnswers gives a home a session worth a lesson, and returns the three answers that a full ingest asks for.
func ingestAnswers(h *Home) []string {
	h.Session("a", time.Hour, "> Why do totals drift?"+strings.Repeat("\n$ ls", 9)+"\n< I gave up on floats, and use cents.")
	session := "session " + h.Run("history", "sessions").Get("0.id").Str[:8]
	return []string{
		`{"repeats": []}`,
		fmt.Sprintf(`{"pages": [{"action": "create", "section": "gotchas", "topic": "Cents", "citations": [%q]}]}`, session),
		fmt.Sprintf(`{"pages": [{"number": 1, "title": "Keep money in whole cents", "summary": "Floats drift.",
			"citations": [%q], "reuse": ["general", "recurs"]}]}`, session),
	}
}

func checkIngest(h *Home) {
	h.T.Helper()
	Equal(h.T, "lessons", h.Run("lesson", "ingest", "--json").Get("created.#.title").Raw, `["Keep money in whole cents"]`)
	Equal(h.T, "sessions afterwards", h.Run("history", "sessions", "--all").Get("#").Int(), 1)
}

func TestAFullIngestThroughCodex(t *testing.T) {
	r := newCodexRig(t)
	var script []codexStep
	for _, each := range ingestAnswers(r.Home) {
		script = append(script, codexStep{text: each})
	}
	r.api.play(script...)
	checkIngest(r.Home)
}

func TestAFullIngestThroughPi(t *testing.T) {
	r := newPiRig(t)
	for _, each := range ingestAnswers(r.Home) {
		r.api.answers = append(r.api.answers, answer(each))
	}
	checkIngest(r.Home)
}
