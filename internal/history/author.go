package history

import (
	"cmp"
	"strings"

	"mull/internal/host"
	"mull/internal/host/transcript"
)

// author says whose words a message holds. This file and author_template.go decide that,
// from the text and from the mark that a host's reader puts on what a machine sent.
// Every message can be searched, but only a person's own words are evidence of what they want.
type author string

const (
	// byPerson is for a message of which the person typed at least a part.
	byPerson author = "person"
	// byPaste is for one that they only sent: a paste, a plan of the agent's, or text that mull inserted.
	byPaste author = "paste"
	// byTemplate is for one that other sessions have nearly word for word, which nobody types.
	byTemplate author = "template"
	// byMachine is for one from a script, a schedule or another agent. It begins no task.
	byMachine author = "machine"
)

// wording is the text of a message, with whose it is.
type wording struct {
	Author author
	Text   string
	// Part is the person's part of Text, if that is not the whole.
	Part string
}

// attribute works out whose words an event holds, from the marks that its host has left.
func attribute(event transcript.Event) wording {
	if event.ByMachine {
		return wording{Author: byMachine, Text: event.Text}
	}
	typed := event.Text
	for _, paste := range event.Pastes {
		typed = strings.Replace(typed, paste, "", 1)
	}
	typed = host.BeforeOwnText(typed)
	// The line that stops a shell says nothing, and would otherwise begin a session's title.
	whole := strings.Replace(event.Text, host.ShellStop, "", 1)
	switch {
	case typed == "" || event.Channel == transcript.Handoff:
		return wording{Author: byPaste, Text: whole}
	case typed == strings.TrimSpace(whole):
		return wording{Author: byPerson, Text: whole}
	}
	return wording{Author: byPerson, Text: whole, Part: typed}
}

// own returns the words that the person typed, which may be none.
func (w wording) own() string {
	if w.Author != byPerson {
		return ""
	}
	return cmp.Or(w.Part, w.Text)
}

// kept makes the wording fit to store.
func (w wording) kept() wording {
	w.Text = keep(w.Text, transcript.MaxMessageLength)
	w.Part = keep(w.Part, transcript.MaxMessageLength)
	return w
}

// searchable has the person's words too, where they came after a paste that was cut.
func (w wording) searchable() string {
	if w.Part != "" && wasCut(w.Text) {
		return w.Part + "\n" + w.Text
	}
	return w.Text
}
