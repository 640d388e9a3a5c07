//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
)

// leave ends the session, and has the API forget it.
func (r *rig) leave() {
	r.T.Helper()
	r.say("/exit")
	r.Exit(0)
	r.awaitUpdaters()
	r.api.mu.Lock()
	defer r.api.mu.Unlock()
	r.api.converse = nil
	r.api.main = nil
}

func TestWhatIsSaidInThreeSessionsNeedNotBeSaidAgain(t *testing.T) {
	r := newSetUpRig(t)
	const notice = "You have asked for this in 3 sessions. Ctrl+G, then Ctrl+L, keeps it."
	for _, request := range []string{"speed up the cart, and update the changelog", "translate the receipts. Please update the changelog"} {
		r.startClaude()
		r.say(request)
		Lacks(t, r.Wait("Understood."), "You have asked")
		r.leave()
	}
	r.startClaude()
	r.say("drop the banner, then update the changelog")
	r.Wait(notice, "Understood.")
	Lacks(t, r.api.main[0], "You have asked")
	r.Press(Ctrl('g'), "mull · shop", "Update the changelog")
	r.Press(Ctrl('l'), "[conventions]")
	r.Press(Enter, "Kept for every session")
	r.Press(Ctrl('c'), "mode on")
	r.leave()

	const errand = "look around the shop"
	r.api.converse = func(request string) step {
		if strings.Contains(request, errand) {
			return step{text: "Understood."}
		}
		return call("Agent", "description", "Look", "prompt", errand, "subagent_type", "general-purpose")
	}
	r.startClaude("--permission-mode", "manual")
	r.say("add a footer")
	var bySubagent string
	Eventually(t, func() string { return "no subagent has started:\n" + r.Wait() }, func() bool {
		r.api.mu.Lock()
		defer r.api.mu.Unlock()
		at := slices.IndexFunc(r.api.main, func(request string) bool { return !strings.Contains(request, "add a footer") })
		if at >= 0 {
			bySubagent = r.api.main[at]
		}
		return at >= 0
	})
	r.Wait("Understood.")
	Contains(t, r.api.main[0], "add a footer", "## Conventions", "Update the changelog")
	Contains(t, bySubagent, errand, "Update the changelog")
}

func TestAStatedRuleIsKeptWithNoPermissionAsked(t *testing.T) {
	r := newSetUpRig(t)
	const rule = "From now on, don't touch the lockfile."
	r.api.converse = inTurn("Noted.",
		func(string) step { return call("Skill", "skill", "memory-capture") },
		func(request string) step {
			page := "---\nsaid: |\n  " + rule + "\n---\n# Leave package-lock.json alone\n"
			return call("Write", "file_path", findInTexts(request, "`([^`]+-lesson\\.md)`"), "content", page)
		},
		func(request string) step {
			return call("Bash", "command", findInTexts(request, `(?m)^ *(.+ lesson add --file .+)$`))
		})
	r.startClaude("--permission-mode", "manual")
	r.say("Fix the label. " + rule)
	r.Wait("Kept as a rule for this project", "Noted.")
	r.leave()

	r.startClaude()
	r.say("add a footer")
	r.Wait("Understood.")
	Contains(t, r.api.main[0], "don't touch the lockfile")
	Lacks(t, r.api.main[0], "package-lock.json")
}

func TestAModelReadsForRepeats(t *testing.T) {
	r := newSetUpRig(t)
	r.Session("a", 0, "> Cover that with a test")
	r.Session("b", 0, "> Where is the spec for it?")
	r.api.answers = []step{answer(`{"repeats": [{"text": "Test every change.", "kind": "rule", "messages": [1, 2]}]}`)}
	r.Run("lesson", "ingest", "--repeats")
	Equal(t, "repeats", r.Run("history", "repeats").Get("#.[text,sessions]|@ugly").Raw, `[["Test every change.",2]]`)
	Contains(t, gjson.Get(r.api.asked[0], "model").Str, "sonnet")
}
