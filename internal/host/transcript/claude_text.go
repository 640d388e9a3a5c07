package transcript

import (
	"slices"
	"strings"
)

const (
	interruptMarker = "[Request interrupted"
	planHead        = "Implement the following plan:"
	planTail        = "If you need specific details from before exiting plan mode"
)

// harnessOpenings start user records that no person typed. Older versions mark them in no other way.
var harnessOpenings = []string{
	"This session is being continued from", "Operation stopped by hook", "Stop hook feedback:", "Base directory for this skill:",
	"Caveat: The messages below", "Unknown slash command:", "Unknown skill:", "The user wants to clarify these questions", interruptMarker,
}

// harnessTags wrap what Claude Code and IDEs add around a person's words, or send in their place.
var harnessTags = []string{
	"system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "task-notification", "teammate-message",
	"local-command-stdout", "local-command-stderr", "local-command-caveat", "bash-input", "bash-stdout", "bash-stderr",
	"bash-notification", "agent-notification", "user-prompt-submit-hook", "session-start-hook", "system_instruction",
}

// typedByPerson returns the person's part of a user record, which may be none, and its true channel.
func typedByPerson(words string, channel Channel) (string, Channel) {
	if strings.Contains(words, "<") {
		for _, tag := range harnessTags {
			words = withoutTagged(words, tag)
		}
	}
	switch words = strings.TrimSpace(words); {
	case slices.ContainsFunc(harnessOpenings, func(opening string) bool { return strings.HasPrefix(words, opening) }):
		return "", channel
	case strings.HasPrefix(words, "<command-"):
		return strings.TrimSpace(tagged(words, "command-name") + " " + tagged(words, "command-args")), Slash
	case strings.HasPrefix(words, planHead):
		plan, _, _ := strings.Cut(words, planTail)
		return strings.TrimSpace(plan), Handoff
	}
	return words, channel
}

// withoutTagged removes the elements that start a line or follow another. In a sentence, a tag is the person's own text.
func withoutTagged(s, tag string) string {
	var kept strings.Builder
	for {
		start := strings.Index(s, "<"+tag)
		if start < 0 {
			return kept.String() + s
		}
		if start > 0 && s[start-1] != '\n' && s[start-1] != '>' {
			kept.WriteString(s[:start+len(tag)])
			s = s[start+len(tag):]
			continue
		}
		kept.WriteString(s[:start])
		if _, s, _ = strings.Cut(s[start:], "</"+tag+">"); tag == "task-notification" {
			return kept.String() // what follows it is the harness's advice
		}
	}
}

func tagged(s, tag string) string {
	_, rest, _ := strings.Cut(s, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return inside
}
