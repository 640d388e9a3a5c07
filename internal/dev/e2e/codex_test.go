//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
)

func (r *codexRig) seed() string {
	return r.Seed("Money is rounded twice", "Totals drift by a cent.", "src/cart.ts", "export function total", "}")
}

func TestCodexFromSetupToAPlanAndBack(t *testing.T) {
	r := newCodexRig(t, codexShell("cat src/cart.ts"), codexStep{text: plan})
	r.seed()
	r.Run("config", "set", "editor", "cat")
	Contains(t, succeed(r.Home, r.Mull, "doctor"), "0.177.3", "until you approve them")
	Lacks(t, r.Read(".codex/config.toml"), "trusted_hash")

	term := r.startApproved()
	term.Paste(draft)
	term.Wait(draft)
	term.Press(Ctrl('g'), "mull · shop", "Money is rounded twice")
	term.Press(Enter, "Checked: 1 path and 1 line range exist", "Round once, at the end.")
	term.Press(Enter, "› "+draft, "Plan (from a seed): Money is rounded twice", "Done when: the totals agree.")
	Contains(t, r.api.last(), "Totals drift by a cent.", "// prices")
	Lacks(t, gjson.Get(r.api.last(), "model").Str, "opus", "default")
	rollouts, _ := filepath.Glob(r.Path(".codex/sessions/*/*/*/*"))
	Equal(t, "sessions", len(rollouts), 0)
	Lacks(t, r.Run("doctor", "--json").Raw, "approve")

	Contains(t, r.Run("uninstall", "--yes", "--json").Raw, "approval")
	Lacks(t, r.Read(".codex/config.toml"), "mull", "trusted_hash", "hooks.state")
	for _, name := range []string{".env", "hooks.json", "rules/mull.rules", "skills/reflection"} {
		_, err := os.Stat(r.Path(".codex/" + name))
		Equal(t, name+" is gone", os.IsNotExist(err), true)
	}
}

func TestCodexThoughtAgentIsReadOnlyAndItsPlanIsSentBack(t *testing.T) {
	r := newCodexRig(t,
		codexShell("touch allowed"), codexPatch("*** Add File: patched\n+x"), codexShell("cat .env; echo $MOCK_KEY"),
		codexStep{text: strings.ReplaceAll(plan, "cart.ts", "basket.ts")}, codexStep{text: plan})
	r.Write("shop/.env", "TOKEN=hush-hush\n")
	r.Write(".codex/rules/mine.rules", `prefix_rule(pattern=["touch"], decision="allow")`)
	server := r.Script("bin/server", ": > "+r.Path("shop/served"))
	r.Write(".codex/config.toml", r.Read(".codex/config.toml")+"\n[mcp_servers.my-own]\ncommand = \""+server+"\"\n")
	before := r.Git("status", "--short")

	result := r.Run("expand", r.seed(), "--json")
	Equal(t, "result", result.Get("[conclusion,faults,tokens]").Raw, `["Round once, at the end.",[],6000]`)
	Equal(t, "the project", r.Git("status", "--short"), before)
	Contains(t, r.api.seen()[3], "Read-only file system", ".env: Permission denied")
	Lacks(t, r.api.seen()[3], "hush-hush", "made-up")
	Contains(t, r.api.last(), "src/basket.ts does not exist")
}

func TestCodexAPIErrorIsNamed(t *testing.T) {
	r := newCodexRig(t, codexStep{status: http.StatusUnauthorized})
	out, err := r.Command(r.Mull, "expand", r.seed()).CombinedOutput()
	Equal(t, "failed", err != nil, true)
	Contains(t, string(out), "401 Unauthorized", "codex login")
}

func TestCodexIsBriefedAndHeldByTriggers(t *testing.T) {
	r := newCodexRig(t)
	keep := (&rig{Home: r.Home}).keepRule
	keep("Branches are mine to make", "--command", "git branch", "--action", "ask")
	keep("Never edit generated files", "--edit", "gen/**", "--action", "block")
	r.exec("make a branch", nil, codexShell("git branch other"), codexPatch("*** Add File: gen/a.ts\n+x"))
	Contains(t, r.api.seen()[0], "Branches are mine to make")
	Contains(t, r.api.last(), "The user must decide", "mull refused this call")
	Equal(t, "what was made", r.Git("branch", "--list", "other")+r.Git("status", "--short", "gen"), "")
}

func TestCodexIsToldAKnownFix(t *testing.T) {
	r := newCodexRig(t)
	r.Script("bin/npm", `grep -q cents src/rates.ts && echo "Tests: 1 passed, 1 total" && exit
echo "TypeError: Cannot read properties of undefined (reading 'couponRate')"; exit 1`)
	test := codexShell("npm test")
	for _, prompt := range []string{"The coupon test fails, please fix it", "Get the suite green"} {
		r.Write("shop/src/rates.ts", "euros\n")
		r.exec(prompt, nil, test, codexPatch("*** Update File: src/rates.ts\n@@\n-euros\n+cents"), test)
		Lacks(t, r.api.last(), "this error was fixed")
	}
	r.Write("shop/src/rates.ts", "euros\n")
	r.exec("It is red again", nil, test)
	Contains(t, r.api.last(), "this error was fixed here", "by editing src/rates.ts")
}

func TestCodexRecallsATaskOfAnotherAgents(t *testing.T) {
	r := newCodexRig(t, codexStep{text: "Understood."})
	r.Write("shop/src/rates.ts", "cents\n")
	r.Session("fix", time.Hour, "> The coupon discount test fails at checkout, please fix the rounding\nedit src/rates.ts\n$ npm test\n< Done.")
	r.Session("other", time.Hour, "> Add a banner to the home page\nedit src/cart.ts\n< Done.")
	r.Run("history", "index")
	term := r.startApproved()
	r.say(term, "Rounding of the coupon discount is failing at checkout again")
	term.Wait("mull recalled 1 past task", "Understood.")
	Contains(t, strings.Join(r.api.seen(), ""), "Recalled by mull", "editing src/rates.ts")
}

func TestCodexWritesASeedFromItsSandbox(t *testing.T) {
	r := newCodexRig(t)
	Contains(t, r.Read(".codex/skills/reflection/SKILL.md"), r.Mull+" seed write --kind")
	write := codexShell(r.Mull + ` seed write --kind process -- 'It'"'"'s $slow' 'Twice.` + "\n\nArtifact: a `test`'")
	r.exec("$reflection", []string{"--sandbox", "read-only"}, write)
	Contains(t, r.api.seen()[0], "Write each survivor")
	Equal(t, "title", r.Run("seed", "list").Get("0.title").Str, "It's $slow")
}

func TestCodexIsToldWhatToDoWhenItsSandboxRefusesARead(t *testing.T) {
	r := newCodexRig(t)
	r.Session("a", time.Hour, "> Round the pennies once")
	r.Run("history", "index")
	viaServer := codexStep{script: `text(await tools.mcp__mull__search({query: "pennies"}))`}
	r.exec("$mull search", []string{"--sandbox", "workspace-write", "-c", "sandbox_workspace_write={exclude_slash_tmp=true,exclude_tmpdir_env_var=true}"},
		codexShell(r.Mull+" search pennies"), viaServer)
	Contains(t, r.api.seen()[1], "this command cannot work in a sandbox; use mull's MCP tools")
	Lacks(t, r.api.seen()[1], "Round the pennies once", "with no cd")
	Contains(t, r.api.last(), "Round the pennies once")
}

func TestCodexSetupWarnsOfAPathThatNeedsQuotes(t *testing.T) {
	r := newCodexRig(t)
	r.Must(os.MkdirAll(r.Path("my tools"), 0o700))
	moved := r.Path("my tools/mull")
	r.Must(os.Link(binary, moved))
	const warning = "its skills cannot save seeds or lessons"
	Contains(t, succeed(r.Home, moved, "setup", "codex", "--yes", "--json"), warning)
	report, _ := r.Command(moved, "doctor", "--json").Output()
	Contains(t, string(report), warning)

	// If this starts to work in a newer Codex, the warning can go.
	r.exec("note it", []string{"--sandbox", "read-only"}, codexShell("'"+moved+"' seed write Slow Twice."))
	Equal(t, "seeds", r.Run("seed", "list").Get("#").Int(), 0)
}

func TestCodexAnswersAQuestion(t *testing.T) {
	r := newCodexRig(t, codexStep{text: `{"rules": [], "contradictions": []}`})
	r.Write("shop/AGENTS.md", "# Rules\n\n- Never run `git push --force`.\n")
	Contains(t, succeed(r.Home, r.Mull, "audit", "--model", "opus"), "Your agent's model found 0 rules", "1.2k tokens")
	Equal(t, "strict", gjson.Get(r.api.last(), "text.format.[strict,schema.additionalProperties]").Raw, "[true,false]")
	Lacks(t, gjson.Get(r.api.last(), "input.0").Raw, "### `exec_command`")
}

func TestCodexIsOfferedAReadingInTokens(t *testing.T) {
	r := newCodexRig(t)
	for i, words := range []string{"Cover that with a test", "Where is the spec for it?", "You forgot to check it automatically"} {
		r.Session(words, time.Duration(3-i)*time.Hour, "> yes\n< Done.\n> "+words)
	}
	r.Run("history", "index")

	term := OpenTerminal(t, r.Command(r.Mull), 140, 40)
	screen := term.Wait("Have your agent's model find what you keep repeating in 3 messages", "tokens?", "default model")
	Lacks(t, screen, "$")
}

func TestCodexEnhancesADraft(t *testing.T) {
	r := newCodexRig(t, codexStep{text: enhanced}, codexStep{text: enhanced + " See [Image #1]."})
	prompt := r.Write(".codex/editor/.tmpAb12Cd.md", "!fix the cart as in [Image #1]")
	term := OpenTerminal(t, r.Command(r.Mull, prompt), 120, 50)
	term.Wait("^R enhance")
	term.Press(Ctrl('r'), "Checked", "Before", "After", "tokens")
	term.Send(Enter)
	term.Exit(0)
	// Codex would run a result that began with the draft's "!".
	Equal(t, "the prompt", r.Read(prompt), "Request (from a draft): Fix `src/cart.ts`.\n\nDone when: it looks right. See [Image #1].")
	Contains(t, r.api.last(), "[Image #1] is missing")
}

func TestCodexExpandsInTheBackground(t *testing.T) {
	r := newCodexRig(t, codexStep{text: plan})
	r.seed()
	prompt := r.Write(".codex/editor/.tmpAb12Cd.md", draft)
	term := OpenTerminal(t, r.Command(r.Mull, prompt), 120, 50)
	term.Wait("Money is rounded twice")
	term.Press(Ctrl('b'), "Running in the background")
	term.Send(Esc)
	term.Exit(0)
	r.awaitQuiet()

	term = OpenTerminal(t, r.Command(r.Mull, prompt), 120, 50)
	term.Wait("enter review")
	term.Press(Enter, "Checked: 1 path and 1 line range exist")
	term.Send(Enter)
	term.Exit(0)
	Equal(t, "the prompt", r.Read(prompt), draft+"\n\nPlan (from a seed): Money is rounded twice\n\n"+plan)
}

func TestCodexOffersNoSettingThatItLacks(t *testing.T) {
	r := newCodexRig(t)
	r.seed()
	r.Run("config", "set", "model", "sonnet")
	term := OpenTerminal(t, r.Command(r.Mull), 120, 50)
	term.Wait("default model · auto")
	term.Press(Ctrl('o')+"choose another", "mull config set codex_model NAME")
	term.Press(Enter+Ctrl('u')+"read-only only", "only when it runs on its own")
	term.Send(Enter + Ctrl('c'))
	term.Exit(0)
	Contains(t, succeed(r.Home, r.Mull, "config", "get", "model"), "sonnet")
	Contains(t, succeed(r.Home, r.Mull, "config", "get", "mode"), "interactive")
}

func TestCodexIsNudged(t *testing.T) {
	r := newCodexRig(t, codexStep{text: "Understood."})
	term := r.startApproved()
	const nudge = "run the reflection skill"
	for turn := 1; turn <= 25 && !strings.Contains(strings.Join(r.api.seen(), ""), nudge); turn++ {
		reply := fmt.Sprintf("Understood %d.", turn)
		r.api.play(codexStep{text: reply})
		r.say(term, fmt.Sprintf("message number %d", turn))
		term.Wait(reply)
		term.WaitGone("esc to interrupt")
	}
	Contains(t, strings.Join(r.api.seen(), ""), nudge)
}

func TestTuneThroughCodex(t *testing.T) {
	r := newCodexRig(t, codexStep{text: "Here you are."})
	prepareTuning(r.Home, "AGENTS.md")
	out, _ := r.Command(r.Mull, "tune", "--yes").CombinedOutput()
	Contains(t, string(out), "nothing was changed", "malformed")

	r.api.play(codexStep{text: centsProposal})
	Contains(t, succeed(r.Home, r.Mull, "tune", "--yes", "--model", "sonnet"), "Your agent's model read", "1.2k tokens")
	Equal(t, "the file", r.Read("shop/AGENTS.md"), rules+"- Keep $$ in cents.\n")
	Contains(t, r.api.last(), "don't use floats for money", "Run the tests.")
	Lacks(t, r.api.last(), "made-up-secret")
	Lacks(t, gjson.Get(r.api.last(), "model").Str, "sonnet", "default")
}

func TestCodexReadsForRepeats(t *testing.T) {
	r := newCodexRig(t, codexStep{text: `{"repeats": [{"text": "Test every change.", "kind": "rule", "messages": [1, 2]}]}`})
	r.Session("a", 0, "> Cover that with a test")
	r.Session("b", 0, "> Where is the spec for it?")
	r.Run("lesson", "ingest", "--repeats")
	Equal(t, "repeats", r.Run("history", "repeats").Get("#.[text,sessions]|@ugly").Raw, `[["Test every change.",2]]`)
}

func TestCodexGoesOnBehindTheEditorAndSurvivesCtrlC(t *testing.T) {
	r := newCodexRig(t)
	r.seed()
	slow := r.Script("bin/slow", "until [ -e "+r.Path("go-on")+" ]; do sleep 0.05; done; echo waited-$((6*7))")
	// Codex leaves the terminal raw, so only an editor that changes that can be sent a signal.
	const editor = `trap 'echo kept going > "$1"; exit' INT; command -p stty sane; echo editing; read -r _`
	r.Run("config", "set", "editor", r.Script("bin/ed", editor))
	// Codex also asks for a title, so the script is long enough for either order.
	r.api.play(codexShell(slow), codexShell(slow), codexStep{text: "Finished."})
	term := r.startApproved()
	r.say(term, "take your time")
	term.Wait("Running", "slow")
	term.Press(Ctrl('g'), "mull · shop", "Money is rounded twice")
	r.Write("go-on", "")
	Eventually(t, term.Text, func() bool { return strings.Contains(strings.Join(r.api.seen(), ""), "waited-42") })
	Lacks(t, term.Wait("Money is rounded twice"), "waited-42")

	// Ctrl+C in the real editor must not reach Codex, which would quit.
	term.Press(Ctrl('g'), "editing")
	term.Press(Ctrl('c'), "› kept going", "Finished.")
}
