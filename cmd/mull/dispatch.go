package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mull/editor"
)

// dispatch tells a mull command line from one that is meant for an editor.
func dispatch(args []string) error {
	if argument(args, 0) == "hook" && argument(args, 1) != "--help" {
		// A hook must exit 0, so it comes before any parsing, which could fail.
		answerHook(args[1:])
		return nil
	}
	c := &cli{}
	root := c.rootCommand()
	root.InitDefaultHelpFlag()
	root.InitDefaultVersionFlag()
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		return execute(root, args)
	}

	flags, rest := splitArguments(root, args)
	if cmd, depth := findCommand(root, rest); cmd != root {
		return executeCommand(root, cmd, depth, args)
	}

	switch {
	case len(rest) == 0 || len(rest) == 1 && editor.IsPromptFile(rest[0]):
		return execute(root, slices.Concat(flags, []string{"--"}, rest))
	case !slices.ContainsFunc(rest, func(arg string) bool { return !looksLikeFlag(arg) }):
		return execute(root, args)
	case isMistypedCommand(rest[0]) && !slices.Contains(args, "--"):
		return unknownCommand(root, rest[0], "to edit a new file of that name, run: mull ./"+rest[0])
	}
	// VISUAL may be "mull --all", and the editor would not know that flag.
	if len(flags) > 0 && slices.Equal(args[:len(flags)], flags) {
		args = args[len(flags):]
	}
	return c.handOver(args)
}

// executeCommand runs the command that the first depth words name, with its operands kept apart from its flags.
func executeCommand(root, cmd *cobra.Command, depth int, args []string) error {
	cmd.InitDefaultHelpFlag()
	flags, rest := splitArguments(cmd, args)
	path, operands := rest[:depth], rest[depth:]
	isUnknownFlag := looksLikeFlag
	if cmd.Name() == "search" {
		// There "-rf" is a word to look for, since mull's own flags are long.
		isUnknownFlag = func(arg string) bool { return strings.HasPrefix(arg, "--") && looksLikeFlag(arg) }
	}
	unknown := slices.IndexFunc(operands, isUnknownFlag)
	if unknown >= 0 && !slices.Contains(args, "--") {
		// Cobra is given only that flag, so that it refuses it by name.
		return execute(root, append(path, operands[unknown]))
	}
	return execute(root, slices.Concat(path, flags, []string{"--"}, operands))
}

func execute(root *cobra.Command, args []string) error {
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	return withSandboxHint(cmd, err)
}

// findCommand follows the leading words, and says how many of them name the command.
func findCommand(cmd *cobra.Command, words []string) (found *cobra.Command, depth int) {
	for _, child := range cmd.Commands() {
		if len(words) > 0 && child.Name() == words[0] {
			found, depth = findCommand(child, words[1:])
			return found, depth + 1
		}
	}
	return cmd, 0
}

// splitArguments separates the flags that cmd knows, with their values, from all else.
// So a rationale such as "- first point" stays text, as it does for cc-reflection.
func splitArguments(cmd *cobra.Command, args []string) (flags, rest []string) {
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return flags, append(rest, args[i+1:]...)
		}
		flag, hasValue := lookupFlag(cmd, args[i])
		if flag == nil {
			rest = append(rest, args[i])
			continue
		}
		needsNext := flag.NoOptDefVal == "" && !hasValue
		switch {
		case !needsNext:
			flags = append(flags, args[i])
		case i+1 == len(args):
			// Left last among the flags, it would swallow the "--" that follows them.
			rest = append(rest, args[i])
		default:
			flags = append(flags, args[i], args[i+1])
			i++
		}
	}
	return flags, rest
}

func lookupFlag(cmd *cobra.Command, arg string) (flag *pflag.Flag, hasValue bool) {
	if arg == "-h" {
		arg = "--help"
	}
	name, isLong := strings.CutPrefix(arg, "--")
	if !isLong {
		return nil, false
	}
	name, _, hasValue = strings.Cut(name, "=")
	return cmd.Flag(name), hasValue
}

const lowerCase = "abcdefghijklmnopqrstuvwxyz"

func looksLikeFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	word := strings.TrimPrefix(strings.TrimPrefix(name, "-"), "-")
	hasDashes := word != name && word != "" && word[0] != '-'
	return hasDashes && strings.Trim(strings.ToLower(word), lowerCase+"-_") == ""
}

// isMistypedCommand spares "mull seeds" from opening an empty file. Programs pass
// their editor a file that exists, or a path.
func isMistypedCommand(arg string) bool {
	_, err := os.Lstat(arg)
	return err != nil && arg != "" && arg[0] != '-' && strings.Trim(arg, lowerCase+"-") == ""
}
