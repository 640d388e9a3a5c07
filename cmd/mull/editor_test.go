package main

import (
	"fmt"
	"os"
	"testing"

	. "mull/internal/dev/testkit"
)

func useEditor(h *Home, body string) {
	h.Env = append(h.Env, "VISUAL=mull", "EDITOR="+h.Script("my tools/my editor", body))
}

func TestEditingTheDraftThenExits(t *testing.T) {
	t.Parallel()
	for _, exit := range []string{"0", "1"} {
		t.Run("editor exits "+exit, func(t *testing.T) {
			h, _ := twoSeeds(t)
			useEditor(h, `printf edited > "$1"; exit `+exit)
			term := openBrowser(h, "original")
			term.Send(Ctrl('g'))
			term.Exit(0)
			Equal(t, "prompt", h.Read(promptFile), "edited")

			term = openBrowser(h, "")
			choose(term, "Get back")
			term.Wait("▌ original")
		})
	}
}

func TestCtrlCInTheEditorSparesTheParent(t *testing.T) {
	t.Parallel()
	for file, after := range map[string]string{promptFile: "status 130", "CLAUDE.md": "exit 130"} {
		t.Run(file, func(t *testing.T) {
			h, _ := twoSeeds(t)
			useEditor(h, "echo EDITING; exec sleep 600")
			h.Env = append(h.Env, "CLAUDE_CODE_ENTRYPOINT=cli")
			parent := `trap 'touch ../interrupted' INT; mull "$1"; echo "exit $?"; read -r line; echo "read $line"`
			term := OpenTerminal(t, h.Command("sh", "-c", parent, "sh", h.Write(file, "draft")), 120, 30)
			if file == promptFile {
				term.Wait("Money")
				term.Send(Ctrl('g'))
			}
			term.Wait("EDITING")
			term.Press(Ctrl('z'), "^Z")
			term.Press(Ctrl('c'), after)
			if file == promptFile {
				term.Press(Ctrl('c'), "exit 0")
			}
			term.Press("on"+Enter, "read on") // the parent has the terminal back
			term.Exit(0)
			_, err := os.Stat(h.Path("interrupted"))
			Equal(t, "the parent was spared", os.IsNotExist(err), true)
		})
	}
}

func TestOnePressIsEnoughWhenSetAndTheDraftIsNotEmpty(t *testing.T) {
	h, _ := twoSeeds(t)
	useEditor(h, `printf ' and more' >> "$1"`)
	h.Run("config", "set", "edit_draft_first", "true")
	OpenTerminal(t, h.Command(h.Mull, h.Write(promptFile, "draft")), 80, 24).Exit(0)
	Equal(t, "prompt", h.Read(promptFile), "draft and more")
	openBrowser(h, "").Wait("Money")
}

func TestTheParentsStatusIsHeeded(t *testing.T) {
	h, _ := twoSeeds(t)
	useEditor(h, `printf answer > "$1"`)
	session := fmt.Sprintf(".claude/sessions/%d.json", os.Getpid())
	h.Write(session, `{"sessionId": "s", "status": "busy"}`)
	openBrowser(h, "").Wait("Claude Code is paused mid-turn")

	// Ctrl+G on the answer to a question wants an editor.
	h.Write(session, `{"sessionId": "s", "status": "waiting"}`)
	OpenTerminal(t, h.Command(h.Mull, h.Write(promptFile, "")), 80, 24).Exit(0)
	Equal(t, "prompt", h.Read(promptFile), "answer")
}

func TestCodexPromptFileOpensTheBrowser(t *testing.T) {
	h, _ := twoSeeds(t)
	OpenTerminal(t, h.Command(h.Mull, h.Write("shop/.codex/editor/.tmpAb12Cd.md", "from codex")), 80, 24).Wait("draft  from codex")
}

func TestEditingASeedInTheEditor(t *testing.T) {
	h, money := twoSeeds(t)
	useEditor(h, `sed -f ../edit.sed "$1" > ../edited && cat ../edited > "$1"`)
	term := openBrowser(h, "")
	h.Write("edit.sed", "s/rounded twice/in cents/")
	term.Press(Ctrl('e'), "Saved the seed", "▌🌱 Money is in cents")
	Equal(t, "anchor", h.Run("seed", "get", money).Get("anchors.0.context_start_text").Str, "export function total")
	term.Press(Ctrl('z'), "▌🌱 Money is rounded twice")

	h.Write("edit.sed", "s/^Kind:/Kind: bogus/")
	term.Press(Ctrl('e'), `no kind "bogus"`, "your edit is kept in")
}

func TestTheMenuOffersTheInstalledEditors(t *testing.T) {
	h, _ := twoSeeds(t)
	h.Script("bin/cursor", `printf '%s' "$1" > "$2"`)
	term := openBrowser(h, "")
	choose(term, "Editor")
	Lacks(t, term.Wait("▌ Cursor"), "Zed")
	term.Send(Enter + Esc + Ctrl('g'))
	term.Exit(0)
	Equal(t, "the editor's first argument", h.Read(promptFile), "--wait")
}
