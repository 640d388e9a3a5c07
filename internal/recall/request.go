package recall

import (
	"strings"

	"mull/internal/history/cue"
	"mull/internal/host/transcript"
	"mull/internal/text"
)

const (
	isCommand      = "it is a command"
	isNotification = "it is a notification"
)

// request returns the person's part of a prompt, or says why it asks for nothing.
func request(prompt string) (words, passedOver string) {
	words = strings.TrimSpace(prompt)
	for strings.HasPrefix(words, "<") {
		// Claude Code and IDEs wrap what they add in tags with names of several words.
		tag := words[1:max(1, strings.IndexAny(words, "> \n"))]
		_, after, closed := strings.Cut(words, "</"+tag+">")
		if strings.HasPrefix(tag, "command-") || strings.HasPrefix(tag, "local-command") || tag == "bash-input" {
			return "", isCommand
		}
		if !strings.ContainsAny(tag, "-_") || !closed && tag != "task-notification" {
			break
		}
		// What follows a task's notification is the harness's advice.
		if words = strings.TrimSpace(after); words == "" || tag == "task-notification" {
			return "", isNotification
		}
	}
	switch first := words[:strings.IndexAny(words+" ", " \t\r\n")]; {
	case words == "":
		return "", "it is empty"
	case first[0] == '/' && !strings.Contains(first[1:], "/"):
		return "", isCommand
	case cue.IsAcknowledgement(words):
		return "", "it is an acknowledgement"
	}
	return text.Clip(words, transcript.MaxMessageLength), ""
}
