package main

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
)

// standInCodex notes its arguments, and ends each turn with that message after so many tokens.
func standInCodex(h *Home, message string, tokens int) {
	event := jsondoc.Empty.Set("type", "item.completed").Set("item.type", "agent_message").Set("item.text", message)
	end := jsondoc.Empty.Set("type", "turn.completed").Set("usage.input_tokens", tokens)
	events := h.Write("codex-events", string(event)+"\n"+string(end)+"\n")
	h.Script("bin/codex", `[ "$1" = mcp ] && echo '[]' && exit
echo "$@" >> `+h.Path("codex-calls")+"\ncat >/dev/null\ncat "+events)
}

func TestSetupInCodexKeepsEveryOtherByte(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	files := map[string]string{
		".codex/.env":       "\ufeffKEY=hush-hush\r\nVISUAL='cat -u'",
		".codex/hooks.json": "\ufeff{\r\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{\"command\": \"mine\"}]}], \"PreToolUse\": []}\r\n}",
	}
	for name, content := range files {
		h.Write(name, content)
	}
	Contains(t, h.Run("setup", "codex", "--yes", "--json").Get("notes").Raw, "approved")
	Contains(t, h.Read(".codex/.env"), "VISUAL='cat -u'\r\nVISUAL=\""+h.Mull)
	Contains(t, h.Read(".codex/hooks.json"), `[{"hooks": [{"command": "mine"}]},`, "mull-hook codex")
	Contains(t, h.Everything(".config"), "cat -u")
	Equal(t, "a second setup", h.Run("setup", "codex", "--yes", "--json").Get("changes").Raw, "[]")

	h.Run("uninstall", "--yes")
	for name, content := range files {
		Equal(t, name, h.Read(name), content)
	}
}

func TestUninstallLeavesNothingEmptyInCodex(t *testing.T) {
	t.Parallel()
	const own = "model = \"gpt-mine\"\n"
	const othersApproval = "\n[hooks.state.\"other:stop:0:0\"]\ntrusted_hash = \"sha256:2\"\n"
	for name, c := range map[string]struct{ following, left string }{
		"at the end":                     {"", ""},
		"before another table":           {"\n[tui]\nanimations = false\n", "\n[tui]\nanimations = false\n"},
		"before another hook's approval": {othersApproval, "\n[hooks.state]\n" + othersApproval},
	} {
		t.Run(name, func(t *testing.T) {
			h := NewHome(t, binary)
			h.Write(".codex/config.toml", own)
			h.Run("setup", "codex", "--yes")
			approval := "\n[hooks.state]\n\n[hooks.state.\"" + h.Path(".codex/hooks.json") + ":stop:0:0\"]\ntrusted_hash = \"sha256:1\"\n"
			h.Write(".codex/config.toml", h.Read(".codex/config.toml")+approval+c.following)

			h.Run("uninstall", "--yes")
			Equal(t, "the settings", h.Read(".codex/config.toml"), own+c.left)
			left, _ := filepath.Glob(h.Path(".codex/*"))
			Equal(t, "what is left", strings.Join(left, " "), h.Path(".codex/config.toml"))
		})
	}
}

func TestSetupInCodexLeavesDamagedHooksAlone(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	h.Write(".codex/hooks.json", `{"hooks": []}`)
	out, _ := h.Command(h.Mull, "setup", "codex", "--yes").CombinedOutput()
	Contains(t, string(out), `hooks.json: "hooks" is not an object`)
	Lacks(t, h.Everything(".codex"), "mull")
}

func TestCodexGetsOnlyAModelOfItsOwn(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	standInCodex(h, "Conclusion: Fine.\n\nDone when: now.", 1500)
	id := h.Seed("Totals drift", "By a cent.")
	out, err := h.Command(h.Mull, "expand", id, "--model", "sonnet").CombinedOutput()
	h.Must(err)
	Contains(t, string(out), "Done, for 1.5k tokens")
	Lacks(t, h.Read("codex-calls"), "--model")
	h.Run("config", "set", "model", "claude-opus-4-5")
	h.Run("config", "set", "pi_model", "google/gemini")
	h.Run("expand", id)
	Lacks(t, h.Read("codex-calls"), "--model")

	h.Run("config", "set", "codex_model", "gpt-mini")
	h.Run("expand", id)
	Contains(t, h.Read("codex-calls"), "--model=gpt-mini")
	h.Run("expand", id, "--model", "gpt-5.5")
	Contains(t, h.Read("codex-calls"), "--model=gpt-5.5")

	standInCodex(h, `{"repeats": []}`, 1500)
	h.Session("a", 0, "> Cover that with a test")
	h.Run("lesson", "ingest", "--repeats", "--model", "gpt-reader")
	Contains(t, h.Read("codex-calls"), "--model=gpt-reader")
}

func TestTuneKeepsAGatewaysNameForAModel(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	standInCodex(h, "", 0)
	h.Write("shop/AGENTS.md", "# Rules\n")
	h.Run("config", "set", "codex_model", "openai/gpt-mine")
	Equal(t, "the setting's", h.Run("tune", "config", "AGENTS.md").Get("0.model").Str, "openai/gpt-mine")
	reflect := h.Write("reflect.json", `{"targets": [{"path": "AGENTS.md", "model": "openai/gpt-5.5"}]}`)
	Equal(t, "pi-reflect's", h.Run("tune", "config", "--config", reflect).Get("0.model").Str, "gpt-5.5")
}

// said returns all that a command prints, whether or not it fails.
func said(h *Home, args ...string) string {
	out, _ := h.Command(h.Mull, args...).CombinedOutput()
	return strings.Join(strings.Fields(string(out)), " ")
}

func TestOneAgentIsCheckedAndUninstalledAlone(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	standInCodex(h, "", 0)
	for _, name := range []string{"claude", "codex", "cursor"} {
		h.Run("setup", name, "--yes")
	}
	Contains(t, said(h, "doctor"), "if you do not use it, run: mull uninstall claude")
	Lacks(t, said(h, "doctor", "--host", "codex"), "Claude Code")

	before := h.Everything(".codex", ".cursor")
	Contains(t, said(h, "uninstall", "pi", "--yes"), "not set up in pi")
	Contains(t, said(h, "uninstall", "claude", "--yes"), "Restart Claude Code to")
	Equal(t, "the other agents' files", h.Everything(".codex", ".cursor"), before)
	Lacks(t, h.Everything(".claude"), "mull-hook")
	Lacks(t, said(h, "doctor"), "Claude Code")

	h.Run("uninstall", "--host", "codex", "--yes")
	Lacks(t, h.Everything(".codex"), "mull")
	Contains(t, h.Everything(".cursor"), h.Mull)
}

func TestSetupServesEveryAgentThatItFinds(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	for _, name := range []string{"claude", "codex", "pi"} {
		h.Script("bin/"+name, "true")
	}
	Contains(t, said(h, "setup", "--yes"), "Restart Claude Code, Codex and pi and press")
}

func TestSetupWithNoAgentNamesTheOthers(t *testing.T) {
	t.Parallel()
	Contains(t, said(NewHome(t, binary), "setup", "--dry-run"), "No coding agent is on PATH", "mull setup codex", "mull setup pi")
}

func TestDoctorMissesAProvidersKey(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	h.Script("bin/codex", "echo codex-cli 1.0.0")
	h.Write(".codex/config.toml", "model_provider = \"own\"\n[model_providers.own]\nenv_key = \"OWN_KEY\"\n")
	Contains(t, said(h, "doctor"), "not logged in: OWN_KEY is not set")
	Contains(t, said(h.WithEnv("OWN_KEY=made-up"), "doctor"), "1.0.0, logged in")
	h.Write(".codex/.env", "OWN_KEY=made-up\n")
	Contains(t, said(h, "doctor"), "1.0.0, logged in")
}

func TestCodexWarnsOnceAndIsShownInTokens(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	standInCodex(h, "Conclusion: Fine.\n\nChange `src/basket.ts`.\n\nDone when: now.", 500)
	const warning = `{"type": "item.completed", "item": {"type": "error", "message": "Ignoring a role"}}` + "\n"
	h.Write("codex-events", warning+warning+h.Read("codex-events"))
	steps := said(h, "expand", h.Seed("Totals drift", "By a cent."))
	Equal(t, "turns", strings.Count(h.Read("codex-calls"), "--ephemeral"), 3)
	Equal(t, "warnings", strings.Count(steps, "Ignoring a role"), 1)
	stats := said(h, "stats")
	Contains(t, stats, "used 1.5k tokens in 1 model call")
	Lacks(t, stats, "$")
}

func TestCtrlGBeforeCodexsFirstPromptFindsRepeats(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	standInCodex(h, "", 0)
	h.Run("setup", "codex", "--yes")
	for i, task := range []string{"speed up the cart", "translate the receipts", "drop the banner"} {
		h.Session(task, time.Duration(i+1)*time.Hour, "> "+task+", and update the changelog\n< Done.")
	}
	term := OpenTerminal(t, h.Command(h.Mull, h.Write(".codex/editor/.tmpAb12Cd.md", "")), 120, 40)
	term.Wait("Update the changelog", "default model · auto · no turns")
}

func TestTheDemoUsesTheAgentThatIsThere(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	standInCodex(h, "", 0)
	h.Write(".codex/config.toml", `model = "gpt-mine"`)
	term := OpenTerminal(t, h.Command(h.Mull, "demo"), 120, 40)
	term.Wait("Enter starts your own codex", "gpt-mine · auto")
	term.Send(Esc)
	Contains(t, term.Exit(0), "Nothing was chosen")
	for _, name := range []string{".local", ".config", ".claude"} {
		Equal(t, name+" was made", safefile.Exists(h.Path(name)), false)
	}
}

func TestTokensCountAgainstTheDailyCap(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	standInCodex(h, "Conclusion: Fine.\n\nDone when: now.", 90_000_000)
	h.Run("expand", h.Seed("Totals drift", "By a cent."), "--background")
	Eventually(t, func() string { return "the run is not in the ledger" }, func() bool {
		return h.Run("stats", "--json").Get("cost.unpriced_tokens").Int() == 90_000_000
	})
	out, _ := h.Command(h.Mull, "expand", h.Seed("Another", "Too."), "--background").CombinedOutput()
	Contains(t, string(out), "is spent or taken")
	Equal(t, "calls", strings.Count(h.Read("codex-calls"), "--ephemeral"), 1)
}
