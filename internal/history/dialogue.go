package history

import (
	"hash/crc32"
	"strings"

	"mull/internal/history/cue"
	"mull/internal/host/transcript"
	"mull/internal/text"
)

// Dialogue follows the main conversation, so that a message can be read in its context.
type Dialogue struct {
	Begun bool `json:"begun,omitempty"`
	// Stopped is set from an interrupt or a bare rejection until the person's next words.
	Stopped bool `json:"stopped,omitempty"`
	Edited  bool `json:"edited,omitempty"`
	// Reply is the agent's last words. They are not saved.
	Reply string `json:"-"`
	// Stopping is set while a stop is under way, and Reason is a checksum of the reason given for it.
	Stopping bool   `json:"stopping,omitempty"`
	Reason   uint32 `json:"reason,omitempty"`
}

// Meaning is what an event says beyond its kind.
type Meaning struct {
	Correction bool
	// Repeat is set for the further calls that one press of a key refused or stopped.
	Repeat bool
}

// Follow takes the events of the main conversation, in order. What a machine did is no part of the dialogue.
func (d *Dialogue) Follow(event transcript.Event) Meaning {
	if event.ByMachine {
		return Meaning{}
	}
	switch event.Kind {
	case transcript.Reply:
		d.Reply = strings.Clone(event.Text)
		d.agentWentOn()
	case transcript.Call:
		if event.Category == transcript.Edit {
			d.Edited = true
		}
		d.agentWentOn()
	case transcript.Interrupt, transcript.Rejection:
		return d.followStop(event)
	case transcript.Message:
		d.Stopping = false
		return d.followWords(attribute(event).own(), event.Channel)
	}
	return Meaning{}
}

func (d *Dialogue) agentWentOn() {
	d.Begun = true
	d.Stopped = false
	d.Stopping = false
}

func (d *Dialogue) followStop(event transcript.Event) Meaning {
	reason := event.Text
	checksum := crc32.ChecksumIEEE([]byte(reason))
	if d.Stopping && (reason == "" || checksum == d.Reason) {
		return Meaning{Repeat: true}
	}
	d.Stopping = true
	d.Reason = checksum
	if reason != "" {
		return d.followWords(attribute(event).own(), transcript.Reason)
	}
	d.Stopped = true
	return Meaning{}
}

func (d *Dialogue) followWords(words string, channel transcript.Channel) Meaning {
	meaning := Meaning{Correction: d.isCorrection(words, channel)}
	d.Begun = true
	d.Stopped = false
	d.Edited = false
	return meaning
}

// isCorrection judges words that the person has typed at this point of the dialogue.
func (d *Dialogue) isCorrection(words string, channel transcript.Channel) bool {
	words = text.Clip(words, transcript.MaxMessageLength)
	if words == "" || channel == transcript.Slash {
		return false
	}
	return cue.IsCorrection(cue.Message{
		Text:           words,
		Reply:          d.Reply,
		First:          !d.Begun && channel != transcript.Reason,
		MidTurn:        channel == transcript.MidTurn,
		Rejection:      channel == transcript.Reason,
		AfterInterrupt: d.Stopped,
		Edited:         d.Edited,
	})
}
