//go:build e2e

package e2e

import (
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

	term := OpenTerminal(t, r.Command("codex", "--no-daemon"), 120, 50)
	term.Wait("Trust all")
	// The dialog throws keys away until they pause, so the key is repeated slowly.
	repeat := time.Tick(300 * time.Millisecond)
	term.Until("the choice to trust them", func(screen string) bool {
		select {
		case <-repeat:
			term.Send("2")
		default:
		}
		return strings.Contains(screen, "› 2. Trust all")
	})
	term.Send(Enter)
	term.Until("the approval", func(string) bool { return strings.Contains(r.Read(".codex/config.toml"), "trusted_hash") })
	term.Wait("Ask Codex to do anything", "default · ~/shop")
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
	Lacks(t, r.Read(".codex/config.toml"), "mull", "trusted_hash")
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

func TestCodexWritesASeedFromItsSandbox(t *testing.T) {
	r := newCodexRig(t)
	Contains(t, r.Read(".codex/skills/reflection/SKILL.md"), r.Mull+" seed write --kind")
	write := codexShell(r.Mull + ` seed write --kind process -- 'It'"'"'s $slow' 'Twice.` + "\n\nArtifact: a `test`'")
	r.exec("$reflection", []string{"--sandbox", "read-only"}, write)
	Contains(t, r.api.seen()[0], "Write each survivor")
	Equal(t, "title", r.Run("seed", "list").Get("0.title").Str, "It's $slow")
}

func TestCodexAnswersAQuestion(t *testing.T) {
	r := newCodexRig(t, codexStep{text: `{"rules": [], "contradictions": []}`})
	r.Write("shop/AGENTS.md", "# Rules\n\n- Never run `git push --force`.\n")
	Contains(t, succeed(r.Home, r.Mull, "audit", "--model", "opus"), "1.2k tokens")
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
