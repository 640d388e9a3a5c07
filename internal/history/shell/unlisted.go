package shell

import (
	"path"
	"slices"
	"strings"

	"mull/internal/text"
)

// A test runner that no table lists is known by asking for tests in its own words, or else by printing a tally.

// takesNames are programs whose operand is a file, a host or a database, which may well be called test.
const takesNames set = "cp mv ln rmdir chown rsync scp tar zip unzip gzip trash open xdg-open code vi vim nvim nano " +
	"emacs ssh ping psql mysql sqlite3 mongosh createdb dropdb tmux screen workon " + housekeeping

// keywords stand in a program's place when a line is no valid Bash. After them, test is the shell's own.
const keywords set = "if elif while until not and or !"

var (
	testSubcommand = text.Pattern(`^(?:-[A-Z]:|v\d-|run-?)?(?:test|spec)s?(?::.+)?$`)
	testProgram    = text.Pattern(`^(?:\w+[-_]|run)tests?$`)
	testScript     = text.Pattern(`(?i)(?:^|/)(?:run_?tests?|test\w*|spec|\w+_(?:test|spec))\.\w+$`)
	testCall       = text.Pattern(`(?:^|[\s;(])((?:[A-Z]\w*\.|\w+::?)?(?:run_?)?test\w*)(?:\(([^)]*)|$)`)
)

// isUnknown reports whether the step runs a program of which nothing is known.
func (s step) isUnknown() bool {
	name := s.name()
	runsScratchCode := interpreters.has(name) || isThrowaway(within(s.dir, s.words[0]))
	isNoProgram := keywords.has(name) || isFlag(name) || s.isScaffolding()
	isKnown := s.isCheck() || s.traits != 0 || takesNames.has(name) || s.category(false) != "shell"
	return !isNoProgram && !isKnown && !runsScratchCode && !s.filters && s.changes()
}

// recogniseUnlisted knows "forge test", "elm-test", "julia test/runtests.jl" and "Rscript -e 'devtools::test()'".
func recogniseUnlisted(s step, scope []string) step {
	mentionsTests := func(word string) bool { return containsAny(word, "est", "pec") }
	if !slices.ContainsFunc(s.words, mentionsTests) || !s.isUnknown() {
		return s
	}
	name, args := s.name(), s.words[1:]
	if testProgram().MatchString(name) && !strings.Contains(s.words[0], "/") {
		return s.asTestRun(name, args, scope)
	}
	for i, arg := range args {
		isCode := i > 0 && set("-e -E --eval -batch").has(args[i-1])
		switch {
		case isCode:
			return s.asTestCall(arg, scope)
		case testSubcommand().MatchString(arg) && (i == 0 || !takesValue(args[i-1])):
			return s.asTestRun(name+" "+arg, args[i+1:], scope)
		case i == len(args)-1 && runsTestScript(name, args):
			return s.asTestRun(name, args[i:], scope)
		case !isFlag(arg):
			return s
		}
	}
	return s
}

// takesValue assumes that a flag does, unless it has one already or is a common switch.
func takesValue(flag string) bool {
	return !strings.Contains(flag, "=") && !set("-v -q --verbose --quiet --silent").has(flag)
}

// runsTestScript reports whether the last argument is a test in a language that no table covers, and is not rewritten.
func runsTestScript(program string, args []string) bool {
	const others set = scriptExtensions + " .go .rs .tsx .jsx .json .jsonl .yaml .yml .toml .xml .md .txt .csv .log .db .html"
	file := args[len(args)-1]
	rewrites := containsAny(program, "fmt", "format") || hasFlag(args, fixFlags+" -w -i --inplace")
	return testScript().MatchString(file) && !others.has(path.Ext(file)) && !rewrites && !isThrowaway(file)
}

// asTestCall makes a test run of a line of code that calls a function named test. Its arguments narrow it.
func (s step) asTestCall(code string, scope []string) step {
	call := testCall().FindStringSubmatch(code)
	if call == nil || strings.Contains(code, "\n") {
		return s
	}
	if call[2] != "" {
		scope = append(scope, "--filter "+call[2])
	}
	return s.asTestRun(s.name()+" "+call[1], nil, scope)
}

func (s step) asTestRun(runner string, args, scope []string) step {
	filters := taskFilters
	for _, arg := range args {
		if flag, _, _ := strings.Cut(arg, "="); isFlag(flag) && containsAny(flag, "match", "pattern", "only", "test") {
			filters += " " + set(flag)
		}
	}
	only, _ := readArguments(args, filters)
	s.check = Check{Kind: Test, Runner: runner, Only: confine(s.dir, only, scope, false)}
	s.traits |= unlisted
	return s
}

// loneUnknown returns the one step that can have printed a tally, in a line that has no check.
func (c Command) loneUnknown() (at int, found bool) {
	if len(c.Checks) > 0 {
		return 0, false
	}
	for i, s := range c.steps {
		switch {
		case s.filters || s.isScaffolding() || housekeeping.has(s.name()):
		case found || !s.isUnknown():
			return 0, false
		default:
			at, found = i, true
		}
	}
	return at, found
}

// Revealed returns the command as a test run, if it runs one unknown program and that has printed a tally.
// A program that is among the failing checks needs none, since its output may be cut or thrown away.
func (c Command) Revealed(output func() string, failing []Check) Command {
	at, found := c.loneUnknown()
	if !found {
		return c
	}
	s := c.steps[at]
	isFailing := slices.ContainsFunc(failing, func(check Check) bool { return check.Runner == s.program() })
	if !isFailing && !endsInTally(output()) {
		return c
	}
	_, args := s.subcommand()
	isNoNarrowing := func(arg string) bool { return arg == s.task || testSubcommand().MatchString(arg) }
	args = slices.DeleteFunc(slices.Clone(args), isNoNarrowing)
	steps := slices.Clone(c.steps)
	steps[at] = s.asTestRun(s.program(), args, nil)
	return commandOf(steps)
}

// readTally takes a tally for the summary of a test run, unless the tables know what the runner prints.
func (r *run) readTally() {
	isOpaque := func(s step) bool { return s.check.Kind == Test && describe(s.check).tool == "" }
	if !slices.ContainsFunc(r.steps, isOpaque) {
		return
	}
	switch r.tally() {
	case passed:
		r.successes = append(r.successes, Test)
	case failed:
		r.failures = append(r.failures, Test)
	case unknown:
	}
	if slices.Contains(r.failures, Test) {
		// Some runners exit 0 all the same.
		r.steps = slices.Clone(r.steps)
		for i, s := range r.steps {
			r.steps[i].masked = s.masked || s.traits.has(unlisted)
		}
	}
}
