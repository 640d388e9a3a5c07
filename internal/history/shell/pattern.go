package shell

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Pattern is a program with some of its arguments, such as "git push --force", or several such joined by "||".
type Pattern []*Invocation

// ParsePattern reads one.
func ParsePattern(words string) (Pattern, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(words), "")
	if err != nil || len(file.Stmts) != 1 {
		return nil, errNoPattern
	}
	return patternOf(file.Stmts[0])
}

var errNoPattern = errors.New(`it must be a program with its arguments, or several such joined by "||"`)

func patternOf(stmt *syntax.Stmt) (Pattern, error) {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		if len(cmd.Args) > 0 && len(stmt.Redirs) == 0 && !stmt.Negated && !stmt.Background {
			return Pattern{{layers: layersOf(withoutWildcard(wordsOfCall(cmd)))}}, nil
		}
	case *syntax.BinaryCmd:
		left, leftErr := patternOf(cmd.X)
		right, rightErr := patternOf(cmd.Y)
		if cmd.Op == syntax.OrStmt && leftErr == nil && rightErr == nil {
			return append(left, right...), nil
		}
	}
	return nil, errNoPattern
}

// withoutWildcard reads "git push *", as permission rules are written, since other arguments may always follow.
func withoutWildcard(words []string) []string {
	if last := len(words) - 1; last > 0 && words[last] == "*" && words[0] != "rm" {
		return words[:last]
	}
	return words
}

// WritesBetween returns the files that the line edits after its last step that matches first, up to one that matches last.
func (c Command) WritesBetween(first, last Pattern) (files []string) {
	isBetween := false
	for _, s := range c.steps {
		i := &Invocation{layers: layersOf(s.words)}
		switch {
		case first.Matches(i):
			isBetween = true
			files = nil
		case last.Matches(i):
			return files
		case isBetween:
			files = append(files, s.writes()...)
		}
	}
	return files
}

// Matches reports whether an invocation has the pattern's program and arguments, and any wrapper that the pattern names.
func (p Pattern) Matches(i *Invocation) bool {
	return slices.ContainsFunc(p, func(wanted *Invocation) bool {
		for at, layer := range i.layers {
			if fits(wanted.inner(), layer) && wanted.isWrappedBy(i.layers[:at]) {
				return true
			}
		}
		return false
	})
}

func (i *Invocation) isWrappedBy(wrappers [][]string) bool {
	for _, wanted := range i.layers[:len(i.layers)-1] {
		isSame := func(wrapper []string) bool { return headOf(wrapper) == headOf(wanted) }
		if !slices.ContainsFunc(wrappers, isSame) {
			return false
		}
	}
	return true
}

// headOf returns a layer's program, or the variable that it sets.
func headOf(layer []string) string {
	if isAssignment(layer[0]) {
		return layer[0]
	}
	return programName(layer[0])
}

// fits wants the flags anywhere, and the other words in their order. A subcommand must be in its own place.
func fits(wanted, words []string) bool {
	name := headOf(words)
	if name != headOf(wanted) {
		return false
	}
	// A rule about "python" alone is about that spelling, and wants "python3" in its place.
	if name == "python" && len(wanted) == 1 {
		return path.Base(wanted[0]) == path.Base(words[0])
	}
	wantedFlags, wantedRest := partArguments(name, wanted[1:])
	flags, rest := partArguments(name, words[1:])
	if slices.Contains(flags, "--help") && !slices.Contains(wantedFlags, "--help") {
		return false
	}
	for _, flag := range wantedFlags {
		if !hasSameFlag(flags, flag) {
			return false
		}
	}
	if withSubcommand.has(name) && len(wantedRest) > 0 {
		subcommand := subcommandOf(name, wanted[1:])
		if subcommand != "" && subcommand != subcommandOf(name, words[1:]) {
			return false
		}
	}
	for _, word := range wantedRest {
		at := slices.Index(rest, word)
		if at < 0 {
			return false
		}
		rest = rest[at+1:]
	}
	return true
}

// scriptRunners take "run test" and "test" for the same.
const scriptRunners set = "npm pnpm yarn bun"

func subcommandOf(name string, args []string) string {
	valued := globalFlags + " " + workspaceFlags
	switch name {
	case "git":
		valued = "-C -c --git-dir --work-tree --namespace"
	case "pnpm":
		args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-w" })
	}
	words := slices.DeleteFunc(operands(args, valued), func(word string) bool { return strings.HasPrefix(word, "+") })
	if scriptRunners.has(name) && first(words) == "run" && len(words) > 1 {
		return words[1]
	}
	return usualSpelling(name, first(words))
}

// spellings has, by program, the arguments that people write in two ways.
var spellings = map[string]string{
	"git --force": "-f", "rm --force": "-f", "rm --recursive": "-r",
	"npm i": "install", "pnpm i": "install", "bun i": "install", "npm t": "test",
}

func usualSpelling(name, arg string) string {
	if name == "rm" && isFlag(arg) {
		arg = strings.ReplaceAll(arg, "R", "r")
	}
	return cmp.Or(spellings[name+" "+arg], arg)
}

// messageFlags are followed by prose, which is no argument to match.
const messageFlags set = "--message --title --body"

// partArguments returns the flags, and the rest. "--name=value" gives the same as "--name value".
func partArguments(name string, args []string) (flags, rest []string) {
	for i := 0; i < len(args); i++ {
		arg := usualSpelling(name, args[i])
		if arg == "-n" && name == "git" && slices.Contains(rest, "commit") {
			arg = "--no-verify"
		}
		switch {
		case messageFlags.has(arg), name == "git" && (arg == "-m" || arg == "-am"):
			flags = append(flags, arg)
			i++
		case arg == "--", arg == "run" && scriptRunners.has(name) && i+1 < len(args):
		case isFlag(arg):
			flag, value, hasValue := strings.Cut(arg, "=")
			flags = append(flags, flag)
			if hasValue {
				rest = append(rest, path.Clean(value))
			}
		default:
			rest = append(rest, path.Clean(arg))
		}
	}
	return flags, rest
}

// hasSameFlag also finds "-rf" in "-fr" and in "-r -f".
func hasSameFlag(flags []string, wanted string) bool {
	if slices.Contains(flags, wanted) {
		return true
	}
	const longestCluster = len("-xdf")
	if strings.HasPrefix(wanted, "--") || len(wanted) > longestCluster {
		return false
	}
	return !strings.ContainsFunc(wanted[1:], func(letter rune) bool { return !hasShortFlag(flags, letter) })
}
