package claude

import (
	"slices"
	"strings"
)

// The first prompts of mull's own agent. They are fixed: claude would read any file that user text mentions with @.
const (
	ExpandPrompt   = "Investigate the seed and write the plan."
	EnhancePrompt  = "Study the draft and write the better prompt."
	RevisionPrompt = "Read the plan in the plan file, sum it up in two lines, and ask me what to change."
)

// IsOwnPrompt reports whether a session that starts with this prompt is mull's.
func IsOwnPrompt(prompt string) bool {
	return slices.Contains([]string{ExpandPrompt, EnhancePrompt, RevisionPrompt}, prompt)
}

// Whatever mull inserts starts with a lead. None is a slash command, and the
// parenthesis is a syntax error to a shell, in case the box was in "!" mode.
const (
	PlanLead    = "Plan (from a seed): "
	SeedLead    = "Note (from a seed): "
	SessionLead = "Note (from a session): "
	LessonLead  = "Note (from a lesson): "
	RewriteLead = "Request (from a draft): "
)

var leads = []string{PlanLead, SeedLead, SessionLead, LessonLead, RewriteLead}

// BeforeOwnText returns the part of a prompt that the person wrote: all up to the first line with a lead.
func BeforeOwnText(prompt string) string {
	length := 0
	for line := range strings.Lines(prompt) {
		if slices.ContainsFunc(leads, func(lead string) bool { return strings.HasPrefix(line, lead) }) {
			break
		}
		length += len(line)
	}
	return strings.TrimSpace(prompt[:length])
}
