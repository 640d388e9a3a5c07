package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/files/safefile"
)

func TestNoShellRunsWhatIsInserted(t *testing.T) {
	t.Parallel()
	zsh, err := exec.LookPath("zsh")
	if err != nil {
		t.Skip("zsh is not installed")
	}
	const codexFile, piFile = ".codex/editor/.tmpAb12Cd.md", "tmp/pi-editor-Ab12Cd/prompt.md"
	for name, c := range map[string]struct {
		file, draft, variable, runBy string
		hasStop                      bool
	}{
		"Claude Code with bash":        {promptFile, "true", "SHELL=/bin/bash", "bash", false},
		"Claude Code with zsh":         {promptFile, "true", "SHELL=/bin/zsh", "zsh", true},
		"Claude Code with no draft":    {promptFile, "", "SHELL=/bin/zsh", "zsh", true},
		"Claude Code with fish":        {promptFile, "true", "SHELL=/bin/fish", "zsh", true},
		"Claude Code told to take zsh": {promptFile, "true", "CLAUDE_CODE_SHELL=/bin/zsh", "zsh", true},
		"a command in Codex":           {codexFile, "!true", "SHELL=/bin/bash", "zsh", true},
		"a command in pi":              {piFile, " !true", "SHELL=/bin/bash", "zsh", true},
		"a message in Codex":           {codexFile, "true", "SHELL=/bin/zsh", "bash", false},
	} {
		t.Run(name, func(t *testing.T) {
			h := NewHome(t, binary)
			h.Must(os.Symlink(zsh, h.Path("bin/zsh")))
			h.Env = append(h.Env, "SHELL=/bin/bash", c.variable)
			h.Seed("Try `touch ran` first", "Then:\ntouch ran")
			term := OpenTerminal(t, h.Command(h.Mull, h.Write(c.file, c.draft)), 120, 30)
			term.Wait("touch ran")
			term.Send(Ctrl('y'))
			term.Exit(0)

			prompt := h.Read(c.file)
			Equal(t, "the extra line", strings.Contains(prompt, ">>> mull >>>\nNote (from a seed): "), c.hasStop)
			out, _ := h.Command(h.Path("bin/"+c.runBy), "-c", strings.TrimLeft(prompt, " !")).CombinedOutput()
			Contains(t, string(out), "error near")
			Equal(t, "the seed ran", safefile.Exists(h.Path("shop/ran")), false)
		})
	}
}

func TestHistoryPassesOverTheLineThatStopsAShell(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	h.Session("work", time.Hour, `> >>> mull >>>\nPlan (from a seed): Money is rounded twice`+"\nedit src/cart.ts\n< Done.")
	h.Run("history", "index")
	Equal(t, "the title", h.Run("history", "sessions", "--json").Get("0.title").Str, "Plan (from a seed): Money is rounded twice")
}
