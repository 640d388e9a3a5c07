package editor

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"mull/internal/text"
)

// knownEditor is an editor that mull can find by itself and knows how to wait for.
type knownEditor struct {
	program string
	title   string
	// waitFlags keep the command running until the file is closed; the first is the one added.
	waitFlags []string
	// openAt turns "+12 file" into the editor's own form. Nil means that it takes "+12".
	openAt func(file, line string) []string
	// macApp is the command inside /Applications, for when it is not on PATH.
	macApp string
}

var wait = []string{"--wait", "-w"}

func gotoFlag(file, line string) []string  { return []string{"--goto", file + ":" + line} }
func colonLine(file, line string) []string { return []string{file + ":" + line} }

// knownEditors are in order of preference: those that work on any terminal come first.
var knownEditors = []knownEditor{
	{program: "nvim", title: "Neovim"},
	{program: "vim", title: "Vim"},
	{program: "vi", title: "vi"},
	{program: "nano", title: "nano"},
	{program: "hx", title: "Helix"},
	{program: "micro", title: "micro"},
	{program: "emacs", title: "Emacs"},
	{
		program: "code", title: "VS Code", waitFlags: wait, openAt: gotoFlag,
		macApp: "Visual Studio Code.app/Contents/Resources/app/bin/code",
	},
	{program: "code-insiders", title: "VS Code Insiders", waitFlags: wait, openAt: gotoFlag},
	{program: "codium", title: "VSCodium", waitFlags: wait, openAt: gotoFlag},
	{
		program: "cursor", title: "Cursor", waitFlags: wait, openAt: gotoFlag,
		macApp: "Cursor.app/Contents/Resources/app/bin/cursor",
	},
	{
		program: "zed", title: "Zed", waitFlags: wait, openAt: colonLine,
		macApp: "Zed.app/Contents/MacOS/cli",
	},
	{program: "zeditor", title: "Zed", waitFlags: wait, openAt: colonLine},
	{
		program: "windsurf", title: "Windsurf", waitFlags: wait, openAt: gotoFlag,
		macApp: "Windsurf.app/Contents/Resources/app/bin/windsurf",
	},
	{
		program: "antigravity", title: "Antigravity", waitFlags: wait, openAt: gotoFlag,
		macApp: "Antigravity.app/Contents/Resources/app/bin/antigravity",
	},
	{program: "agy", title: "Antigravity (agy)", waitFlags: wait, openAt: gotoFlag},
	{
		program: "subl", title: "Sublime Text", waitFlags: wait, openAt: colonLine,
		macApp: "Sublime Text.app/Contents/SharedSupport/bin/subl",
	},
	{program: "gvim", title: "gVim", waitFlags: []string{"-f", "--nofork"}},
	{program: "mvim", title: "MacVim", waitFlags: []string{"-f", "--nofork"}},
}

// Choice is an editor found on this machine.
type Choice struct {
	Title string
	// Setting is the value for the editor setting that selects it.
	Setting string
}

// Installed lists the known editors that are on this machine, best fallback first.
func Installed() []Choice {
	var found []Choice
	for _, editor := range knownEditors {
		if _, err := exec.LookPath(editor.program); err == nil {
			found = append(found, Choice{Title: editor.title, Setting: editor.program})
			continue
		}
		app := filepath.Join("/Applications", editor.macApp)
		if info, err := os.Stat(app); err == nil && !info.IsDir() {
			quoted, _ := syntax.Quote(app, syntax.LangPOSIX)
			found = append(found, Choice{Title: editor.title, Setting: quoted})
		}
	}
	return found
}

// known returns what mull knows of the editor, if anything.
func (c Command) known() (knownEditor, bool) {
	program := strings.TrimSuffix(c.Name(), filepath.Ext(c.Name()))
	for _, editor := range knownEditors {
		isItsApp := editor.macApp != "" && strings.HasSuffix(c.words[0], editor.macApp)
		if editor.program == program || isItsApp {
			return editor, true
		}
	}
	return knownEditor{}, false
}

// lineArgument is how vi is told the line to open at, such as "+12".
var lineArgument = text.Pattern(`^\+\d+$`)

// arguments returns what follows the program's name when it is to edit args.
func (c Command) arguments(args []string) []string {
	own := slices.Clone(c.words[1:])
	editor, isKnown := c.known()
	if !isKnown {
		return append(own, args...)
	}
	isWaitFlag := func(arg string) bool { return slices.Contains(editor.waitFlags, arg) }
	if len(editor.waitFlags) > 0 && !slices.ContainsFunc(slices.Concat(own, args), isWaitFlag) {
		own = append(own, editor.waitFlags[0])
	}
	if editor.openAt != nil && len(args) == 2 && lineArgument().MatchString(args[0]) {
		args = editor.openAt(args[1], strings.TrimPrefix(args[0], "+"))
	}
	return append(own, args...)
}
