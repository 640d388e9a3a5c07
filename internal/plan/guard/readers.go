package guard

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mull/internal/project"
	"mull/internal/text"
)

// reader is a program that only reads, unless it is given one of the flags that are refused here.
// Those write, run another program, or reach files that the command line does not name.
type reader struct {
	refusedShort string
	refusedLong  []string
	// check adds what a list of flags cannot express.
	check        func(args []string) error
	readsNoFiles bool
	// takesPattern is set if its first operand is a pattern, and not a file.
	takesPattern bool
}

var readers = map[string]reader{
	"cat":  {},
	"cut":  {},
	"head": {},
	"ls":   {},
	"nl":   {},
	"stat": {},

	"echo":   {readsNoFiles: true},
	"printf": {readsNoFiles: true, refusedShort: "v"},
	"pwd":    {readsNoFiles: true},
	"tr":     {readsNoFiles: true},
	"true":   {readsNoFiles: true},

	"find": {check: onlyFinds},
	"sed":  {check: onlyPrintsLines},
	"uniq": {check: onlyFilters},

	"diff": {refusedShort: "rNP", refusedLong: []string{"recursive", "new-file", "unidirectional-new-file"}},
	"tail": {refusedShort: "fF", refusedLong: []string{"follow"}},
	"wc":   {refusedLong: []string{"files0-from"}},
	"sort": {
		refusedShort: "oT",
		refusedLong:  []string{"output", "compress-program", "temporary-directory", "files0-from"},
	},
	"grep": {
		takesPattern: true,
		refusedShort: "rRd",
		refusedLong:  []string{"recursive", "dereference-recursive", "directories"},
	},
	"rg": {
		takesPattern: true,
		refusedShort: "uzLg.t",
		refusedLong: []string{
			"pre", "hostname-bin", "hidden", "unrestricted", "search-zip", "follow",
			"glob", "iglob", "type", "type-add", "ignore-file",
		},
	},
	"git": {
		check: onlyReadsHistory,
		refusedLong: []string{
			"output", "ext-diff", "textconv", "filters", "no-index", "untracked",
			"no-exclude-standard", "open-files-in-pager", "show-signature", "help",
		},
	},
}

var (
	gitReaders = []string{
		"log", "show", "blame", "diff", "status", "grep",
		"ls-files", "ls-tree", "rev-parse", "rev-list", "shortlog", "merge-base",
	}
	refusedFindActions = []string{"-exec", "-ok", "-delete", "-fprint", "-fls", "-files0-from", "-follow", "-L"}
	// printsLines matches a sed script such as 10,20p;30p.
	printsLines = text.Pattern(`^(\d+(,(\d+|\$))?p;?)+$`)
)

// Commands names the allowed commands, for the agent's instructions.
func Commands() string {
	names := slices.Sorted(maps.Keys(readers))
	names = slices.DeleteFunc(names, func(name string) bool { return name == "git" })
	return strings.Join(names, ", ") + ", and git " + strings.Join(gitReaders, "/")
}

// refusedFlagError is a flag that a reader may not be given.
type refusedFlagError struct{ program, flag string }

func (e refusedFlagError) Error() string { return e.program + " " + e.flag + " is not allowed here" }

func (p reader) checkArguments(name string, args []string) error {
	if at := slices.IndexFunc(args, p.refuses); at >= 0 {
		return refusedFlagError{program: name, flag: args[at]}
	}
	if p.check != nil {
		return p.check(args)
	}
	return nil
}

func (p reader) refuses(arg string) bool {
	long, isLong := strings.CutPrefix(arg, "--")
	if !isLong {
		return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg[1:], p.refusedShort)
	}
	name, _, _ := strings.Cut(long, "=")
	if name == "" {
		return false
	}
	// Programs accept any unambiguous start of a long flag.
	return slices.ContainsFunc(p.refusedLong, func(flag string) bool { return strings.HasPrefix(flag, name) })
}

func isFlag(arg string) bool { return strings.HasPrefix(arg, "-") && arg != "-" && arg != "--" }

// onlyFilters is for uniq, whose second operand is a file to write.
func onlyFilters(args []string) error {
	for _, arg := range args {
		if !isFlag(arg) {
			return errors.New("uniq may only filter a pipe")
		}
	}
	return nil
}

func onlyPrintsLines(args []string) error {
	startsRight := len(args) >= 2 && args[0] == "-n" && printsLines().MatchString(args[1])
	if !startsRight || slices.ContainsFunc(args[2:], isFlag) {
		return errors.New("sed may only print lines, as in: sed -n 10,20p FILE")
	}
	return nil
}

func onlyFinds(args []string) error {
	for _, arg := range args {
		for _, action := range refusedFindActions {
			if strings.HasPrefix(arg, action) {
				return fmt.Errorf("find %s is not allowed here", arg)
			}
		}
	}
	return nil
}

func onlyReadsHistory(args []string) error {
	if len(args) > 0 && args[0] == "--no-pager" {
		args = args[1:]
	}
	if slices.Equal(args, []string{"branch", "--show-current"}) {
		return nil
	}
	if len(args) == 0 || !slices.Contains(gitReaders, args[0]) {
		allowed := strings.Join(gitReaders, "/")
		return fmt.Errorf("git may only be run as git %s, with no options before that word", allowed)
	}
	// History holds files that are no longer on disk.
	if slices.ContainsFunc(args, project.IsSecret) {
		return errSecret
	}
	if args[0] == "grep" {
		// Its -O opens the files that match in another program.
		return reader{refusedShort: "O"}.checkArguments("git grep", args)
	}
	return nil
}
