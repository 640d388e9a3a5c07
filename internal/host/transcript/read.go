package transcript

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/host/transcript/rawjson"
)

// MaxRecordSize is above any prompt with pasted images. A longer line is skipped.
const MaxRecordSize = 16 * safefile.MB

// linePadding may stand around a record. A crash can leave a run of NUL bytes in a file.
const linePadding = "\x00 \t\r\n"

// Reader turns a transcript's lines into events.
type Reader struct {
	library Library
	lines   *bufio.Reader
	cursor  Cursor
	// decoder is nil until the cursor or the first record has told which host wrote the transcript.
	decoder Decoder
}

// NewReader reads on from a cursor. The input must already be at the cursor's offset.
func (l Library) NewReader(input io.Reader, from Cursor) *Reader {
	const bufferSize = 32 << 10
	r := &Reader{library: l, lines: bufio.NewReaderSize(input, bufferSize), cursor: from}
	if from.Agent != "" {
		source, _ := l.named(from.Agent)
		r.decoder = source.NewDecoder()
		// A decoder that has lost its state misses little, so that is no reason to stop.
		_ = json.Unmarshal(from.State, r.decoder)
	}
	return r
}

// Header is what is known of the session so far.
func (r *Reader) Header() Header { return r.cursor.Header }

// Offset counts the bytes up to the cursor.
func (r *Reader) Offset() int64 { return r.cursor.Offset }

// Cursor is the place after the last record that was read.
func (r *Reader) Cursor() Cursor {
	if r.decoder != nil {
		r.cursor.State, _ = json.Marshal(r.decoder)
	}
	return r.cursor
}

// Next reads one record and emits its events. It returns io.EOF at the end, and
// leaves a half-written last line for a later reader.
func (r *Reader) Next(emit func(Event)) error {
	line, length, err := r.readLine()
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	hasLineEnd := err == nil
	line = strings.Trim(line, linePadding)
	switch {
	case rawjson.IsWholeObject(line):
		r.decode(rawjson.Value(line), emit)
	case !hasLineEnd:
		return io.EOF
	case length > MaxRecordSize:
		r.cursor.Skipped.Huge++
	case line != "":
		r.cursor.Skipped.Torn++
	}
	r.cursor.Offset += length
	if hasLineEnd {
		r.cursor.Lines++
	}
	return nil
}

// readAll emits the events of every record that is left.
func (r *Reader) readAll(emit func(Event)) error {
	return r.readUntil(func() bool { return false }, emit)
}

// readUntil stops when done says so, or at the end, which is no error.
func (r *Reader) readUntil(done func() bool, emit func(Event)) error {
	for !done() {
		err := r.Next(emit)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func ignoreEvent(Event) {}

func (r *Reader) decode(record rawjson.Value, emit func(Event)) {
	if r.decoder == nil {
		source := r.library.recognise(record)
		r.cursor.Agent = source.Name()
		r.decoder = source.NewDecoder()
	}
	line := Line{Record: record, Number: r.cursor.Lines + 1}
	known := r.decoder.Decode(line, &r.cursor.Header, func(event Event) {
		r.complete(&event)
		emit(event)
	})
	if !known {
		r.cursor.Skipped.Unknown++
	}
}

// complete fills in what the cursor knows of an event, and notes the event in the cursor.
func (r *Reader) complete(event *Event) {
	cursor := &r.cursor
	event.Offset = cursor.Offset
	event.Subagent = event.Subagent || cursor.Subagent
	if event.Line == 0 {
		event.Line = cursor.Lines + 1
	}
	if event.Time.IsZero() {
		event.Time = cursor.Time
	}
	cursor.Time = event.Time
	if event.Kind == Reply && event.Subagent == cursor.Subagent {
		cursor.LastReply = cursor.Offset
	}
}

// readLine returns no text for a line above MaxRecordSize, but always its length.
func (r *Reader) readLine() (line string, length int64, err error) {
	piece, err := r.lines.ReadSlice('\n')
	length = int64(len(piece))
	if !errors.Is(err, bufio.ErrBufferFull) {
		return string(piece), length, err
	}
	// The pieces are joined only at the end, since the line may turn out to be too long.
	pieces := []string{string(piece)}
	for errors.Is(err, bufio.ErrBufferFull) {
		piece, err = r.lines.ReadSlice('\n')
		length += int64(len(piece))
		if length <= MaxRecordSize {
			pieces = append(pieces, string(piece))
		} else {
			pieces = nil
		}
	}
	return strings.Join(pieces, ""), length, err
}
