package history

import (
	"hash/crc32"
	"strings"

	"mull/internal/history/cue"
	"mull/internal/host"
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

// Follow takes the events of the main conversation, in order.
func (d *Dialogue) Follow(event transcript.Event) (m Meaning) {
	switch event.Kind {
	case transcript.Reply:
		d.Reply, d.Begun, d.Stopped, d.Stopping = strings.Clone(event.Text), true, false, false
	case transcript.Call:
		d.Edited, d.Begun, d.Stopped, d.Stopping = d.Edited || event.Category == transcript.Edit, true, false, false
	case transcript.Interrupt, transcript.Rejection:
		reason := crc32.ChecksumIEEE([]byte(event.Text))
		if d.Stopping && (event.Text == "" || reason == d.Reason) {
			return Meaning{Repeat: true}
		}
		if d.Stopping, d.Reason = true, reason; event.Text != "" {
			return d.heard(event.Text, transcript.Reason)
		}
		d.Stopped = true
	case transcript.Message:
		d.Stopping = false
		return d.heard(event.Text, event.Channel)
	}
	return m
}

func (d *Dialogue) heard(words string, channel transcript.Channel) Meaning {
	message := cue.Message{
		Text: text.Clip(host.BeforeOwnText(words), transcript.MaxMessageLength), Reply: d.Reply, First: !d.Begun && channel != transcript.Reason,
		MidTurn: channel == transcript.MidTurn, Rejection: channel == transcript.Reason, AfterInterrupt: d.Stopped, Edited: d.Edited,
	}
	d.Begun, d.Stopped, d.Edited = true, false, false
	return Meaning{Correction: channel != transcript.Slash && channel != transcript.Handoff && message.Text != "" && cue.IsCorrection(message)}
}
