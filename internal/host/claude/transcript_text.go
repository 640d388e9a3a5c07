package claude

import (
	"slices"
	"strings"

	"mull/internal/host/transcript"
)

// These are texts that Claude Code writes in the person's name.
const (
	interruptMarker = "[Request interrupted"
	refusalOpening  = "The user doesn't want to"
	handoffOpening  = "Implement the following plan:"
	handoffFootnote = "If you need specific details from before exiting plan mode"
)

// harnessOpenings start user records that no person typed. Older versions mark them in no other way.
var harnessOpenings = []string{
	"This session is being continued from", "Operation stopped by hook", "Stop hook feedback:",
	"Base directory for this skill:", "Caveat: The messages below", "Unknown slash command:", "Unknown skill:",
	"The user wants to clarify these questions", interruptMarker,
}

// harnessTags wrap what Claude Code and IDEs add around a person's words, or send in their place.
var harnessTags = []string{
	"system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "task-notification",
	"teammate-message", "local-command-stdout", "local-command-stderr", "local-command-caveat", "bash-input",
	"bash-stdout", "bash-stderr", "bash-notification", "agent-notification", "user-prompt-submit-hook",
	"session-start-hook", "system_instruction",
}

// typedByPerson returns the person's part of a user record, which may be none, and its true channel.
func typedByPerson(words string, channel transcript.Channel) (string, transcript.Channel) {
	if strings.Contains(words, "<") {
		for _, tag := range harnessTags {
			words = withoutElements(words, tag)
		}
	}
	words = strings.TrimSpace(words)
	opensWith := func(opening string) bool { return strings.HasPrefix(words, opening) }
	switch {
	case slices.ContainsFunc(harnessOpenings, opensWith):
		return "", channel
	case opensWith("<command-"):
		command := elementText(words, "command-name") + " " + elementText(words, "command-args")
		return strings.TrimSpace(command), transcript.Slash
	case opensWith(handoffOpening):
		plan, _, _ := strings.Cut(words, handoffFootnote)
		return strings.TrimSpace(plan), transcript.Handoff
	}
	return words, channel
}

// withoutElements removes the elements with a tag that start a line or follow another element.
// Inside a sentence, a tag is the person's own text.
func withoutElements(s, tag string) string {
	var kept strings.Builder
	for {
		start := strings.Index(s, "<"+tag)
		if start < 0 {
			return kept.String() + s
		}
		inSentence := start > 0 && s[start-1] != '\n' && s[start-1] != '>'
		if inSentence {
			kept.WriteString(s[:start+len(tag)])
			s = s[start+len(tag):]
			continue
		}
		kept.WriteString(s[:start])
		if tag == "task-notification" {
			return kept.String() // What follows a notification is Claude Code's advice on it.
		}
		_, s, _ = strings.Cut(s[start:], "</"+tag+">")
	}
}

func elementText(s, tag string) string {
	_, rest, _ := strings.Cut(s, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return inside
}
