package transcript

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"

	"mull/internal/files/safefile"
)

// MaxRecordSize is above any prompt with pasted images. A longer line is skipped.
const MaxRecordSize = 16 * safefile.MB

// Skipped counts the records that could not be used.
type Skipped struct {
	Torn    int `json:"torn"`
	Huge    int `json:"huge"`
	Unknown int `json:"unknown"`
}

// Plus adds two counts.
func (s Skipped) Plus(o Skipped) Skipped {
	return Skipped{s.Torn + o.Torn, s.Huge + o.Huge, s.Unknown + o.Unknown}
}

// Minus is what has been skipped since an earlier count.
func (s Skipped) Minus(o Skipped) Skipped { return s.Plus(Skipped{-o.Torn, -o.Huge, -o.Unknown}) }

// Total is the number of all skipped records.
func (s Skipped) Total() int { return s.Torn + s.Huge + s.Unknown }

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
	Seal  uint32          `json:"seal,omitempty"`
	State json.RawMessage `json:"state,omitempty"`
}

func newFormat(agent Agent) format {
	switch agent {
	case Codex:
		return &codexFormat{}
	case Pi:
		return &piFormat{}
	case Client:
		return &toldFormat{}
	}
	return &claudeFormat{}
}

func recognise(firstRecord string) Agent {
	switch kind := gjson.Get(firstRecord, "type").Str; {
	case gjson.Get(firstRecord, "payload").IsObject():
		return Codex
	case kind == "session", kind == "message" && gjson.Get(firstRecord, "message.role").Exists():
		return Pi
	case kind == toldType:
		return Client
	}
	return Claude
}

// Reader turns a transcript's lines into events.
type Reader struct {
	cursor Cursor
	format format
	lines  *bufio.Reader
}

// NewReader reads on from a cursor. source must already be at its offset.
func NewReader(source io.Reader, from Cursor) *Reader {
	r := &Reader{cursor: from, lines: bufio.NewReaderSize(source, 128<<10)}
	if from.Agent != "" {
		r.format = newFormat(from.Agent)
		_ = json.Unmarshal(from.State, r.format) // without its state a format only misses a queued message
	}
	return r
}

// Header is what is known of the session so far.
func (r *Reader) Header() Header { return r.cursor.Header }

// Offset counts the bytes up to the cursor.
func (r *Reader) Offset() int64 { return r.cursor.Offset }

// Cursor is the place after the last record that was read.
func (r *Reader) Cursor() Cursor {
	if r.format != nil {
		r.cursor.State, _ = json.Marshal(r.format)
	}
	return r.cursor
}

// Next reads one record and emits its events. It returns io.EOF at the end, and
// leaves a half-written last line for a later reader.
func (r *Reader) Next(emit func(Event)) error {
	raw, length, err := r.readLine()
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	// A view, not a copy: most of these bytes are tool output that nothing looks at.
	line := strings.Trim(unsafe.String(unsafe.SliceData(raw), len(raw)), "\ufeff\x00 \t\r\n")
	ended := err == nil
	switch {
	case isWholeObject(line):
		r.decode(line, emit)
	case !ended:
		return io.EOF
	case length > MaxRecordSize:
		r.cursor.Skipped.Huge++
	case line != "":
		r.cursor.Skipped.Torn++
	}
	r.cursor.Offset += length
	if ended {
		r.cursor.Lines++
	}
	return nil
}

func (r *Reader) decode(line string, emit func(Event)) {
	c := &r.cursor
	if r.format == nil {
		c.Agent = recognise(line)
		r.format = newFormat(c.Agent)
	}
	c.line = c.Lines + 1
	known := r.format.decode(line, &c.Header, func(event Event) {
		if event.Line == 0 {
			event.Line = c.line
		}
		if event.Time.IsZero() {
			event.Time = c.Time
		}
		c.Time, event.Offset, event.Subagent = event.Time, c.Offset, event.Subagent || c.Subagent
		if event.Kind == Reply && event.Subagent == c.Subagent {
			c.LastReply = c.Offset
		}
		emit(event)
	})
	if c.line = 0; !known {
		c.Skipped.Unknown++
	}
}

// readLine returns no bytes for a line above MaxRecordSize, but always its length.
func (r *Reader) readLine() (line []byte, length int64, err error) {
	line, err = r.lines.ReadSlice('\n')
	if length = int64(len(line)); !errors.Is(err, bufio.ErrBufferFull) {
		return line, length, err
	}
	// In pieces, so that a line that turns out to be too long was never copied twice.
	pieces := [][]byte{bytes.Clone(line)}
	for errors.Is(err, bufio.ErrBufferFull) {
		line, err = r.lines.ReadSlice('\n')
		if length += int64(len(line)); length <= MaxRecordSize {
			pieces = append(pieces, bytes.Clone(line))
		} else {
			pieces = nil
		}
	}
	return bytes.Join(pieces, nil), length, err
}

func parseTime(stamp string) time.Time {
	parsed, _ := time.Parse(time.RFC3339, stamp)
	return parsed
}
