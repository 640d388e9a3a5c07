package host

import (
	"slices"
	"strings"
)

// Whatever mull inserts starts with a lead. None is a slash command, and the
// parenthesis is a syntax error to bash, in case the box was in "!" mode.
const (
	PlanLead    = "Plan (from a seed): "
	SeedLead    = "Note (from a seed): "
	SessionLead = "Note (from a session): "
	LessonLead  = "Note (from a lesson): "
	RewriteLead = "Request (from a draft): "
)

// ShellStop goes above the lead where zsh might get the text, since zsh reads a lead as a pattern and goes on.
// No shell can parse this line.
const ShellStop = ">>> mull >>>\n"

var leads = []string{ShellStop, PlanLead, SeedLead, SessionLead, LessonLead, RewriteLead}

// BeforeOwnText returns the part of a prompt that the person wrote: all up to the first line with a lead.
func BeforeOwnText(prompt string) string {
	length := 0
	for line := range strings.Lines(prompt) {
		if startsWithLead(line) {
			break
		}
		length += len(line)
	}
	return strings.TrimSpace(prompt[:length])
}

func startsWithLead(line string) bool {
	return slices.ContainsFunc(leads, func(lead string) bool { return strings.HasPrefix(line, lead) })
}

// RunVariable is set, to the run's id, in the environment of every agent that mull starts.
const RunVariable = "MULL_RUN"
