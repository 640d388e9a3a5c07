package guard

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"mull/internal/project"
)

// reader is a program that only reads, unless given one of the flags listed here.
// Those write, run another program, or reach files that the guard cannot see named.
type reader struct {
	shortFlags string
	longFlags  []string
	// check adds what flags cannot express.
	check        func(args []string) error
	readsNoFiles bool
	takesPattern bool
}

var readers = map[string]reader{
	"cat": {}, "head": {}, "ls": {}, "nl": {}, "stat": {}, "cut": {},
	"pwd": {readsNoFiles: true}, "echo": {readsNoFiles: true}, "tr": {readsNoFiles: true}, "true": {readsNoFiles: true},
	"tail":   {shortFlags: "fF", longFlags: []string{"follow"}},
	"wc":     {longFlags: []string{"files0-from"}},
	"sort":   {shortFlags: "oT", longFlags: []string{"output", "compress-program", "temporary-directory", "files0-from"}},
	"uniq":   {check: onlyFlags},
	"printf": {shortFlags: "v", readsNoFiles: true},
	"diff":   {shortFlags: "rNP", longFlags: []string{"recursive", "new-file", "unidirectional-new-file"}},
	"grep":   {takesPattern: true, shortFlags: "rRd", longFlags: []string{"recursive", "dereference-recursive", "directories"}},
	"rg": {takesPattern: true, shortFlags: "uzLg.t", longFlags: []string{
		"pre", "hostname-bin", "hidden", "unrestricted", "search-zip", "follow", "glob", "iglob", "type", "type-add", "ignore-file",
	}},
	"sed":  {check: onlyPrintsLines},
	"find": {check: onlyFinds},
	"git": {check: onlyReadsHistory, longFlags: []string{
		"output", "ext-diff", "textconv", "filters", "no-index", "untracked", "no-exclude-standard", "open-files-in-pager", "show-signature", "help",
	}},
}

var gitReaders = []string{"log", "show", "blame", "diff", "status", "grep", "ls-files", "ls-tree", "rev-parse", "rev-list", "shortlog", "merge-base"}

// Commands names the allowed commands, for the agent's instructions.
func Commands() string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(readers)), func(name string) bool { return name == "git" })
	return strings.Join(names, ", ") + ", and git " + strings.Join(gitReaders, "/")
}

func (p reader) checkArguments(name string, args []string) error {
	for _, arg := range args {
		if p.forbids(arg) {
			return fmt.Errorf("%s %s is not allowed here; to search, use the Grep and Glob tools", name, arg)
		}
	}
	if p.check != nil {
		return p.check(args)
	}
	return nil
}

func (p reader) forbids(arg string) bool {
	if long, isLong := strings.CutPrefix(arg, "--"); isLong {
		long, _, _ = strings.Cut(long, "=")
		// Programs accept any unambiguous start of a long flag.
		return long != "" && slices.ContainsFunc(p.longFlags, func(flag string) bool { return strings.HasPrefix(flag, long) })
	}
	return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg[1:], p.shortFlags)
}

func isFlag(arg string) bool { return strings.HasPrefix(arg, "-") && arg != "-" && arg != "--" }

// onlyFlags is for uniq, whose second operand is a file to write.
func onlyFlags(args []string) error {
	if slices.ContainsFunc(args, func(arg string) bool { return !isFlag(arg) }) {
		return errors.New("uniq may only filter a pipe")
	}
	return nil
}

func onlyPrintsLines(args []string) error {
	lineRanges := regexp.MustCompile(`^(\d+(,(\d+|\$))?p;?)+$`)
	if len(args) < 2 || args[0] != "-n" || !lineRanges.MatchString(args[1]) || slices.ContainsFunc(args[2:], isFlag) {
		return errors.New("sed may only print lines, as in: sed -n 10,20p FILE")
	}
	return nil
}

func onlyFinds(args []string) error {
	for _, arg := range args {
		for _, action := range []string{"-exec", "-ok", "-delete", "-fprint", "-fls", "-files0-from", "-follow", "-L"} {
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
		return fmt.Errorf("git may only be run as git %s, with no options before that word", strings.Join(gitReaders, "/"))
	}
	// History holds files that are no longer on disk.
	if slices.ContainsFunc(args, project.IsSecret) {
		return errSecret
	}
	if args[0] == "grep" {
		return reader{shortFlags: "O"}.checkArguments("git grep", args)
	}
	return nil
}
