package guard

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mull/internal/text"
)

// readers has the programs that only read, each with the check that keeps it so.
func readers() map[string]func(command) error {
	readsFiles := allBut{}.check
	readsNothing := func(command) error { return nil }
	return map[string]func(command) error{
		"cat": readsFiles, "cmp": readsFiles, "column": readsFiles, "comm": readsFiles, "cut": readsFiles,
		"head": readsFiles, "ls": readsFiles, "nl": readsFiles, "od": readsFiles, "paste": readsFiles,
		"readlink": readsFiles, "realpath": readsFiles, "rev": readsFiles, "stat": readsFiles, "tac": readsFiles,

		"basename": readsNothing, "dirname": readsNothing, "echo": readsNothing, "false": readsNothing,
		"pwd": readsNothing, "seq": readsNothing, "tr": readsNothing, "true": readsNothing, "which": readsNothing,

		"du":   allBut{letters: "L", long: "files0-from dereference"}.check,
		"file": allBut{letters: "CfmMzZ", long: "compile files-from magic-file uncompress-noreport"}.check,
		"sort": allBut{letters: "oT", long: "output compress-program temporary-directory files0-from"}.check,
		"tail": allBut{letters: "fF", long: "follow"}.check,
		"tree": allBut{letters: "oRlH", long: "fromfile fromtabfile"}.check,
		"wc":   allBut{long: "files0-from"}.check,

		"[": checkTest, "test": checkTest, "printf": checkPrintf,
		"diff": checkDiff, "find": checkFind, "uniq": checkUniq,
		"awk": checkAwk, "jq": checkJq, "sed": checkSed,
		"grep": checkGrep, "egrep": checkGrep, "fgrep": checkGrep, "rg": checkRipgrep,
		"git": checkGit, "gh": checkGitHub, "mull": checkMull,
	}
}

// Commands names the allowed commands, for the agent's instructions.
func Commands() string {
	names := slices.Sorted(maps.Keys(readers()))
	names = slices.DeleteFunc(names, func(name string) bool { return isAmong(name, "git gh mull [ egrep fgrep") })
	return fmt.Sprintf("%s; git (%s); gh (%s); mull (%s)", strings.Join(names, ", "),
		gitCommands(), strings.Join(gitHubReaders, ", "), strings.Join(mullReaders, ", "))
}

// subscript matches an array's element, whose index a shell's own commands may run as code.
var subscript = text.Pattern("(?s)\\w\\[.*[$`=]")

func checkTest(c command) error {
	if slices.ContainsFunc(c.args, subscript().MatchString) {
		return errors.New("test may not be given an array's element")
	}
	return allBut{letters: "vR"}.check(c)
}

// plainFormat matches a format that only inserts texts. A shell's printf can also set and evaluate variables.
var plainFormat = text.Pattern(`^([^%]|%%|%-?\d*(\.\d+)?s)*$`)

func checkPrintf(c command) error {
	args := c.args
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 || strings.HasPrefix(args[0], "-v") || !plainFormat().MatchString(args[0]) {
		return errors.New("printf may only insert texts, with %s")
	}
	return nil
}

// checkDiff refuses folders, since diff prints the files in them.
func checkDiff(c command) error {
	for _, arg := range c.args {
		if slices.ContainsFunc(possiblePaths(arg), func(path string) bool { return path != "" && isFolder(c.dir, path) }) {
			return errors.New("diff may only compare files")
		}
	}
	return allBut{letters: "l", long: "paginate"}.check(c)
}

// checkUniq refuses a second operand, which is a file to write.
func checkUniq(c command) error {
	given, err := flags{switches: "-c -d -D -i -u --count", valued: "-f -s -w"}.parse(c.name, c.args)
	if err != nil {
		return err
	}
	// Where flags must come first, one that follows the file would name the file to write.
	if len(given.operands) > 1 || len(given.operands) == 1 && given.operands[0] != c.args[len(c.args)-1] {
		return errors.New("uniq may only read one file, named last")
	}
	return c.checkFiles(given.operands)
}

var refusedFindActions = text.Pattern(`^-(ok|delete|fprint|fls|files0-from|follow|rm$|f$|[EHPXdsx]*L)`)

func checkFind(c command) error {
	if at := slices.IndexFunc(c.args, refusedFindActions().MatchString); at >= 0 {
		return refusedFlag(c.name, c.args[at])
	}
	var verdict error
	var paths []string
	for i, arg := range c.args {
		if strings.HasPrefix(arg, "-exec") {
			verdict = gravest(verdict, c.checkWrapped(c.args[i+1:]), unsure("find %s runs another command", arg))
		}
		// A pattern is no path, and find shows only names.
		if i == 0 || !isAmong(c.args[i-1], "-name -iname -path -ipath -regex") {
			paths = append(paths, arg)
		}
	}
	return gravest(verdict, c.checkAnyPaths(paths))
}

// mullReaders leaves out mull task and mull seed get, which look in every project.
var mullReaders = []string{
	"search", "context", "status", "stats", "seed list", "lesson list", "lesson show",
	"history sessions", "history signals", "history timeline", "history repeats",
}

// mullFlags leaves out --all and --project, which lead to other projects.
var mullFlags = flags{
	switches: "--json --short --raw --phrase --lessons-only --help",
	valued:   "--limit --days --kind --section --status --max-lines",
}

func checkMull(c command) error {
	if !slices.ContainsFunc(mullReaders, func(start string) bool { return startsWith(c.args, start) }) {
		return fmt.Errorf("mull may only be run as mull %s", strings.Join(mullReaders, ", "))
	}
	_, err := mullFlags.parse(c.name, c.args)
	return gravest(err, c.checkSameRepository())
}
