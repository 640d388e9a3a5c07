package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"

	. "mull/internal/dev/testkit"
)

const goodPlan = "Conclusion: Round once.\n\nChange `src/cart.ts:2-4`.\n\nDone when: the totals agree."

// useClaude installs a stand-in for claude. In its body, "write_plan FILE" does what
// the agent would, and "fire EVENT" runs the hook that mull configured for the run.
func useClaude(h *Home, body string) {
	h.Write("good.md", goodPlan)
	h.Script("bin/claude", `run="$HOME/.local/state/mull/runs/$MULL_RUN"
write_plan() { cp "$HOME/$1" "$run/plan.md"; }
fire() {
	hook=$(sed -n 's/^ *"command": "\(.*\)"$/\1/p' "$run/settings.json" | head -n 1 | sed 's/\\"/"/g')
	echo "{\"hook_event_name\": \"$1\"$2}" | sh -c "$hook"
}
`+body)
}

const waitForEver = "while read -r line; do :; done"

func TestEnterEnterPutsThePlanBelowTheDraft(t *testing.T) {
	h, money := twoSeeds(t)
	useClaude(h, "write_plan good.md; fire Stop; "+waitForEver)
	// mull's own path ends up in the hooks' command lines.
	h.Must(h.Command("cp", binary, h.Write("it's a dir/mull", "")).Run())
	h.Mull = h.Path("it's a dir/mull")
	h.Must(os.Chmod(h.Mull, 0o700))

	term := openBrowser(h, "my draft")
	term.Press(Enter, "Checked: 1 path and 1 line range exist", "Round once.")
	Equal(t, "the plan waits on its seed", h.Run("seed", "get", money).Get("plan_status").Str, "waiting")
	term.Send(Enter)
	term.Exit(0)
	Equal(t, "prompt", h.Read(promptFile), "my draft\n\nPlan (from a seed): Money is rounded twice\n\n"+goodPlan)
	seed := h.Run("seed", "get", money)
	Equal(t, "conclusion", seed.Get("expansions.0.conclusion").Str, "Round once.")
	Equal(t, "status", seed.Get("plan_status").Str, "inserted")
}

func TestAPlanCanBeKeptEditedAndDismissed(t *testing.T) {
	h, money := twoSeeds(t)
	useClaude(h, "write_plan good.md")
	useEditor(h, `echo 'Also see src/invented.ts.' >> "$1"`)
	term := openBrowser(h, "")
	term.Press(Enter, "Checked")
	term.Press(Esc, "The plan is kept", "enter review")
	term.Press(Enter, "Checked")
	term.Press(Ctrl('e'), "1 fault left", "src/invented.ts does not exist")
	term.Press(Ctrl('d'), "Dismissed the plan", "Its plan was dismissed")
	term.Press(Ctrl('z'), "A plan is waiting")
	term.Send(Ctrl('y'))
	term.Exit(0)
	Contains(t, h.Read(promptFile), "Also see src/invented.ts.\n\nUnverified", "- src/invented.ts does not exist")
	Contains(t, h.Read(".claude/reflections/results/"+money+"-result.1.md"), goodPlan)
}

func TestAPlanDoesNotInterruptTyping(t *testing.T) {
	h, _ := twoSeeds(t)
	useClaude(h, `echo READY; until [ -e "$HOME/go" ]; do sleep 0.02; done; write_plan good.md; fire Stop; `+waitForEver)
	term := openBrowser(h, "")
	term.Press(Enter, "READY")
	term.Send(`also look at\` + Enter) // a line break, not a message
	term.Until("the line break", func(string) bool { return term.Frame().Cursor != nil && term.Frame().Cursor.Y == 3 })
	h.Write("go", "")
	Contains(t, term.Wait("plan ready"), "also look at")
	term.Press(Ctrl(']'), "Checked")
	term.Press(Ctrl(']'), "also look at")
}

func TestThePaneGetsEveryKeyButTwo(t *testing.T) {
	h, _ := twoSeeds(t)
	useClaude(h, `stty raw -echo; echo READY; exec cat > "$HOME/keys"`)
	term := openBrowser(h, "")
	term.Press(Enter, "READY")
	const shiftEnter, ctrlLeft, numLockEnter = "\x1b[13;2u", "\x1b[1;5D", "\x1b[13;129u"
	term.Send("é?" + Ctrl('c') + Ctrl('z') + Ctrl('d') + Ctrl('o') + Esc + shiftEnter + ctrlLeft + numLockEnter + "\x1b[47;5u.")
	want := "é?\x03\x04\x0f\x1b" + shiftEnter + ctrlLeft + "\r\x1f."
	Eventually(t, func() string { return fmt.Sprintf("the agent got %q, want %q", h.Read("keys"), want) }, func() bool { return h.Read("keys") == want })
}

func TestAPlanReachesThePromptWhenTheStoreRefusesIt(t *testing.T) {
	h, _ := twoSeeds(t)
	useClaude(h, "write_plan good.md")
	h.Write(".claude/reflections/results", "a file where the folder should be")
	term := openBrowser(h, "")
	term.Press(Enter, "not saved on its seed")
	term.Send(Enter)
	term.Exit(0)
	Contains(t, h.Read(promptFile), goodPlan)
}

func TestAgentFailuresOfferTheSeedInstead(t *testing.T) {
	t.Parallel()
	for name, failure := range map[string]struct{ claude, message string }{
		"not installed": {"", "claude is not on PATH"},
		"crash":         {"echo out of memory; kill -9 $$", "stopped unexpectedly (signal: killed): out of memory"},
		"no plan":       {"exit 0", "without writing a plan"},
		"API error":     {`fire StopFailure ', "last_assistant_message": "API Error: 500"'; ` + waitForEver, "API Error: 500"},
	} {
		t.Run(name, func(t *testing.T) {
			h, _ := twoSeeds(t)
			if failure.claude != "" {
				useClaude(h, failure.claude)
			}
			term := openBrowser(h, "my draft")
			term.Press(Enter, failure.message, "^Y inserts the seed")
			Equal(t, "prompt", h.Read(promptFile), "my draft")
			term.Send(Ctrl('y'))
			term.Exit(0)
			Contains(t, h.Read(promptFile), "Note (from a seed): Money")
		})
	}
}

func TestKeysRightAfterTheAgentExitsAreNotLost(t *testing.T) {
	h, _ := twoSeeds(t)
	useClaude(h, "exit 0")
	term := openBrowser(h, "")
	for range 20 {
		term.Press(Enter, "without writing a plan")
		term.Press("m", "> m ")
		term.Press(Backspace, "> search")
	}
}

func TestNoChildOfTheAgentIsLeft(t *testing.T) {
	t.Parallel()
	signal := func(sig syscall.Signal) func(*Terminal) {
		return func(term *Terminal) { _ = syscall.Kill(term.Pid(), sig) }
	}
	for _, mode := range []string{"interactive", "auto"} {
		for name, end := range map[string]func(*Terminal){
			"SIGTERM": signal(syscall.SIGTERM),
			"SIGHUP":  signal(syscall.SIGHUP),
			"quit":    func(term *Terminal) { term.Send(Ctrl(']') + Ctrl('c')) },
		} {
			t.Run(mode+" "+name, func(t *testing.T) {
				h, _ := twoSeeds(t)
				h.Run("config", "set", "mode", mode)
				// One plain child, one that ignores signals, and an orphan in a group of its own.
				useClaude(h, `sleep 600 & plain=$!
(trap '' TERM HUP; exec sleep 600) & stubborn=$!
orphan=$(bash -c 'set -m; sleep 600 >/dev/null 2>&1 & echo $!')
echo $$ $plain $stubborn $orphan > "$HOME/pids"; wait`)
				term := openBrowser(h, "my draft")
				term.Press(Enter, "0:0")
				Eventually(t, func() string { return "the agent did not start" }, func() bool { return h.Read("pids") != "" })
				end(term)
				term.Exit(0)
				for pid := range strings.FieldsSeq(h.Read("pids")) {
					Equal(t, "process "+pid+" is alive", alive(t, pid), false)
				}
				Equal(t, "prompt", h.Read(promptFile), "my draft")
				Equal(t, "left on the alternate screen", term.ModeSet(ansi.ModeAltScreenSaveCursor), false)
			})
		}
	}
}

// alive does not count a zombie, which only waits for init to collect it.
func alive(t *testing.T, pid string) bool {
	t.Helper()
	if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil {
		return !strings.Contains(string(stat), ") Z ")
	}
	number, _ := strconv.Atoi(pid)
	state, _ := exec.CommandContext(t.Context(), "ps", "-o", "stat=", "-p", pid).Output()
	return syscall.Kill(number, 0) == nil && !strings.HasPrefix(string(state), "Z")
}

func TestContextComesFromThisConversationOnly(t *testing.T) {
	h, _ := twoSeeds(t)
	useClaude(h, `cp "$run/instructions.md" "$HOME/instructions"`)
	turn := `{"type":"user","message":{"content":%q}}` + "\n"
	h.Write(fmt.Sprintf(".claude/sessions/%d.json", os.Getpid()), `{"sessionId": "ours", "status": "idle"}`)
	h.Write(".claude/projects/p/ours.jsonl", fmt.Sprintf(strings.Repeat(turn, 4), "turn one", "turn two", "turn three", "turn four"))
	h.Write(".claude/projects/p/newer.jsonl", fmt.Sprintf(turn, "another conversation"))
	openBrowser(h, "").Press(Enter, "without writing a plan")
	Contains(t, h.Read("instructions"), "turn two", "turn four", "   2  export function total")
	Lacks(t, h.Read("instructions"), "turn one", "another conversation")
}

func TestExpandOnATerminalPrintsThePlan(t *testing.T) {
	h, money := twoSeeds(t)
	useClaude(h, "write_plan good.md; fire Stop; "+waitForEver)
	term := OpenTerminal(t, h.Command(h.Mull, "expand", money), 100, 30)
	term.Wait("Checked", "enter print")
	term.Send(Enter)
	Contains(t, term.Exit(0), "Plan (from a seed): Money", "Round once.")

	useClaude(h, "exit 0")
	Contains(t, OpenTerminal(t, h.Command(h.Mull, "expand", money), 100, 30).Exit(1), "error: the agent ended without writing a plan")
}

func TestARevisionDoesNotReplaceThePlanBeingRead(t *testing.T) {
	h, _ := twoSeeds(t)
	useClaude(h, "write_plan good.md")
	h.Write("revised.md", strings.Replace(goodPlan, "Round once", "Use cents", 1))
	term := openBrowser(h, "")
	term.Press(Enter, "Checked")

	useClaude(h, `echo READY; until [ -e "$HOME/go" ]; do sleep 0.02; done; write_plan revised.md; fire Stop; `+waitForEver)
	term.Press(Esc+Enter+Ctrl(']'), "READY", "^] review")
	Lacks(t, term.Press(Ctrl(']'), "Round once", "still working"), "^E edit")
	h.Write("go", "")
	Contains(t, term.Wait("A newer plan is ready"), "Round once")
	term.Press(Ctrl(']'), "Use cents", "^E edit")
}

func TestADismissedPlanIsNotInserted(t *testing.T) {
	h, _ := twoSeeds(t)
	useClaude(h, "write_plan good.md")
	term := openBrowser(h, "")
	term.Press(Enter, "Checked")
	term.Send(Ctrl('d') + Ctrl('y'))
	term.Exit(0)
	Contains(t, h.Read(promptFile), "Note (from a seed): Money")
	Lacks(t, h.Read(promptFile), "Round once")
}
