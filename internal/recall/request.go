package recall

import (
	"mull/internal/history/cue"
	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/text"
)

// requestIn returns what a prompt asks for, in the person's words. If it asks for nothing, whyNot says why.
func requestIn(prompt host.Prompt) (request, whyNot string) {
	switch {
	case prompt.Kind == host.Command:
		return "", "it is a command"
	case prompt.Kind == host.Notification:
		return "", "it is a notification"
	case prompt.Words == "":
		return "", "it is empty"
	case cue.IsAcknowledgement(prompt.Words):
		return "", "it is an acknowledgement"
	}
	return text.Clip(prompt.Words, transcript.MaxMessageLength), ""
}
