//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
)

func TestPiCtrlGEnterEnter(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		r := newPiRig(t,
			call("read_file", "path", "src/cart.ts"),
			call("read_file", "path", ".env"),
			call("search_text", "pattern", "round|SECRET"),
			call("run_command", "command", "git log --format=commit:%s"),
			call("run_command", "command", "rm src/cart.ts"),
			call("write_file", "path", "src/new.ts", "content", "x"),
			call("bash", "command", "touch src/new.ts"),
			piWritesPlan(strings.ReplaceAll(plan, "cart.ts", "basket.ts")), step{text: "Written."}, piWritesPlan(plan))
		r.Write("shop/.env", "SECRET=hunter2\n")
		r.plantSeed(mode)
		r.startPi()
		r.say("we talked about pennies")
		r.Wait("Understood.")
		r.pressCtrlG()
		r.Press(Enter, "Checked: 1 path and 1 line range exist", "Round once, at the end.", " · $0.")
		r.Press(Enter, "Plan (from a seed)")
		Equal(t, "input box", r.inputBox(), draft+"\n\nPlan (from a seed): Money is rounded twice\n\n"+plan)
		r.checkNoAgentIsLeft()

		agent, _ := r.api.lastRequests()
		Contains(t, agent, "Totals drift by a cent.", "we talked about pennies", "// prices", "src/cart.ts:3:", "commit:Begin",
			".env files may hold secrets", "the only file you may write", "src/basket.ts does not exist")
		Lacks(t, agent, "hunter2")
		Equal(t, "model", gjson.Get(agent, "model").Str, "big")
		Equal(t, "changes", r.Git("status", "--porcelain"), "?? .env")
		transcripts, _ := filepath.Glob(r.Path(".pi/agent/sessions/*/*.jsonl"))
		Equal(t, "sessions in /resume", len(transcripts), 1)
		r.quitPi()
	})
}

func TestPiReportsAnAPIError(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		r := newPiRig(t, step{status: http.StatusUnauthorized})
		r.plantSeed(mode)
		r.Terminal = OpenTerminal(t, r.Command(binary), 120, 50)
		r.Wait("Money is rounded twice")
		r.Press(Enter, "scripted failure", "/login in pi")
	})
}

func TestPiIsBriefedAndHeldByTriggers(t *testing.T) {
	r := newPiRig(t)
	r.Script("bin/make", "echo ok")
	r.keepRule("Run the tests before you commit", "--command", "git commit", "--after-edit", "src/**", "--unless-ran", "make test")
	r.keepRule("Never tag a release", "--command", "git tag", "--action", "block")
	r.keepRule("Branches are mine to make", "--command", "git branch", "--action", "ask")
	const commit = "git add src && git commit -m Banner"
	r.api.converse = inTurn("All done.",
		func(string) step { return call("write", "path", "src/banner.ts", "content", "export {}\n") },
		piBash(commit), piBash("make test"), piBash(commit), piBash("git tag v1"), piBash("git branch other"),
		piBash("mull lesson add 'Always use tabs in this project'"))
	r.startPi()
	r.say("add a banner")
	r.Wait("Allow this call?", "Branches are mine to make")
	Equal(t, "branches before the answer", r.Git("branch", "--list", "other"), "")
	r.Press(Enter, "All done.")

	Contains(t, r.api.main[0], "Never tag a release", "memory-capture")
	_, main := r.api.lastRequests()
	Equal(t, "times that it was held", strings.Count(main, "mull held this call once"), 1)
	Contains(t, main, "mull refused this call", "Memory capture: skipped")
	Equal(t, "commits", r.Git("log", "--format=%s"), "Banner\nBegin")
	Equal(t, "what was made", r.Git("for-each-ref", "--format=%(refname)", "refs/tags", "refs/heads/other"), "refs/heads/other")
	Lacks(t, succeed(r.Home, binary, "context"), "Always use tabs")

	// Ctrl+C in the real editor must not reach pi, which would quit.
	r.Run("config", "set", "editor", r.Script("bin/ed", `trap 'echo kept going > "$1"; exit' INT; echo editing; read -r _`))
	r.Run("config", "set", "edit_draft_first", "true")
	r.Press(draft, draft)
	r.Press(Ctrl('g'), "editing")
	r.Press(Ctrl('c'), "kept going")
	r.quitPi()
}

func TestPiAsksInThePaneAboutACommand(t *testing.T) {
	r := newPiRig(t, call("run_command", "command", "make test"), piWritesPlan(plan))
	r.Script("bin/make", "echo the tests have run")
	r.plantSeed("interactive")
	r.Terminal = OpenTerminal(t, r.Command(binary), 120, 50)
	r.Wait("Money is rounded twice")
	r.Press(Enter, "Allow this command?", "make test")
	r.Press(Enter, "Checked: 1 path and 1 line range exist")
	agent, _ := r.api.lastRequests()
	Contains(t, agent, "the tests have run")
}

func TestPiGoesOnBehindTheEditor(t *testing.T) {
	r := newPiRig(t)
	r.plantSeed("auto")
	slow := call("write", "path", "late.ts", "content", "late\n")
	slow.gate = make(chan struct{})
	r.api.converse = inTurn("Finished.", func(string) step { return slow })
	r.startPi()
	r.say("add a file")
	r.Wait("Working")
	r.pressCtrlG()
	r.Wait("pi is not paused")
	close(slow.gate)
	Eventually(t, r.Text, func() bool { _, main := r.api.lastRequests(); return strings.Contains(main, "late.ts") })
	Lacks(t, r.Wait("Money is rounded twice"), "late.ts")
	r.Press(Esc, "Finished.")
	Equal(t, "input box", r.inputBox(), draft)
	r.quitPi()
}

func TestPiStopsWhenItsGuardIsGone(t *testing.T) {
	write := call("run_command", "command", "touch made")
	write.gate = make(chan struct{})
	r := newPiRig(t, write)
	r.plantSeed("auto")
	go func() {
		defer close(write.gate)
		Eventually(t, func() string { return "no request" }, func() bool { agent, _ := r.api.lastRequests(); return agent != "" })
		manifests, _ := filepath.Glob(r.Path(".local/state/mull/runs/*/run.json"))
		_ = os.Remove(strings.Join(manifests, ""))
	}()
	out, _ := r.Command(binary, "expand", r.seed).CombinedOutput()
	Contains(t, string(out), "the agent was stopped, because mull's guard did not run")
	Equal(t, "changes", r.Git("status", "--porcelain"), "")
}

func TestPiIsHeldOnceAtAStop(t *testing.T) {
	r := newPiRig(t)
	r.keepRule("Test before you finish", "--stop", "--unless-ran", "make test", "--action", "block")
	r.api.converse = inTurn("Finished.", func(string) step { return call("write", "path", "a.ts", "content", "a\n") })
	succeed(r.Home, "pi", "-p", "add a file")
	Equal(t, "requests", len(r.api.main), 3)
	Contains(t, r.api.main[2], "a rule for the end of a turn")
}

func TestPiIsNudgedAndWritesASeed(t *testing.T) {
	r := newPiRig(t)
	find := func(request, pattern string) string {
		return regexp.MustCompile(pattern).FindStringSubmatch(gjson.Get(request, "messages").Raw)[1]
	}
	followSkill := inTurn("Reflected.",
		func(string) step { return call("read", "path", r.Path(".pi/agent/skills/reflection/SKILL.md")) },
		func(request string) step {
			return call("write", "path", find(request, "to `([^`]+NAME.md)`"), "content", "Title: Cents drift\n\nIt came up twice.\n")
		},
		func(request string) step {
			return call("bash", "command", find(request, `(/\S+ seed write --file [^\\]+)`))
		})
	r.api.converse = func(request string) step {
		if strings.Contains(request, "run the reflection skill") {
			return followSkill(request)
		}
		return step{text: fmt.Sprintf("Understood %d.", strings.Count(request, "message number"))}
	}
	r.startPi()
	for turn := 1; !strings.Contains(r.Text(), "Reflected.") && turn <= 25; turn++ {
		r.say(fmt.Sprintf("message number %d", turn))
		r.Until("the end of the turn", func(screen string) bool {
			isAnswered := strings.Contains(screen, fmt.Sprintf("Understood %d.", turn)) || strings.Contains(screen, "Reflected.")
			return isAnswered && !strings.Contains(screen, "Working")
		})
	}
	Equal(t, "seeds", r.Run("seed", "list").Get("#.title").Raw, `["Cents drift"]`)
	r.quitPi()
}

func TestPiGetsAKnownFix(t *testing.T) {
	r := newPiRig(t)
	r.Script("bin/npm", `grep -q cents src/rates.ts && echo "Tests: 1 passed, 1 total" && exit
echo "TypeError: Cannot read properties of undefined (reading 'couponRate')"; echo "Tests: 1 failed, 1 total"; exit 1`)
	session := func(prompt string, calls ...func(string) step) (requests []string) {
		r.Write("shop/src/rates.ts", "export const unit = 'euros';\n")
		r.api.mu.Lock()
		r.api.converse, r.api.main = inTurn("That is all.", calls...), nil
		r.api.mu.Unlock()
		r.startPi()
		r.say(prompt)
		r.Wait("That is all.")
		if len(calls) == 1 {
			r.Wait("mull recalled a known fix")
		}
		r.quitPi()
		r.awaitPiHooks()
		return r.api.main
	}
	fix := func(string) step {
		return call("write", "path", "src/rates.ts", "content", "export const unit = 'cents';\n")
	}
	for _, prompt := range []string{"The coupon discount test fails at checkout, please fix the rounding", "Get the suite green"} {
		session(prompt, piBash("npm test"), fix, piBash("npm test"))
	}
	requests := session("Rounding of the coupon discount is failing at checkout again", piBash("npm test"))
	Contains(t, requests[0], "Recalled by mull", "editing src/rates.ts")
	Contains(t, requests[1], "this error was fixed here", "by editing src/rates.ts")
}

func TestTuneThroughPi(t *testing.T) {
	r := newPiRig(t)
	prepareTuning(r.Home, "AGENTS.md")
	for why, reply := range map[string]step{"malformed": answer(`{"edits": "none"}`), "scripted failure": {status: http.StatusBadRequest}} {
		r.api.asked, r.api.answers = nil, []step{reply}
		out, _ := r.Command(binary, "tune", "--yes").CombinedOutput()
		Contains(t, string(out), "nothing was changed", why)
	}

	r.api.asked, r.api.answers = nil, []step{answer(centsProposal)}
	Equal(t, "it has a cost", r.Run("tune", "--yes", "--json").Get("cost_usd").Num > 0, true)
	Equal(t, "the commit", r.Git("show", "HEAD:AGENTS.md"), rules+"- Keep $$ in cents.")
	Contains(t, r.api.asked[0], "don't use floats for money", "Run the tests.", `"model":"big"`)
	Lacks(t, r.api.asked[0], "made-up-secret")
	Equal(t, "tools", gjson.Get(r.api.asked[0], "tools.#.name").Raw, `["StructuredOutput"]`)

	reflect := r.Write(".pi/agent/reflect.json", `{"targets": [{"path": "AGENTS.md", "model": "mock/small"}]}`)
	r.Session("later", time.Minute, "> Add a tax\n< Done.\n> No, never round twice")
	r.api.asked, r.api.answers = nil, []step{answer(`{"summary": "Nothing new.", "edits": []}`)}
	Contains(t, succeed(r.Home, binary, "tune", "--yes", "--config", reflect), "mock/small read")
	Equal(t, "pi-reflect's model", gjson.Get(r.api.asked[0], "model").Str, "small")
}

func TestPiPassesDoctorAndIsUninstalled(t *testing.T) {
	r := newPiRig(t)
	r.Run("config", "set", "editor", r.Script("bin/ed", "true"))
	Contains(t, succeed(r.Home, binary, "doctor"), "1.10.0, logged in", "mull.ts")
	r.Write(".pi/agent/models.json", `{"providers": {}}`)
	report, _ := r.Command(binary, "doctor").CombinedOutput()
	Contains(t, string(report), "is not logged in")

	r.Run("uninstall", "--yes")
	Equal(t, "settings", r.Read(".pi/agent/settings.json"), piSettings)
	left, _ := filepath.Glob(r.Path(".pi/agent/*/*"))
	Equal(t, "files left", strings.Join(left, " "), "")
}

func TestPiEnhancesADraftAndRunsNoneOfIt(t *testing.T) {
	r := newPiRig(t, piWritesPlan("Conclusion: Named the file.\n\n!touch ran\n\nDone when: it looks right."))
	r.startPi()
	r.Press(draft, draft)
	r.Press(Ctrl('g'), "^R enhance")
	r.Press(Ctrl('r'), "Before", "After")
	r.Press(Enter, "Request (from a draft): !touch ran", piFooter)
	r.Press(Enter, "Understood.")
	_, main := r.api.lastRequests()
	Contains(t, main, "Request (from a draft): !touch ran")
	Equal(t, "changes", r.Git("status", "--porcelain"), "")
	r.quitPi()
}

func TestPiExpandsInTheBackground(t *testing.T) {
	finish := piWritesPlan(plan)
	finish.gate = make(chan struct{})
	r := newPiRig(t, finish)
	r.plantSeed("interactive")
	r.startPi()
	r.pressCtrlG()
	r.Press(Ctrl('b'), "Running in the background")
	r.Send(Esc)
	Equal(t, "input box", r.inputBox(), draft)
	r.quitPi()
	close(finish.gate)
	Eventually(t, r.Text, func() bool { return r.Run("seed", "list").Get("0.plan_status").Str == "waiting" })

	r.startPi()
	r.Wait("1 plan ready")
	r.pressCtrlG()
	r.Press(Enter, "Checked: 1 path and 1 line range exist")
	r.Press(Enter, "Plan (from a seed)")
	Contains(t, r.inputBox(), "Round once")
	r.quitPi()
}

func TestPiCallsTheMCPServer(t *testing.T) {
	r := newPiRig(t)
	r.Run("setup", "pi", "--mcp", "--yes")
	r.api.converse = inTurn("Noted.", func(string) step {
		return call("codemode", "code", `return await tools.mcp__mull__write_seed({title: "Cents drift"})`)
	})
	succeed(r.Home, "pi", "-p", "note that down")
	_, main := r.api.lastRequests()
	Contains(t, main, "Wrote seed")
	Equal(t, "seeds", r.Run("seed", "list").Get("#.title").Raw, `["Cents drift"]`)
}
