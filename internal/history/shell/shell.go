// Package shell tells what a command that an agent ran was, and how it went,
// from its text and its output. Nothing is ever executed.
package shell

import (
	"slices"
	"strings"

	"mull/internal/text"
)

// Command is what one command line does.
type Command struct {
	// Category is that of the line's most telling part: "test", "lint", "build",
	// "edit", "vcs", "search", "read", "web" or "shell".
	Category string
	Checks   []Check
	// Writes are the files that it edits, as written and joined to any earlier cd.
	Writes []string
	// Discards are the files whose uncommitted changes it throws away; "." is all.
	Discards []string
	// Changes is set if it may change files or the environment, rather than only look or check.
	Changes bool
	// Program is the main program with its subcommand: "git push", "./deploy.sh".
	Program string

	steps []step
}

// Parse reads a command line. One that is not valid Bash is split roughly.
func Parse(line string) Command {
	command := Command{Category: "shell", steps: split(line)}
	best := -1
	for _, s := range command.steps {
		if s.isCheck() {
			command.Checks = appendCheck(command.Checks, s.check)
		}
		writes, discards := s.writes(), s.discards()
		command.Writes = appendNew(command.Writes, writes)
		command.Discards = appendNew(command.Discards, discards)
		changes := len(writes) > 0 || s.changes()
		command.Changes = command.Changes || changes

		category := s.category(len(writes) > 0)
		// Of several changes the last is the goal, as in "git add && git commit && git push".
		if weight := s.weight(category, changes); weight > best || weight == best && changes {
			best, command.Category, command.Program = weight, category, s.program()
		}
	}
	return command
}

// OnlyRecords reports whether all that the line changes is git's record of the work, which cures nothing.
func (c Command) OnlyRecords() bool {
	return !slices.ContainsFunc(c.steps, func(s step) bool {
		return s.changes() && !slices.Contains([]string{"git add", "git commit", "git push", "git stash"}, s.program())
	})
}

var decoration = text.Pattern(`^(?:cd \S+ && )+| +2>(?:&1|/dev/null)| +\| +(?:head|tail|grep|tee|cat)\b.*$`)

// Essence is a command line without its change of folder, and without what only trims its output.
func Essence(line string) string { return decoration().ReplaceAllString(line, "") }

var timeLimit = text.Pattern(`^(?:time |timeout \S+ )+`)

// StartsOtherwise reports whether two lines that run one check start it differently, as "uv run pytest" and "pytest" do.
func StartsOtherwise(line, other string) bool {
	start := func(line string) string {
		return first(strings.Fields(timeLimit().ReplaceAllString(Essence(line), "")))
	}
	return start(line) != start(other) && len(Parse(line).Checks) == 1 && len(Parse(other).Checks) == 1
}

// NeedsOutput reports whether Judge must see the output of a run that exited 0,
// because a pipe, "|| true", "; echo" or the like can hide a check's failure.
func (c Command) NeedsOutput() bool {
	return slices.ContainsFunc(c.steps, func(s step) bool { return s.isCheck() && s.hidden() })
}

// weight says how much a step tells of its line's purpose.
func (s step) weight(category string, changes bool) int {
	byWeight := []string{"shell", "read", "search", "web", "vcs", "edit", "build", "lint", "test"}
	switch {
	case category == "shell" && (s.isScaffolding() || s.filters):
		return 0
	case s.filters && !changes:
		return 1
	case category == "shell" && changes && !housekeeping.has(s.name()):
		return 2*slices.Index(byWeight, "search") + 3
	}
	return 2*slices.Index(byWeight, category) + 2
}

// maxFiles keeps the search for repeats cheap on generated lines.
const maxFiles = 200

func appendNew(list, more []string) []string {
	for _, item := range more {
		if len(list) < maxFiles && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// set is a list of words separated by spaces. Unlike a map, it costs nothing at start.
type set string

func (s set) has(word string) bool {
	for rest := string(s); word != ""; {
		at := strings.Index(rest, word)
		if at < 0 {
			break
		}
		after := rest[at+len(word):]
		if (at == 0 || rest[at-1] == ' ') && (after == "" || after[0] == ' ') {
			return !strings.Contains(word, " ")
		}
		_, rest, _ = strings.Cut(rest[at:], " ")
	}
	return false
}

func (s set) hasAny(words []string) bool { return slices.ContainsFunc(words, s.has) }

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

func first(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[0]
}

func rest(words []string) []string { return words[min(1, len(words)):] }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isNumber(s string) bool { return s != "" && strings.TrimFunc(s, isDigit) == "" }
