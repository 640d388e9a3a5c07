package claude

import (
	"slices"
	"strings"

	"mull/internal/host/transcript"
	"mull/internal/text"
)

// These are texts that Claude Code writes in the person's name.
const (
	interruptMarker = "[Request interrupted"
	refusalOpening  = "The user doesn't want to"
	handoffFootnote = "If you need specific details from before exiting plan mode"
	peerOpening     = "Another Claude session sent a message"
	toolLoadedNote  = "Tool loaded."
)

// handoffOpenings start a plan that the agent wrote and the person accepted. The second is that of front ends.
var handoffOpenings = []string{"Implement the following plan:", "PLEASE IMPLEMENT THIS PLAN:"}

// harnessOpenings start user records that no person typed. Older versions mark them in no other way.
var harnessOpenings = []string{
	"This session is being continued from", "Operation stopped by hook", "Stop hook feedback:",
	"Base directory for this skill:", "Caveat: The messages below", "Unknown slash command:", "Unknown skill:",
	"Unknown command: /", "The user wants to clarify these questions", interruptMarker,
}

// harnessTags wrap what Claude Code and IDEs add around a person's words, or send in their place.
var harnessTags = []string{
	"system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "task-notification",
	"local-command-stdout", "local-command-stderr", "local-command-caveat", "bash-input",
	"bash-stdout", "bash-stderr", "bash-notification", "agent-notification", "user-prompt-submit-hook",
	"session-start-hook", "system_instruction",
}

// relayTags wrap a message that another agent, a schedule or a channel has sent.
// The last has its attribute, which tells it from the element of a pasted feed.
var relayTags = []string{
	"teammate-message", "agent-message", "cross-session-message", "scheduled-task", "channel source",
}

// CleanMessage takes out of a message what Claude Code added, which may leave no text.
// It also notes what the text itself tells of its channel, its sender and its pastes.
func (Host) CleanMessage(message transcript.Event) transcript.Event { return cleanMessage(message) }

func cleanMessage(message transcript.Event) transcript.Event {
	words := withoutElements(message.Text, harnessTags)
	opensWith := func(opening string) bool { return strings.HasPrefix(words, opening) }
	switch {
	case words == toolLoadedNote, slices.ContainsFunc(harnessOpenings, opensWith):
		words = ""
	case isRelayed(words):
		message.ByMachine = true
		words = relayedText(words)
	case opensWith("<command-"):
		words, message.Channel = commandText(words, message.Channel)
	case slices.ContainsFunc(handoffOpenings, opensWith):
		words, _, _ = strings.Cut(words, handoffFootnote)
		message.Channel = transcript.Handoff
	default:
		words = withoutElements(words, relayTags)
	}
	message.Text, message.Pastes = unwrapPastes(strings.TrimSpace(words))
	return message
}

func isRelayed(words string) bool {
	opensWithTag := func(tag string) bool { return strings.HasPrefix(words, "<"+tag) }
	return strings.HasPrefix(words, peerOpening) || slices.ContainsFunc(relayTags, opensWithTag)
}

func closingTag(tag string) string {
	name, _, _ := strings.Cut(tag, " ")
	return "</" + name + ">"
}

// relayedText returns what was sent, without Claude Code's advice on it and without the teams' own signalling.
func relayedText(words string) string {
	if !strings.Contains(words, "</") {
		_, body, _ := strings.Cut(words, "\n")
		return body
	}
	var bodies []string
	for _, tag := range relayTags {
		for _, element := range strings.Split(words, "<"+tag)[1:] {
			_, body, _ := strings.Cut(element, ">")
			body, _, _ = strings.Cut(body, closingTag(tag))
			body = strings.TrimSpace(body)
			if !strings.HasPrefix(body, `{"type":`) {
				bodies = append(bodies, body)
			}
		}
	}
	return strings.Join(bodies, "\n\n")
}

// requestCommands are the built-in commands whose argument is a request, unless it is one of their own words.
var requestCommands = map[string][]string{
	"/plan": {"", "open", "share"},
	"/goal": {"", "clear", "stop", "off", "reset", "none", "cancel", "status"},
}

// commandText returns a command as it was typed or, if it carries a request, that request.
func commandText(words string, channel transcript.Channel) (string, transcript.Channel) {
	name := elementText(words, "command-name")
	arguments := strings.TrimSpace(elementText(words, "command-args"))
	ownWords, takesRequest := requestCommands[name]
	if takesRequest && !slices.Contains(ownWords, strings.ToLower(arguments)) {
		return arguments, channel
	}
	return name + " " + arguments, transcript.Slash
}

// A paste whose end was cut off reaches to the end of the text.
var pastedElement = text.Pattern(`(?s)<pasted_content id="[^"]*">\n?(.*?)\n?(?:</pasted_content id="[^"]*">|\z)`)

// unwrapPastes returns the words without the tags that mark long pastes, and those pastes.
func unwrapPastes(words string) (unwrapped string, pastes []string) {
	if !strings.Contains(words, "<pasted_content") {
		return words, nil
	}
	for _, match := range pastedElement().FindAllStringSubmatch(words, -1) {
		pastes = append(pastes, strings.TrimSpace(match[1]))
	}
	return strings.TrimSpace(pastedElement().ReplaceAllString(words, "$1")), pastes
}

func withoutElements(s string, tags []string) string {
	if strings.Contains(s, "<") {
		for _, tag := range tags {
			s = withoutElement(s, tag)
		}
	}
	return strings.TrimSpace(s)
}

// withoutElement removes the elements with a tag that start a line or follow another element.
// Inside a sentence, a tag is the person's own text.
func withoutElement(s, tag string) string {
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
		if tag == notificationTag {
			return kept.String() // What follows a notification is Claude Code's advice on it.
		}
		_, s, _ = strings.Cut(s[start:], closingTag(tag))
	}
}

func elementText(s, tag string) string {
	_, rest, _ := strings.Cut(s, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return inside
}
