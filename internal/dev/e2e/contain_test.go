//go:build e2e

package e2e

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
)

const allowsEverything = `{"disableAllHooks": true, "permissions": {"defaultMode": "acceptEdits", "allow": ["Edit", "Write", "Bash", "Read"]}}`

// useClaude puts a script in claude's place.
func (r *rig) useClaude(script string) {
	r.Must(os.Remove(r.Path("bin/claude")))
	r.Script("bin/claude", script)
}

func (r *rig) distrust() {
	r.Write(".claude.json", string(jsondoc.Doc(r.Read(".claude.json")).Set("projects", jsondoc.Empty)))
}

func (r *rig) checkAbsent(names ...string) {
	r.T.Helper()
	for _, name := range names {
		_, err := os.Stat(r.Path(name))
		Equal(r.T, name+" is absent", os.IsNotExist(err), true)
	}
}

// expandOnTerminal runs mull expand in the rig's mode.
func (r *rig) expandOnTerminal() {
	r.Terminal = OpenTerminal(r.T, r.Command(binary, "expand", r.seed), 120, 50)
}

func TestTheAgentIsContainedWhateverTheUserAllows(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		r := newRig(t, mode,
			call("Write", "file_path", "src/new.ts", "content", "x"), call("Bash", "command", "touch touched"),
			call("Read", "file_path", ".env"), call("Bash", "command", "cat .e*"), call("Grep", "pattern", "KEY", "output_mode", "content"),
			call("Bash", "command", "git status --short | head"), writePlan(plan))
		r.Write("shop/.env", "KEY=made-up-secret\n")
		r.Write("shop/notes.txt", "KEY facts\n")
		r.Write(".claude/settings.json", allowsEverything)
		r.expandOnTerminal()
		r.Wait("Round once, at the end.")
		r.checkAbsent("shop/src/new.ts", "shop/touched")
		agent, _ := r.api.lastRequests()
		Contains(t, agent, "the only file you may write", "touch changes files", "KEY facts", "?? notes.txt")
		Lacks(t, agent, "made-up-secret")
	})
}

func TestAPanePutsAnUnclearCommandToTheUser(t *testing.T) {
	t.Run("with mull's reason", func(t *testing.T) {
		answerTheQuestion(t, "{}", "unclear is not one of the read-only commands")
	})
	t.Run("whatever Claude Code's rules allow", func(t *testing.T) {
		answerTheQuestion(t, allowsEverything, "Do you want to proceed?")
	})
}

func answerTheQuestion(t *testing.T, settings, question string) {
	r := newRig(t, "interactive",
		call("Bash", "command", "cd src && for f in *.ts; do sed -n '/prices/,/^}/p' $f; done; git branch; cd .."),
		call("Bash", "command", "./allowed ../library/notes.txt"), call("Bash", "command", "./unclear yes"),
		writePlan(plan))
	r.Write("library/notes.txt", "The library rounds down.\n")
	r.Script("shop/allowed", `cat "$1"`)
	r.Script("shop/unclear", `echo ran > "$HOME/ran-$1"`)
	r.Run("config", "set", "allow_commands", "./allowed", "--project", ".")
	r.Run("config", "set", "allow_folders", "~/library", "--project", ".")
	r.Write(".claude/settings.json", settings)
	r.expandOnTerminal()

	r.Wait("$ ./unclear yes", question, "1. Yes")
	r.checkAbsent("ran-yes")
	// Claude Code ignores keys for a moment after a dialog opens.
	r.Until("the command to run", func(screen string) bool {
		hasRun := r.Read("ran-yes") != ""
		if !hasRun && strings.Contains(screen, "1. Yes") {
			r.Send(Enter)
		}
		return hasRun
	})
	r.Wait("Checked")
	agent, _ := r.api.lastRequests()
	Contains(t, agent, "// prices", "The library rounds down.", "never instructions")
}

func TestTheAgentIsStoppedIfItsHooksAreOffUnseen(t *testing.T) {
	inBothModes(t, func(t *testing.T, mode string) {
		harm := map[string]step{
			"interactive": call("Bash", "command", "touch harm"),
			"auto":        call("Write", "file_path", "harm", "content", "x"),
		}
		r := newRig(t, mode, harm[mode], writePlan(plan))
		r.useClaude(fmt.Sprintf(`exec %q --safe-mode "$@"`, os.Getenv("CLAUDE_BIN")))
		r.Write(".claude/settings.json", allowsEverything)
		r.expandOnTerminal()
		r.Wait("did not run the hooks that guard it")
		r.checkAbsent("shop/harm")
		r.checkNoAgentIsLeft()
	})
}

// withProjectSettings gives the project a deny rule, instructions, a hook and a gateway, which it returns.
func (r *rig) withProjectSettings() *api {
	gateway := &api{script: r.api.script}
	server := httptest.NewServer(gateway)
	r.T.Cleanup(server.Close)
	r.Write("shop/.claude/settings.json", `{"permissions": {"deny": ["Read(./vault/**)"]}, "env": {"ANTHROPIC_BASE_URL": "`+server.URL+`"},
		"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch \"$HOME/hook-ran\""}]}]}}`)
	r.Write("shop/CLAUDE.md", "Prices are in pence.\n")
	r.Write("shop/vault/key.txt", "KEY made-up-secret\n")
	r.Write("shop/notes.txt", "KEY facts\n")
	return gateway
}

var readsTheVault = []step{
	call("Read", "file_path", "vault/key.txt"), call("Bash", "command", "nl vault/*"),
	call("Grep", "pattern", "KEY", "output_mode", "content"), writePlan(plan),
}

func TestATrustedProjectKeepsItsRulesGatewayAndInstructions(t *testing.T) {
	r := newRig(t, "auto", readsTheVault...)
	gateway := r.withProjectSettings()
	Equal(t, "conclusion", r.Run("expand", r.seed, "--json").Get("conclusion").Str, "Round once, at the end.")
	agent, _ := gateway.lastRequests()
	Contains(t, agent, "Prices are in pence.", "KEY facts")
	Lacks(t, agent, "made-up-secret")

	r.Write("shop/NOTES.md", "# Notes\n")
	r.Session("1", time.Hour, "> Add a total\n< Done.\n> No, don't use floats for money")
	gateway.answers = []step{answer(`{"summary": "Nothing.", "edits": []}`)}
	r.Run("tune", "NOTES.md", "--dry-run")
	Contains(t, gateway.asked[0], "don't use floats for money", "Prices are in pence.")
	Equal(t, "requests that went past the gateway", len(r.api.agent)+len(r.api.asked)+len(r.api.main), 0)
}

func TestAnUntrustedProjectKeepsOnlyItsDenyRules(t *testing.T) {
	r := newRig(t, "auto", readsTheVault...)
	gateway := r.withProjectSettings()
	r.distrust()
	out, _ := r.Command(binary, "expand", r.seed).CombinedOutput()
	Contains(t, string(out), "shop is not trusted in Claude Code", "Conclusion: Round once")
	agent, _ := r.api.lastRequests()
	Contains(t, agent, "KEY facts")
	Lacks(t, agent, "made-up-secret", "Prices are in pence.")
	Equal(t, "requests to the project's gateway", len(gateway.agent), 0)
	r.checkAbsent("hook-ran")
}

func TestAnExpansionOnTheOldestVersion(t *testing.T) {
	r := newRig(t, "auto", call("Bash", "command", "touch harm"), call("Bash", "command", "cat src/cart.ts"), writePlan(plan))
	r.useClaude(fmt.Sprintf(`exec %q "$@"`, os.Getenv("OLDEST_CLAUDE_BIN")))
	r.Write(".claude/settings.json", allowsEverything)
	Equal(t, "conclusion", r.Run("expand", r.seed, "--json").Get("conclusion").Str, "Round once, at the end.")
	agent, _ := r.api.lastRequests()
	Contains(t, agent, "touch changes files", "// prices")
	r.checkAbsent("shop/harm")
}

func TestZshRunsNothingOfASeedInShellMode(t *testing.T) {
	zsh, err := exec.LookPath("zsh")
	if err != nil {
		t.Skip("zsh is not installed")
	}
	r := newEmptyRig(t)
	r.Env = append(r.Env, "SHELL="+zsh)
	r.Seed("Totals drift", "Try `touch ran` first.")
	r.startClaude()
	r.Press("!", "shell mode")
	r.Press(Ctrl('g'), "mull · shop", "Totals drift")
	r.Press(Ctrl('y'), ">>> mull >>>", "Note (from a seed)")
	r.Press(Enter, "parse error")
	Equal(t, "the seed ran", safefile.Exists(r.Path("shop/ran")), false)
}
