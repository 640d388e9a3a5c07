package shell

import (
	"cmp"
	"slices"
	"strings"

	"mull/internal/text"
)

const (
	// bookkeeping changes only the record of the work, or which version of it is in view.
	bookkeeping set = "add commit push stash"
	// overrides get past a safeguard. Whether that is right is for a person to say, each time.
	overrides set = "--force --force-with-lease --no-verify --no-gpg-sign --admin --hard --insecure " +
		"--break-system-packages"
	// plumbing moves text or files about, for reasons that belong to one task.
	plumbing     set = "echo printf cat tee sed perl awk head tail cp mv touch kill curl wget open"
	formatters   set = "gofmt gofumpt goimports prettier black isort rustfmt clang-format ultracite"
	scratchWords set = "tmp temp tmpdir scratch sandbox"
)

// Remedy is a step of a line that changes something, and so may have cured an error.
type Remedy struct {
	// Line is the step as it was typed, after the cd that it needs.
	Line string
	// Tidies is set for a formatter or an auto-fixer, which can cure only a linter's complaint.
	Tidies bool
	// Repeatable is set if the step can be given as advice.
	Repeatable bool
}

// Remedies returns the steps that may cure something. Git's bookkeeping and work on scratch files cure nothing.
func (c Command) Remedies() (remedies []Remedy) {
	for _, s := range c.steps {
		if s.changes() && !s.keepsBooks() && !s.worksOnScratch() {
			remedies = append(remedies, Remedy{Line: s.line(), Tidies: s.tidies(), Repeatable: s.isRepeatable()})
		}
	}
	return remedies
}

// line returns the step as it was typed, after the cd that it needs.
func (s step) line() string {
	typed := strings.Join(strings.Fields(strings.ReplaceAll(s.typed, "\\\n", " ")), " ")
	switch {
	case s.dir == "" || s.dir == ".":
		return typed
	case strings.Contains(s.dir, " "):
		return `cd "` + s.dir + `" && ` + typed
	}
	return "cd " + s.dir + " && " + typed
}

// gitVerb returns the subcommand of a step that runs git, or "".
func (s step) gitVerb() string {
	if s.name() != "git" {
		return ""
	}
	words, _ := s.subcommand()
	return first(words)
}

func (s step) keepsBooks() bool { return bookkeeping.has(s.gitVerb()) }

func (s step) worksOnScratch() bool {
	isKept := func(file string) bool { return !isThrowaway(file) && !scratchWords.hasAny(nameWords(file)) }
	return housekeeping.has(s.name()) && !slices.ContainsFunc(operands(s.words[1:], ""), isKept)
}

func (s step) tidies() bool {
	if s.traits.has(rewrites) {
		return s.check.Kind != Test
	}
	subcommand, _ := s.subcommand()
	names := nameWords(s.task + " " + first(subcommand))
	return !s.isCheck() && s.changes() && (formatters.has(s.name()) || formatWords.hasAny(names))
}

// isRepeatable reports whether a step stands on its own, is known in full, and overrides no safeguard.
func (s step) isRepeatable() bool {
	args := s.words[1:]
	isKnownInFull := s.typed != "" && s.input == "" && !strings.ContainsAny(s.typed+s.dir, "$`…")
	isInlineScript := interpreters.has(s.name()) || s.name() == "bun" && first(args) == "-e"
	forces := hasFlag(args, overrides) || s.name() == "git" && hasFlag(args, "-f -D")
	changesView := set("checkout switch reset restore clean").has(s.gitVerb())
	return isKnownInFull && !s.filters && !isInlineScript && !forces && !changesView && !plumbing.has(s.name())
}

// Commits reports whether the line makes a commit.
func (c Command) Commits() bool {
	return slices.ContainsFunc(c.steps, func(s step) bool { return s.gitVerb() == "commit" })
}

// Tidies reports whether the line runs a formatter or an auto-fixer.
func (c Command) Tidies() bool { return slices.ContainsFunc(c.steps, step.tidies) }

// ChecksStashed reports whether the line puts the edits aside and then checks, to see what failed without them.
func (c Command) ChecksStashed() bool {
	stashed := false
	for _, s := range c.steps {
		switch s.program() {
		case "git stash", "git stash push":
			stashed = true
		case "git stash pop", "git stash apply":
			stashed = false
		}
		if stashed && s.isCheck() {
			return true
		}
	}
	return false
}

// Main returns the line's most telling step as it was typed, after the cd that it needs.
func (c Command) Main() string {
	for _, s := range c.steps {
		if s.program() == c.Program && s.typed != "" {
			return s.line()
		}
	}
	return c.Program
}

// ChecksAsTyped returns the line's checks without the steps around them.
func (c Command) ChecksAsTyped() string {
	var checks []string
	for _, s := range c.steps {
		if s.isCheck() && s.typed != "" {
			checks = appendNew(checks, []string{s.line()})
		}
	}
	return cmp.Or(strings.Join(checks, " && "), c.Program)
}

// PutsRight reports whether the line does the job of one that failed, and only starts it otherwise: from another
// folder, through another program, or with another variable or flag. It returns that step of each.
func (c Command) PutsRight(failed Command) (wrong, right string, ok bool) {
	before, after := failed.workingSteps(), c.workingSteps()
	if len(before) != len(after) {
		return "", "", false
	}
	for i, s := range after {
		if s.line() == before[i].line() {
			continue
		}
		if ok || !s.putsRight(before[i]) {
			return "", "", false
		}
		wrong, right, ok = before[i].line(), s.line(), true
	}
	return wrong, right, ok
}

func (c Command) workingSteps() []step {
	return slices.DeleteFunc(slices.Clone(c.steps), func(s step) bool { return s.isScaffolding() || s.filters })
}

func (s step) putsRight(failed step) bool {
	// "npm test" and "pnpm test" are one job.
	sameProgram := s.name() == failed.name() || s.task != "" && s.task == failed.task
	sameJob := sameProgram && slices.Equal(s.job(), failed.job())
	// The exit status of anything but a check is all that shows that it worked.
	isProven := s.isCheck() || !s.hidden()
	if !sameJob || !isProven || !s.isRepeatable() || onlyLooks.has(s.name()) || isRooted(s.dir) {
		return false
	}
	if s.start() != failed.start() || s.dir != failed.dir {
		return true
	}
	// Other flags make another check of a check. Leaving a flag out is what its error asks for.
	isNew := func(arg string) bool { return isFlag(arg) && !slices.Contains(failed.words, arg) }
	return !s.isCheck() && slices.ContainsFunc(s.words[1:], isNew)
}

// job returns what a step works on, whatever its flags.
func (s step) job() []string {
	return slices.DeleteFunc(operands(s.words[1:], ""), func(word string) bool { return word == "run" })
}

var timeLimit = text.Pattern(`^(?:time |g?timeout \S+ )+`)

// start returns what was typed up to the step's first argument, such as "CI=1 uv run pytest".
func (s step) start() string {
	typed := strings.Fields(timeLimit().ReplaceAllString(s.typed, ""))
	at := slices.Index(typed, s.words[0])
	return strings.Join(typed[:at+1], " ")
}

var advising = text.Pattern(`(?i)^(?:hint|help|tip):|\b(?:run|use|try|pass|add|set|them with|did you mean)\b`)

// Advice returns the lines of a failure's output that tell what to do. It may hold secrets.
func Advice(output string) string {
	const mostLines = 30
	lines := readOutput(output).lines
	var advice []string
	// A failure ends with its advice. The command itself is often on the line below.
	for at := max(0, len(lines)-mostLines); at < len(lines); at++ {
		if _, announces := lines[at].announced(); !announces && advising().MatchString(lines[at].text) {
			advice = append(advice, continued(lines, at))
		}
		if strings.HasSuffix(lines[at].text, ", use") {
			advice = append(advice, lineBelow(lines, at))
		}
	}
	return strings.Join(advice, "\n")
}

// IsAdvised reports whether an error's words already tell of a step: they name it, or a flag, a variable or
// an operand that it has and the failed line lacked.
func IsAdvised(line, failedLine, said string) bool {
	isBreak := func(r rune) bool { return strings.ContainsRune(" \t\n\"'`=,;:()", r) }
	wordsOf := func(s string) []string { return strings.FieldsFunc(strings.ReplaceAll(s+" ", ". ", " "), isBreak) }
	told, had := wordsOf(said), wordsOf(failedLine)
	added := slices.DeleteFunc(wordsOf(line), func(word string) bool { return slices.Contains(had, word) })
	isTold := func(word string) bool { return slices.Contains(told, word) }
	isToldSwitch := func(word string) bool { return isTold(word) && (isFlag(word) || strings.Contains(line, word+"=")) }
	// The spelling of a flag may differ, as "-u" does from "--set-upstream".
	plain := slices.DeleteFunc(slices.Clone(added), isFlag)
	return slices.ContainsFunc(added, isToldSwitch) || len(plain) > 0 && isSubset(plain, told)
}
