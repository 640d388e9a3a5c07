// Package shell tells what a command that an agent ran was, and how it went,
// from its text and its output. Nothing is ever executed.
package shell

import (
	"slices"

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
	// Harmless, if set, tells Judge which lines passing runs print too. None of those is the error.
	Harmless func(line string) bool

	steps []step
}

// Parse reads a command line. One that is not valid Bash is split roughly.
func Parse(line string) Command { return commandOf(split(line)) }

func commandOf(steps []step) Command {
	command := Command{Category: "shell", steps: steps}
	heaviest := -1
	for _, s := range command.steps {
		if s.isCheck() {
			command.Checks = appendCheck(command.Checks, s.check)
		}
		writes := s.writes()
		command.Writes = appendNew(command.Writes, writes)
		command.Discards = appendNew(command.Discards, s.discards())
		changes := len(writes) > 0 || s.changes()
		if changes {
			command.Changes = true
		}

		category := s.category(len(writes) > 0)
		weight := s.weight(category, changes)
		// Of several changes the last is the goal, as in "git add && git commit && git push".
		if weight > heaviest || weight == heaviest && changes {
			heaviest = weight
			command.Category = category
			command.Program = s.program()
		}
	}
	return command
}

var decoration = text.Pattern(`^(?:cd \S+ && )+| +2>(?:&1|/dev/null)| +\| +(?:head|tail|grep|tee|cat)\b.*$`)

// Essence is a command line without its change of folder, and without what only trims its output.
func Essence(line string) string { return decoration().ReplaceAllString(line, "") }

// NeedsOutput reports whether Judge must see the output of a run that exited 0,
// because a pipe, "|| true", "; echo", an unlisted runner or the like can hide a check's failure.
func (c Command) NeedsOutput() bool {
	return slices.ContainsFunc(c.steps, func(s step) bool { return s.isCheck() && s.hidden() || s.traits.has(unlisted) })
}

// purposes go from what tells least of a line's purpose to what tells most.
// Most are categories; "filter" reads a pipe, and "change" is an unknown program that may change something.
var purposes = []string{
	"scaffolding", "filter", "shell", "read", "search", "change", "web", "vcs", "edit", "build", "lint", "test",
}

// weight says how much a step tells of its line's purpose.
func (s step) weight(category string, changes bool) int {
	purpose := category
	switch {
	case category == "shell" && (s.isScaffolding() || s.filters):
		purpose = "scaffolding"
	case s.filters && !changes:
		purpose = "filter"
	case category == "shell" && changes && !housekeeping.has(s.name()):
		purpose = "change"
	}
	return slices.Index(purposes, purpose)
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
