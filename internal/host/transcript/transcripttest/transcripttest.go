// Package transcripttest holds the checks that the tests of every transcript.Source share.
package transcripttest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"mull/internal/host/transcript"
)

// summary is an event in a line of text, with what identifies it.
type summary struct{ what, record, place string }

func summarise(e transcript.Event) summary {
	return summary{what: Describe(e), record: e.Record, place: fmt.Sprint(e.Line, e.Time.UTC(), e.Dir, e.UUID)}
}

// Describe puts an event in a line of text.
func Describe(e transcript.Event) string {
	var what string
	switch e.Kind {
	case transcript.Message:
		what = fmt.Sprintf("%s: %s", e.Channel, e.Text)
	case transcript.Reply:
		what = "reply: " + e.Text
	case transcript.Call:
		what = fmt.Sprintf("%s %s: %s%s", e.Category, e.CallID, e.Command, strings.Join(e.Paths, " "))
		if e.Todos != nil {
			what += fmt.Sprint(e.Todos)
		}
	case transcript.Result:
		status := "ok"
		if e.Failed {
			status = "failed"
		}
		firstLine, _, _ := strings.Cut(e.Output(), "\n")
		what = fmt.Sprintf("%s %s: %s", status, e.CallID, firstLine)
	case transcript.Rejection:
		what = "rejection " + e.CallID + " " + e.Text
	case transcript.Interrupt:
		what = "interrupt " + e.CallID
	case transcript.Usage:
		what = fmt.Sprint("usage ", e.Tokens)
	case transcript.Title:
		what = "title: " + e.Text
	}
	if e.ByMachine {
		what = "machine's " + what
	}
	if len(e.Pastes) > 0 {
		what += fmt.Sprintf(" pasted %q", e.Pastes)
	}
	return strings.TrimSpace(what)
}

func readFrom(source transcript.Source, session string, from transcript.Cursor) ([]summary, transcript.Cursor) {
	reader := transcript.NewLibrary(source).NewReader(strings.NewReader(session[from.Offset:]), from)
	var events []summary
	for {
		err := reader.Next(func(e transcript.Event) { events = append(events, summarise(e)) })
		if err != nil {
			return events, reader.Cursor()
		}
	}
}

// Read returns a session's events, as Describe puts them, and the cursor at its end. It also reads the
// session with a new reader for every line, and fails the test if that makes a difference.
func Read(t *testing.T, source transcript.Source, session string) (events []string, end transcript.Cursor) {
	t.Helper()
	cursor := transcript.Cursor{Header: transcript.Header{Agent: source.Name()}}
	whole, end := readFrom(source, session, cursor)
	var pieces []summary
	length := 0
	for line := range strings.Lines(session) {
		length += len(line)
		var ofLine []summary
		ofLine, cursor = readFrom(source, session[:length], cursor)
		pieces = append(pieces, ofLine...)
		if !json.Valid(cursor.State) || len(cursor.State) > 512<<10 {
			t.Fatalf("state of %d bytes cannot be saved", len(cursor.State))
		}
	}
	if !slices.Equal(whole, pieces) {
		t.Errorf("in one piece: %q\nline by line: %q", whole, pieces)
	}
	for _, event := range whole {
		if event.record == "" {
			t.Errorf("an event has no record: %q", event)
		}
		events = append(events, event.what)
	}
	return events, end
}

// Expect is Read for a session whose events are known.
func Expect(t *testing.T, source transcript.Source, session string, want ...string) transcript.Cursor {
	t.Helper()
	got, end := Read(t, source, session)
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return end
}

// Records returns the Record of each event.
func Records(source transcript.Source, session string) []string {
	events, _ := readFrom(source, session, transcript.Cursor{})
	var records []string
	for _, event := range events {
		records = append(records, event.record)
	}
	return records
}

// ExpectNoSharedRecord fails the test if anything in one session could be taken for a part of the other.
func ExpectNoSharedRecord(t *testing.T, source transcript.Source, a, b string) {
	t.Helper()
	others := Records(source, b)
	isShared := func(record string) bool { return slices.Contains(others, record) }
	if len(others) == 0 || slices.ContainsFunc(Records(source, a), isShared) {
		t.Errorf("different sessions share a record: %q", others)
	}
}

// Quote writes a text as a JSON string.
func Quote(s string) string {
	data, _ := json.Marshal(s)
	return string(data)
}
