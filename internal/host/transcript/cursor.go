package transcript

import (
	"encoding/json"
	"time"
)

// Cursor is a place in a transcript, with what is needed to go on from there. The zero value is the start.
type Cursor struct {
	Header
	Offset  int64     `json:"offset"`
	Lines   int       `json:"lines"`
	Time    time.Time `json:"time"`
	Skipped Skipped   `json:"skipped"`
	// LastReply is where the agent last spoke, so that its words need not be kept.
	LastReply int64 `json:"last_reply,omitempty"`
	// Seal is a checksum of the bytes before Offset, which tells a grown file from a rewritten one.
	Seal uint32 `json:"seal,omitempty"`
	// State is the saved Decoder.
	State json.RawMessage `json:"state,omitempty"`
}

// Skipped counts the records that could not be used.
type Skipped struct {
	Torn    int `json:"torn"`
	Huge    int `json:"huge"`
	Unknown int `json:"unknown"`
}

// Plus adds two counts.
func (s Skipped) Plus(other Skipped) Skipped {
	return Skipped{Torn: s.Torn + other.Torn, Huge: s.Huge + other.Huge, Unknown: s.Unknown + other.Unknown}
}

// Minus is what has been skipped since an earlier count.
func (s Skipped) Minus(earlier Skipped) Skipped {
	return Skipped{Torn: s.Torn - earlier.Torn, Huge: s.Huge - earlier.Huge, Unknown: s.Unknown - earlier.Unknown}
}

// Total is the number of all skipped records.
func (s Skipped) Total() int { return s.Torn + s.Huge + s.Unknown }
