package history

import (
	"cmp"
	"slices"
	"strings"

	"mull/internal/history/cue"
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

// keep makes a text fit to store: redacted, bounded and valid. It returns a copy, which lets the whole record be freed.
func keep(s string, limit int) string {
	s = strings.ReplaceAll(redact.Clip(s, limit), "\x00", "")
	return strings.Clone(strings.ToValidUTF8(s, "\ufffd"))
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

// message is something that the agent was told. It is given its place as it is saved.
type message struct {
	rowPlace
	UUID    string
	Channel transcript.Channel
	// Class is empty for a message that only continues a task.
	Class  string
	Branch string
	wording
}

const messageColumns = "session, time, line, key, uuid, channel, class, author, text, part"

// steers reports whether the message came while the agent was at work.
func (m message) steers() bool {
	return m.Channel == transcript.MidTurn || m.Channel == transcript.Reason
}

// classify returns the class of the task that the message begins, or "" if it continues one.
func (m message) classify(inTask bool) string {
	if m.Author == byMachine {
		return ""
	}
	if inTask && (m.steers() || cue.IsAcknowledgement(m.Text)) {
		return ""
	}
	return cue.Class(m.Text)
}

// asCorrection returns the signal for a message that is a correction.
func (m message) asCorrection(reply string, about Detail) Signal {
	words := keep(m.own(), signalLength)
	about.Rule = cue.StatesRule(words)
	return Signal{Kind: Correction, Text: words, Reply: reply, Detail: about}
}

// progress is what an extractor carries from one update to the next.
type progress struct {
	Cursor   transcript.Cursor `json:"cursor"`
	Place    place             `json:"place"`
	Dialogue Dialogue          `json:"dialogue"`
	Pending  []*pendingCall    `json:"pending,omitempty"`
	Failing  []*failure        `json:"failing,omitempty"`
	// Unexplained are the fixes of the turn under way that the agent has yet to say something about.
	Unexplained []int64           `json:"unclosed,omitempty"`
	Todos       []transcript.Todo `json:"todos,omitempty"`
	// Uncommitted are the files that the agent has edited since its last commit.
	Uncommitted []string `json:"uncommitted,omitempty"`
	InTask      bool     `json:"in_task,omitempty"`
	// Harmless has the alarmKey of each line that sounds like an error, but was printed by a check that passed.
	Harmless []int64 `json:"harmless,omitempty"`
}

// extractor turns one transcript's events into the facts that are kept of them.
type extractor struct {
	progress
	library     transcript.Library
	header      func() transcript.Header
	path        string
	isForgotten func(record, time int64) bool
	// keptKey, if set, returns the key that a record's signal has had so far.
	keptKey func(record int64, s Signal) int64

	batch  batch
	record *facts
}

func (e *extractor) follow(event transcript.Event) {
	key := keyOf(event.Record)
	if e.isForgotten(key, millisOf(event.Time)) {
		return
	}
	if event.Kind == transcript.Title {
		e.followTitle(event.Text)
		return
	}
	if e.Place.Root == "" {
		e.adoptRecordedFolder()
	}
	if e.record == nil || e.record.key != key {
		e.record = &facts{key: key, time: millisOf(event.Time), line: event.Line}
		e.batch.records = append(e.batch.records, e.record)
	}
	var meaning Meaning
	if !event.Subagent {
		meaning = e.Dialogue.Follow(event)
		e.followTodos(event.Todos)
	}
	switch event.Kind {
	case transcript.Message:
		e.followMessage(event, meaning, Detail{})
	case transcript.Reply:
		e.followReply(event)
	case transcript.Call:
		e.followCall(event)
	case transcript.Result:
		e.followResult(event)
	case transcript.Rejection, transcript.Interrupt:
		e.followStop(event, meaning)
	case transcript.Usage:
		e.record.tokens = e.record.tokens.Plus(event.Tokens)
	}
}

func (e *extractor) followTitle(title string) {
	e.batch.name = keep(title, nameLength)
	if e.isForgotten(titleKey(e.batch.name), endOfTime) {
		e.batch.name = ""
	}
}

// adoptRecordedFolder is for a checkpoint, which was made wherever its author had the repository.
func (e *extractor) adoptRecordedFolder() {
	e.Place.Dir = e.header().Dir
	e.Place.Root = strings.ReplaceAll(e.Place.Dir, `\`, "/")
	e.Place.RealDir = e.Place.Root
}

func (e *extractor) followMessage(event transcript.Event, meaning Meaning, about Detail) {
	if event.Subagent {
		return
	}
	m := message{
		UUID:    keep(event.UUID, nameLength),
		Channel: event.Channel,
		Branch:  keep(e.header().Branch, nameLength),
		wording: attribute(event).kept(),
	}
	m.Class = m.classify(e.InTask)
	e.InTask = e.InTask || m.Author != byMachine
	if !m.steers() { // A new turn begins.
		e.Unexplained = nil
		e.ageFailures()
	}
	e.record.messages = append(e.record.messages, m)
	if meaning.Correction {
		reply := keep(redact.Tail(e.Dialogue.Reply, replyLength), replyLength)
		e.addSignal(event, m.asCorrection(reply, about))
	}
}

// followReply gives the turn's fixes the first reply of any substance, since the last is often about something else.
func (e *extractor) followReply(event transcript.Event) {
	const substantial = 80
	if len(e.Unexplained) == 0 || event.Subagent != e.header().Subagent {
		return
	}
	reply := keep(event.Text, replyLength)
	for _, fix := range e.Unexplained {
		put(&e.batch.fixReplies, fix, reply)
	}
	if len(reply) >= substantial {
		e.Unexplained = nil
	}
}

// followStop takes an interrupt or a rejection.
func (e *extractor) followStop(event transcript.Event, meaning Meaning) {
	kind, verb, object := Interrupt, "Interrupted", "the agent"
	if event.Kind == transcript.Rejection {
		kind, verb, object = Rejection, "Rejected", "a tool call"
	}
	var about Detail
	if pending := e.takePending(event.CallID); pending != nil {
		e.record.calls = append(e.record.calls, pending.end(event, string(kind)))
		about = Detail{Tool: pending.Tool, Files: pending.Paths}
		object = pending.Tool + " " + strings.Join(pending.Paths, " ")
	}
	// A stop inside a subagent shows in its parent's transcript too, unless the parent went on.
	if meaning.Repeat || event.ByMachine || (event.Subagent && event.Text == "") {
		return
	}
	words := cmp.Or(keep(attribute(event).own(), signalLength), strings.TrimSpace(verb+" "+object))
	e.addSignal(event, Signal{Kind: kind, Text: words, Detail: about})
	if event.Text != "" {
		event.Channel = transcript.Reason
		e.followMessage(event, meaning, about)
	}
}

// addSignal places a signal at an event, and returns its key.
func (e *extractor) addSignal(event transcript.Event, s Signal) int64 {
	s.Key = keyOf(event.Record, string(s.Kind), event.CallID, s.Signature)
	s.UUID = keep(event.UUID, nameLength)
	s.Line = event.Line
	s.Time = event.Time
	if e.header().Subagent {
		s.Transcript = e.path
	}
	if e.keptKey != nil {
		s.Key = e.keptKey(e.record.key, s)
	}
	e.record.signals = append(e.record.signals, s)
	return s.Key
}

// followTodos keeps the open items of the agent's work list. Items without ids replace the whole list.
func (e *extractor) followTodos(todos []transcript.Todo) {
	const most = 50
	if todos == nil {
		return
	}
	if len(todos) == 0 || todos[0].ID == "" {
		e.Todos = nil
	}
	for _, todo := range todos {
		if todo.ID != "" {
			e.Todos = slices.DeleteFunc(e.Todos, func(open transcript.Todo) bool { return open.ID == todo.ID })
		}
		if !todo.Done && len(e.Todos) < most {
			e.Todos = append(e.Todos, transcript.Todo{ID: keep(todo.ID, nameLength), Text: keep(todo.Text, nameLength)})
		}
	}
}
