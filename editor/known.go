package editor

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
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
	{"code", "VS Code", wait, gotoFlag, "Visual Studio Code.app/Contents/Resources/app/bin/code"},
	{"code-insiders", "VS Code Insiders", wait, gotoFlag, ""},
	{"codium", "VSCodium", wait, gotoFlag, ""},
	{"cursor", "Cursor", wait, gotoFlag, "Cursor.app/Contents/Resources/app/bin/cursor"},
	{"zed", "Zed", wait, colonLine, "Zed.app/Contents/MacOS/cli"},
	{"zeditor", "Zed", wait, colonLine, ""},
	{"windsurf", "Windsurf", wait, gotoFlag, "Windsurf.app/Contents/Resources/app/bin/windsurf"},
	{"antigravity", "Antigravity", wait, gotoFlag, "Antigravity.app/Contents/Resources/app/bin/antigravity"},
	{"agy", "Antigravity (agy)", wait, gotoFlag, ""},
	{"subl", "Sublime Text", wait, colonLine, "Sublime Text.app/Contents/SharedSupport/bin/subl"},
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
			found = append(found, Choice{editor.title, editor.program})
			continue
		}
		app := filepath.Join("/Applications", editor.macApp)
		if info, err := os.Stat(app); err == nil && !info.IsDir() {
			quoted, _ := syntax.Quote(app, syntax.LangPOSIX)
			found = append(found, Choice{editor.title, quoted})
		}
	}
	return found
}

// arguments returns what follows the program's name when it is to edit args.
func (c Command) arguments(args []string) []string {
	own := slices.Clone(c.words[1:])
	program := strings.TrimSuffix(c.Name(), filepath.Ext(c.Name()))
	at := slices.IndexFunc(knownEditors, func(e knownEditor) bool {
		return e.program == program || e.macApp != "" && strings.HasSuffix(c.words[0], e.macApp)
	})
	if at < 0 {
		return append(own, args...)
	}
	editor := knownEditors[at]
	isWaitFlag := func(arg string) bool { return slices.Contains(editor.waitFlags, arg) }
	if len(editor.waitFlags) > 0 && !slices.ContainsFunc(slices.Concat(own, args), isWaitFlag) {
		own = append(own, editor.waitFlags[0])
	}
	if editor.openAt != nil && len(args) == 2 && regexp.MustCompile(`^\+\d+$`).MatchString(args[0]) {
		args = editor.openAt(args[1], args[0][1:])
	}
	return append(own, args...)
}
