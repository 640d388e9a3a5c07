package main

import (
	"strings"
	"testing"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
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
	h.Run("expand", id, "--model", "gpt-5.5")
	Contains(t, h.Read("codex-calls"), "--model=gpt-5.5")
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
