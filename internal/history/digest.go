package history

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"mull/internal/history/cue"
	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/text/redact"
)

// How many characters are kept of each kind of text.
const (
	replyLength   = 300
	errorLength   = 300
	commandLength = 200
	signalLength  = 2000
	nameLength    = 200
)

// keep makes a text fit to store. Its copy no longer shares the reader's buffer.
func keep(s string, limit int) string {
	return strings.Clone(strings.ToValidUTF8(strings.ReplaceAll(redact.Clip(s, limit), "\x00", ""), "\ufffd"))
}

// facts are what one record adds to the index. They are dropped if the record has been counted before.
type facts struct {
	key, time int64
	line      int
	messages  []message
	calls     []call
	signals   []Signal
	tokens    transcript.Tokens
}

type message struct {
	uuid, class, branch, text string
	channel                   transcript.Channel
}

// progress is what a digest carries from one update to the next.
type progress struct {
	Cursor   transcript.Cursor `json:"cursor"`
	Place    place             `json:"place"`
	Dialogue Dialogue          `json:"dialogue"`
	Pending  []*pendingCall    `json:"pending,omitempty"`
	Failing  []*failure        `json:"failing,omitempty"`
	// Unclosed are the fixes of the turn under way, whose closing words are yet to come.
	Unclosed    []int64           `json:"unclosed,omitempty"`
	Todos       []transcript.Todo `json:"todos,omitempty"`
	Uncommitted []string          `json:"uncommitted,omitempty"`
	InTask      bool              `json:"in_task,omitempty"`
}

// digest turns one transcript's events into the facts that are kept of them.
type digest struct {
	progress
	ctx       context.Context
	header    func() transcript.Header
	path      string
	forgotten func(record, time int64) bool

	batch  batch
	record *facts
}

// batch is a run of one transcript's facts, with the progress after them.
type batch struct {
	source source
	header transcript.Header
	place  place
	// path is empty for a transcript in a checkpoint.
	path    string
	bytes   int64
	skipped transcript.Skipped
	records []*facts
	// closings and fixed amend earlier signals, by their keys.
	closings map[int64]string
	fixed    map[int64]int64
	name     string
	todos    []transcript.Todo
}

func (d *digest) follow(event transcript.Event) {
	key, at := keyOf(event.Record), millisOf(event.Time)
	if d.forgotten(key, at) {
		return
	}
	if event.Kind == transcript.Title {
		if d.batch.name = keep(event.Text, nameLength); d.forgotten(titleKey(d.batch.name), endOfTime) {
			d.batch.name = ""
		}
		return
	}
	if d.Place.Root == "" { // a checkpoint, made wherever its author had the repository
		recorded := strings.ReplaceAll(d.header().Dir, `\`, "/")
		d.Place.Root, d.Place.Dir, d.Place.RealDir = recorded, d.header().Dir, recorded
	}
	if d.record == nil || d.record.key != key {
		d.record = &facts{key: key, time: at, line: event.Line}
		d.batch.records = append(d.batch.records, d.record)
	}
	var meaning Meaning
	if !event.Subagent {
		meaning = d.Dialogue.Follow(event)
		d.followTodos(event.Todos)
	}
	switch event.Kind {
	case transcript.Message:
		d.heard(event, meaning, Detail{})
	case transcript.Reply:
		if len(d.Unclosed) > 0 && event.Subagent == d.header().Subagent {
			d.closeFixes(keep(event.Text, replyLength))
		}
	case transcript.Call:
		d.began(event)
	case transcript.Result:
		d.ended(event)
	case transcript.Rejection, transcript.Interrupt:
		d.stopped(event, meaning)
	case transcript.Usage:
		d.record.tokens = d.record.tokens.Plus(event.Tokens)
	}
}

func (d *digest) heard(event transcript.Event, meaning Meaning, about Detail) {
	if event.Subagent {
		return
	}
	m := message{
		uuid: keep(event.UUID, nameLength), channel: event.Channel,
		branch: keep(d.header().Branch, nameLength), text: keep(event.Text, transcript.MaxMessageLength),
	}
	steers := event.Channel == transcript.MidTurn || event.Channel == transcript.Reason
	if !d.InTask || !steers && !cue.IsAcknowledgement(m.text) {
		m.class, d.InTask = cue.Class(m.text), true
	}
	if !steers {
		d.endTurn()
	}
	d.record.messages = append(d.record.messages, m)
	if meaning.Correction {
		words := keep(host.BeforeOwnText(m.text), signalLength)
		about.Rule = cue.StatesRule(words)
		d.signal(event, Signal{Kind: Correction, Text: words, Reply: keep(redact.Tail(d.Dialogue.Reply, replyLength), replyLength), Detail: about})
	}
}

func (d *digest) stopped(event transcript.Event, meaning Meaning) {
	kind, words, about := Interrupt, "Interrupted the agent", Detail{}
	if event.Kind == transcript.Rejection {
		kind, words = Rejection, "Rejected a tool call"
	}
	if pending := d.takePending(event.CallID); pending != nil {
		d.record.calls = append(d.record.calls, pending.call(event, string(kind)))
		about = Detail{Tool: pending.Tool, Files: pending.Paths}
		verb, _, _ := strings.Cut(words, " ")
		words = strings.TrimSpace(verb + " " + pending.Tool + " " + strings.Join(pending.Paths, " "))
	}
	// A stop inside a subagent shows in its parent's transcript too, unless the parent went on.
	if meaning.Repeat || event.Subagent && event.Text == "" {
		return
	}
	d.signal(event, Signal{Kind: kind, Text: cmp.Or(keep(event.Text, signalLength), words), Detail: about})
	if event.Channel = transcript.Reason; event.Text != "" {
		d.heard(event, meaning, about)
	}
}

func (d *digest) signal(event transcript.Event, s Signal) int64 {
	s.Key = keyOf(event.Record, string(s.Kind), event.CallID, s.Signature)
	s.UUID, s.Line, s.Time = keep(event.UUID, nameLength), event.Line, event.Time
	if d.header().Subagent {
		s.Transcript = d.path
	}
	d.record.signals = append(d.record.signals, s)
	return s.Key
}

func (d *digest) followTodos(todos []transcript.Todo) {
	const most = 50
	if todos != nil && (len(todos) == 0 || todos[0].ID == "") {
		d.Todos = nil
	}
	for _, todo := range todos {
		if todo.ID != "" {
			d.Todos = slices.DeleteFunc(d.Todos, func(open transcript.Todo) bool { return open.ID == todo.ID })
		}
		if !todo.Done && len(d.Todos) < most {
			d.Todos = append(d.Todos, transcript.Todo{ID: keep(todo.ID, nameLength), Text: keep(todo.Text, nameLength)})
		}
	}
}

func (d *digest) endTurn() {
	d.Unclosed = nil
	d.ageFailures()
}

// closeFixes takes the first reply of any substance, since the turn's last is often about something else.
func (d *digest) closeFixes(reply string) {
	const substantial = 80
	for _, fix := range d.Unclosed {
		put(&d.batch.closings, fix, reply)
	}
	if len(reply) >= substantial {
		d.Unclosed = nil
	}
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// appendNew adds the values that are not there yet, up to a length of most.
func appendNew[T comparable](values []T, most int, more ...T) []T {
	for _, value := range more {
		if len(values) < most && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}
