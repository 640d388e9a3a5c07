package main

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mull/internal/text"
)

const introduction = `mull is your editor behind Ctrl+G in Claude Code, Codex and pi. It keeps what
you repeat as rules for the agent, and turns a noted seed into a checked plan.

  mull setup     wire it in; then, in your agent: Ctrl+G, Enter, Enter
  mull demo      try it on a throwaway project
  mull [FILE]    the browser; a file that is no prompt goes to your real editor
`

// helpGroups order the commands that the introduction does not name. The last group has one line.
var helpGroups = []struct{ title, commands string }{
	{"Seeds", "seed expand enhance"},
	{"History", "history search status"},
	{"Lessons", "lesson context init"},
	{"Recall", "recall task"},
	{"Improve", "audit tune stats"},
	{"Set-up", "config doctor join mcp upgrade uninstall completion hook"},
}

// overview fits a terminal of 80 by 24, with the shell's prompt below it.
func overview(root *cobra.Command) string {
	var out strings.Builder
	out.WriteString(introduction + "\n")
	for _, group := range helpGroups[:len(helpGroups)-1] {
		for name := range strings.FieldsSeq(group.commands) {
			cmd, _ := findCommand(root, []string{name})
			fmt.Fprintf(&out, "%-9s%-9s%s\n", group.title, name, cmd.Short)
			group.title = ""
		}
	}
	last := helpGroups[len(helpGroups)-1]
	fmt.Fprintf(&out, "%-9s%s\n", last.title, strings.ReplaceAll(last.commands, " ", ", "))
	return out.String() + "Each takes --help, --json, --project DIR, --all and --yes. Also: mull --version"
}

const helpWidth = 80

var lineBreakInProse = text.Pattern(`(?m)^(\S.*)\n(\S)`)

// reflowed fits prose to the help's width. Indented lines stay as they are.
func reflowed(long string) string {
	for lineBreakInProse().MatchString(long) {
		long = lineBreakInProse().ReplaceAllString(long, "$1 $2")
	}
	// Wordwrap would also break a flag at its hyphens.
	const hyphen = "\u2011"
	wrapped := ansi.Wordwrap(strings.ReplaceAll(long, "-", hyphen), helpWidth, "")
	return strings.ReplaceAll(wrapped, hyphen, "-")
}

func useOverview(root *cobra.Command) {
	cobra.AddTemplateFunc("wrapped", func(flags *pflag.FlagSet) string {
		return flags.FlagUsagesWrapped(helpWidth)
	})
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages |", " | wrapped |"))
	usual := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd != root {
			cmd.Long = reflowed(cmd.Long)
			usual(cmd, args)
			return
		}
		fmt.Fprintln(cmd.OutOrStdout(), overview(root))
	})
}
