//go:build e2e

package e2e

import (
	"testing"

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
