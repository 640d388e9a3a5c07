//go:build e2e

package e2e

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "mull/internal/dev/testkit"
)

func inBothModes(t *testing.T, test func(t *testing.T, mode string)) {
	t.Parallel()
	for _, mode := range []string{"interactive", "auto"} {
		t.Run(mode, func(t *testing.T) { test(t, mode) })
	}
}

func TestCtrlGEnterEnter(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		r := newRig(t, mode, call("Read", "file_path", "src/cart.ts"), writePlan(plan))
		r.startClaude()
		r.say("we talked about pennies")
		r.Wait("Understood.")
		// Claude Code writes its transcript a moment later, and not while its editor is open.
		Eventually(t, r.Text, func() bool {
			transcripts, _ := filepath.Glob(r.Path(".claude/projects/*/*.jsonl"))
			return len(transcripts) == 1 && strings.Contains(r.Read(transcripts[0]), "Understood.")
		})
		r.pressCtrlG()
		r.Press(Enter, "Checked: 1 path and 1 line range exist", "Round once, at the end.")
		Equal(t, "input box", r.takePlan(), draft+"\n\nPlan (from a seed): Money is rounded twice\n\n"+plan)
		Equal(t, "conclusion", r.Run("seed", "get", r.seed).Get("expansions.0.conclusion").Str, "Round once, at the end.")
		r.checkNoAgentIsLeft()

		agent, main := r.api.lastRequests()
		Contains(t, agent, "Totals drift by a cent.", "we talked about pennies", "// prices")
		Lacks(t, main, "Round once")
		r.Send(Enter)
		Eventually(t, r.Text, func() bool { _, main = r.api.lastRequests(); return strings.Contains(main, "Round once") })

		transcripts, _ := filepath.Glob(r.Path(".claude/projects/*/*.jsonl"))
		Equal(t, "sessions in /resume", len(transcripts), 1)
		Lacks(t, r.Read(".claude/history.jsonl"), "Investigate the seed")
	})
}

func TestAnInventedPathIsSentBack(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		fix := writePlan(plan)
		fix.gate = make(chan struct{})
		r := newRig(t, mode, writePlan(strings.ReplaceAll(plan, "cart.ts", "basket.ts")), step{text: "Written."}, fix)
		r.startClaude()
		r.pressCtrlG()
		r.Press(Enter, "src/basket.ts does not exist", " · $0.0") // the cost shows while it runs
		close(fix.gate)
		r.Wait("Checked: 1 path and 1 line range exist")
		Lacks(t, r.takePlan(), "basket")
		agent, _ := r.api.lastRequests()
		Contains(t, agent, "src/basket.ts does not exist")
	})
}

func TestFaultsThatRemainAreMarked(t *testing.T) {
	r := newRig(t, "auto", writePlan(strings.ReplaceAll(plan, "2-4", "2-400")))
	r.startClaude()
	r.pressCtrlG()
	r.Press(Enter, "1 fault left", "past the end of the file")
	Contains(t, r.takePlan(), "Unverified")
	Equal(t, "requests: the write, its end, and two rounds", len(r.api.agent), 4)
}

func TestSteering(t *testing.T) {
	r := newRig(t, "interactive", writePlan(plan), step{text: "First version."}, writePlan(strings.ReplaceAll(plan, "Round once, at the end", "Use whole cents")))
	r.startClaude()
	r.pressCtrlG()
	r.Press(Enter, "Checked", "Round once")
	r.Press(Ctrl(']'), "First version.", "your turn")
	r.Send(Ctrl('z')) // would strand claude
	r.say("no floats, please")
	r.Wait("Checked", "Use whole cents")
	Contains(t, r.takePlan(), "Use whole cents")
	agent, _ := r.api.lastRequests()
	Contains(t, agent, "no floats, please")
	Contains(t, r.Read(".claude/reflections/results/"+r.seed+"-result.1.md"), "Round once")
}

func TestCancelling(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		r := newRig(t, mode, step{gate: make(chan struct{})})
		r.startClaude()
		r.pressCtrlG()
		r.Send(Enter)
		Eventually(t, r.Text, func() bool { agent, _ := r.api.lastRequests(); return agent != "" })
		if mode == "interactive" {
			r.Press(Ctrl(']'), "No plan yet")
		}
		r.Press(Esc, "you stopped the agent", "^Y inserts the seed")
		r.checkNoAgentIsLeft()
		r.Send(Ctrl('c'))
		Equal(t, "input box", r.inputBox(), draft)
		Lacks(t, r.Press(" more", draft+" more"), "unexpectedly", "again to exit")
	})
}

func TestAnAPIError(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		r := newRig(t, mode, step{status: http.StatusBadRequest})
		r.startClaude()
		r.pressCtrlG()
		r.Press(Enter, "API Error: 400", "^Y inserts the seed")
		r.checkNoAgentIsLeft()
		r.Press(Ctrl('y'), "Note (from a seed)")
		Contains(t, r.inputBox(), draft+"\n\nNote (from a seed): Money is rounded twice")
	})
}

func TestNotLoggedIn(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		r := newRig(t, mode)
		r.Env = slices.DeleteFunc(r.Env, func(pair string) bool { return strings.HasPrefix(pair, "ANTHROPIC_API_KEY=") })
		r.Terminal = OpenTerminal(t, r.Command(binary), 120, 50)
		r.Wait("Money")
		r.Press(Enter, "Not logged in", "^Y prints the seed")
		r.checkNoAgentIsLeft()
	})
}

func TestCtrlGTwiceIsTheRealEditor(t *testing.T) {
	r := newRig(t, "interactive")
	r.Env = append(r.Env, "EDITOR="+r.Script("my editor", `printf ' edited' >> "$1"; echo SAVED; exec sleep 600`))
	r.startClaude()
	r.pressCtrlG()
	r.Press(Ctrl('g'), "SAVED")
	r.Press(Ctrl('c'), draft+" edited", "mode on") // Ctrl+C in cooked mode would quit Claude Code
	r.Press(" more", draft+" edited more")
}
