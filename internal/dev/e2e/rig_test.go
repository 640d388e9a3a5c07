//go:build e2e

package e2e

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
)

const (
	apiKey = "sk-ant-made-up-key-00000000000000000000"
	draft  = "fix the coupon rounding, then"
	plan   = "Conclusion: Round once, at the end.\n\nChange `src/cart.ts:2-4`.\n\nDone when: the totals agree."

	enhanced      = "Conclusion: Named the file.\n\nFix `src/cart.ts`.\n\nDone when: it looks right."
	centsProposal = `{"summary": "Floats, twice.", "edits": [{"type": "add", "after_text": "Run the tests.",
		"new_text": "- Keep $$ in cents.", "evidence": ["don't use floats for money"]}]}`
)

var binary string

func TestMain(m *testing.M) {
	if err := isolate(); err != nil {
		fmt.Fprintln(os.Stderr, "cannot make a loopback-only network:", err)
		os.Exit(1)
	}
	dir, err := os.MkdirTemp("", "mull-e2e-")
	if err == nil {
		binary, err = Build(dir, Patient)
	}
	if err == nil {
		_, err = os.Stat(os.Getenv("CLAUDE_BIN"))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, `run these tests with "make e2e":`, err)
		os.Exit(1)
	}
	code := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// rig is a user with one seed, and the model that their Claude Code talks to.
type rig struct {
	*Home
	*Terminal
	api  *api
	seed string
}

func newRig(t *testing.T, mode string, script ...step) *rig {
	t.Helper()
	r := newEmptyRig(t, script...)
	r.Run("config", "set", "mode", mode)
	r.seed = r.Seed("Money is rounded twice", "Totals drift by a cent. See @.env", "src/cart.ts", "export function total", "}")
	return r
}

// newEmptyRig has Claude Code and a project, and nothing of mull's.
func newEmptyRig(t *testing.T, script ...step) *rig {
	t.Helper()
	t.Parallel()
	r := &rig{Home: NewHome(t, binary), api: &api{script: script}}
	server := httptest.NewServer(r.api)
	t.Cleanup(server.Close)
	t.Cleanup(r.awaitUpdaters)
	r.Must(os.Symlink(os.Getenv("CLAUDE_BIN"), r.Path("bin/claude")))
	r.Env = append(r.Env, "VISUAL=mull", "SHELL="+r.Path("bin/bash"), "ANTHROPIC_API_KEY="+apiKey, "ANTHROPIC_BASE_URL="+server.URL,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	r.Write(".claude.json", string(jsondoc.Empty.Set("hasCompletedOnboarding", true).
		Set("customApiKeyResponses.approved", []string{apiKey[len(apiKey)-20:]}).
		Set("projects", map[string]any{r.Project: map[string]bool{"hasTrustDialogAccepted": true}})))
	r.Must(r.Command("git", "init", "-q").Run())
	return r
}

// commitProject makes the project a repository with one commit, in which an agent can commit too.
func commitProject(h *Home) {
	h.T.Helper()
	h.Write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	h.Git("init", "-q")
	h.Git("add", ".")
	h.Git("commit", "-m", "Begin")
}

func (r *rig) startClaude(args ...string) {
	r.T.Helper()
	r.Terminal = OpenTerminal(r.T, r.Command("claude", args...), 120, 50)
	r.Wait("❯", "mode on")
}

// say types a message into whichever claude has the screen, and submits it.
func (r *rig) say(message string) {
	r.T.Helper()
	r.Paste(message)
	r.Wait(message)
	r.Send(Enter)
}

// pressCtrlG types half a prompt and opens the browser.
func (r *rig) pressCtrlG() {
	r.T.Helper()
	r.Press(draft, draft)
	r.Press(Ctrl('g'), "mull · shop", "draft  "+draft, "Money is rounded twice")
}

// inputBox waits until Claude Code is back with the draft, and returns its box.
func (r *rig) inputBox() (box string) {
	r.T.Helper()
	r.Until("the input box", func(screen string) bool {
		lines := strings.Split(screen, "\n")
		var rules []int
		for i, line := range lines {
			if strings.HasPrefix(line, "────") {
				rules = append(rules, i)
			}
		}
		if len(rules) < 2 || strings.Contains(screen, "mull · ") {
			return false
		}
		lines = slices.Clone(lines[rules[len(rules)-2]+1 : rules[len(rules)-1]])
		for i, line := range lines {
			lines[i] = strings.TrimSpace(strings.TrimPrefix(line, "❯"))
		}
		box = strings.Join(lines, "\n")
		return strings.HasPrefix(box, draft)
	})
	return box
}

// takePlan presses the last Enter and returns the box once the plan is in it.
func (r *rig) takePlan() string {
	r.T.Helper()
	r.Press(Enter, "Plan (from a seed)", "mode on")
	return r.inputBox()
}

// processesWith finds those that have all the texts in their environment, where the system shows that.
func processesWith(texts ...string) (found []string) {
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environments {
		environment, _ := os.ReadFile(path)
		if !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(string(environment), text) }) {
			found = append(found, filepath.Dir(path))
		}
	}
	return found
}

// awaitUpdaters waits for the hooks, and for what they start in the background, which would go on writing in a home that is being removed.
func (r *rig) awaitUpdaters() {
	r.T.Helper()
	running := func() []string { return processesWith("HOME="+r.Dir+"\x00", "CLAUDE_PROJECT_DIR=") }
	Eventually(r.T, func() string { return fmt.Sprint("still running: ", running()) }, func() bool { return len(running()) == 0 })
}

func (r *rig) checkNoAgentIsLeft() {
	r.T.Helper()
	runs, _ := os.ReadDir(r.Path(".local/state/mull/runs"))
	Equal(r.T, "runs", len(runs), 1)
	Equal(r.T, "processes of the agent", strings.Join(processesWith("MULL_RUN="+runs[0].Name()), " "), "")
}
