//go:build e2e

package e2e

import (
	"testing"

	. "mull/internal/dev/testkit"
)

func TestASeedFromWrittenToDone(t *testing.T) {
	r := newSetUpRig(t)
	r.api.script = []step{writePlan("Conclusion: Round once.\n\nVerdict: do\n\nChange `src/cart.ts:2-4`.\n\nDone when: it is committed.")}
	r.api.converse = inTurn("Committed.",
		func(string) step {
			return call("Write", "file_path", r.Project+"/src/money.ts", "content", "export {}\n")
		},
		bash("git add . && git commit -m 'Round once'"))
	r.Run("config", "set", "mode", "auto")
	r.startClaude("--permission-mode", "manual", "--allowedTools", "Bash,Write")
	r.Press(draft, draft)
	r.Press(Ctrl('g'), "mull · shop")
	r.Press(Ctrl('t'), "New seed")
	r.Press("Money is rounded twice"+Enter, "enter expand")
	r.Press(Enter, "Checked")
	r.takePlan()
	seed := func(path string) string { return r.Run("seed", "list", "all").Get("0." + path).String() }
	Equal(t, "once its plan is in the box", seed("[plan_status,outcome]"), `["inserted"]`)

	r.Press(Enter, "Committed.")
	Eventually(t, func() string { return seed("@this") }, func() bool { return seed("outcome") == "done" })
	Contains(t, seed("outcome_note"), "commit "+r.Git("rev-parse", "HEAD")[:8])
	Equal(t, "active seeds", r.Run("seed", "list").Get("#").Int(), 0)
}
