package claude

import (
	"strings"

	"mull/internal/host"
)

const notificationTag = "task-notification"

// ReadPrompt takes off what Claude Code and IDEs put before a person's words.
// They wrap that in tags with names of several words, which tells it from pasted HTML.
func (Host) ReadPrompt(raw string) host.Prompt {
	words, _ := unwrapPastes(strings.TrimSpace(raw))
	if isRelayed(words) {
		return host.Prompt{Kind: host.Notification}
	}
	for strings.HasPrefix(words, "<") {
		tag := words[1:max(1, strings.IndexAny(words, "> \n"))]
		if strings.HasPrefix(tag, "command-") || strings.HasPrefix(tag, "local-command") || tag == "bash-input" {
			return host.Prompt{Kind: host.Command}
		}
		if tag == notificationTag {
			// What follows it is Claude Code's advice to the agent.
			return host.Prompt{Kind: host.Notification}
		}
		_, after, closed := strings.Cut(words, "</"+tag+">")
		if !closed || !strings.ContainsAny(tag, "-_") {
			break
		}
		words = strings.TrimSpace(after)
		if words == "" {
			return host.Prompt{Kind: host.Notification}
		}
	}

	firstWord := words[:strings.IndexAny(words+" ", " \t\r\n")]
	name, slashed := strings.CutPrefix(firstWord, "/")
	if slashed && !strings.Contains(name, "/") {
		return host.Prompt{Kind: host.Command, Words: words, Skill: name}
	}
	return host.Prompt{Kind: host.Typed, Words: words}
}
