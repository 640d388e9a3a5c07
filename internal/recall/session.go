package recall

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/history/shell"
	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/project/config"
	"mull/internal/recall/given"
	"mull/internal/recall/journal"
)

// Session is an agent's running session. Its methods record what they say.
type Session struct {
	Recaller
	ID string
	// Transcript is the session's file, if it is known.
	Transcript string
	// Fleeting is set in a process that ends after one answer, and so need free nothing.
	Fleeting bool
}

// Remark is what to tell the model, and the line that the user sees of it. Either may be empty.
type Remark struct{ ToModel, ToUser string }

// And joins two remarks.
func (r Remark) And(other Remark) Remark {
	join := func(a, b, between string) string {
		if a == "" || b == "" {
			return a + b
		}
		return a + between + b
	}
	return Remark{join(r.ToModel, other.ToModel, "\n\n"), join(r.ToUser, other.ToUser, "\n")}
}

// underWay is what the hooks remember of a session's current task. It holds no text.
type underWay struct {
	Started  time.Time `json:"started"`
	Budget   Amount    `json:"budget"`
	Withheld bool      `json:"withheld,omitempty"`
	// Cursor is how far the transcript has been counted.
	Cursor transcript.Cursor `json:"cursor"`
	// Calls are counted twice, since a transcript lags, and not every call has a hook.
	Calls     int `json:"calls"`
	HookCalls int `json:"hook_calls"`
	Tokens    int `json:"tokens"`
	Edits     int `json:"edits"`
	// Alerted is the last percentage of the budget that was announced, and Recapped the calls at the last recap.
	Alerted  int `json:"alerted,omitempty"`
	Recapped int `json:"recapped,omitempty"`
	// Idle is how long the task has waited for the person, from each Stopped to a go-ahead.
	Stopped time.Time     `json:"stopped,omitzero"`
	Idle    time.Duration `json:"idle,omitempty"`

	Failing []repeated `json:"failing,omitempty"`
}

func (s Session) statePath() string {
	return s.Paths.SessionTask(s.ID)
}

func (s Session) update(change func(*underWay)) error {
	return safefile.Locked(s.Paths.SessionsLock(), func() error {
		var task underWay
		if data, err := safefile.Read(s.statePath(), safefile.MB); err != nil || json.Unmarshal(data, &task) != nil {
			task = s.newTask(Amount{})
		}
		change(&task)
		return safefile.WriteUnsynced(s.statePath(), jsondoc.Marshal(task))
	})
}

func (s Session) newTask(budget Amount) underWay {
	task := underWay{Started: time.Now(), Budget: budget}
	if budget == (Amount{}) {
		task.Budget = new(situation).budget(nil, false, s.Config)
	}
	if info, err := os.Stat(s.Transcript); err == nil {
		task.Cursor.Offset = info.Size()
	}
	return task
}

func (s Session) mode() string { return s.Config.In(s.Project.Identity).Get(config.Recall) }

// memory is as the last update left it. With none, that of a small index is quick enough to build.
func (s Session) memory(ctx context.Context) *Memory {
	const small = 16 * safefile.MB
	m, ok := &Memory{}, false
	if s.Fleeting {
		m, ok = parse(mapFile(s.memoryPath()))
	}
	if !ok {
		m, ok = s.Load()
	}
	if info, err := os.Stat(s.History.Path()); !ok && err == nil && info.Size() < small && !safefile.Held(s.History.DerivedLock()) {
		m, _ = s.Refresh(ctx)
	}
	// What exclude or retention_days has just ruled out is still there until the next update.
	if !s.History.HasBounds(m.bounds) {
		return &Memory{}
	}
	return m
}

func (s Session) record(kind given.Kind, said string, items []string, entry journal.Entry) (err error) {
	if said != "" {
		entry.Tokens, err = given.Tokens(said), given.Open(s.Paths, s.Project.Identity, s.ID).Record(kind, said, items, s.Clock.Now())
	}
	return errors.Join(err, journal.Add(s.Paths, s.Project.Identity, s.ID, entry, s.Clock.Now()))
}

// Prompted starts a task, unless it only continues one, and returns what is recalled for it.
func (s Session) Prompted(ctx context.Context, prompt host.Prompt) (Answer, Remark, error) {
	request, why := requestIn(prompt)
	if why != "" {
		return Answer{Silent: why}, Remark{}, s.resume(prompt.Kind == host.Command)
	}
	a := s.ask(ctx, func() *Memory { return s.memory(ctx) }, Query{Prompt: request, Session: s.ID, Now: time.Now()})
	entry, task := journal.Entry{Kind: journal.Prompt, Advice: jsondoc.Marshal(a.Advice)}, s.newTask(a.Budget)
	var items []string
	for _, l := range a.Lessons {
		items, entry.Lessons = append(items, l.ID), append(entry.Lessons, l.ShortID())
	}
	for _, t := range a.Tasks {
		items, entry.Tasks = append(items, t.ID), append(entry.Tasks, t.ID)
	}
	share := s.Config.Number(config.RecallHoldout)
	if entry.Drawn = a.Text != "" && share > 0; entry.Drawn && rand.Float64() < share {
		a, entry.Withheld, task.Withheld = Answer{Silent: "it is withheld, to measure recall", Advice: a.Advice}, true, true
	}
	err := errors.Join(s.update(func(t *underWay) { *t = task }), s.record(given.Recall, a.Text, items, entry))
	if a.Text == "" {
		return a, Remark{}, err
	}
	return a, Remark{a.Text, fmt.Sprintf("mull recalled %s (about %d tokens). \"mull task why\" explains.", a.Found(), a.Tokens)}, err
}

// resume goes on with the task after a go-ahead. A command starts one of its own.
func (s Session) resume(afresh bool) error {
	return s.update(func(task *underWay) {
		if afresh {
			*task = s.newTask(Amount{})
		} else if !task.Stopped.IsZero() {
			task.wake()
			task.Failing = nil
		}
	})
}

func (t *underWay) wake() {
	if !t.Stopped.IsZero() {
		t.Idle, t.Stopped = t.Idle+time.Since(t.Stopped), time.Time{}
	}
}

// catchUp counts what is new in the transcript.
func (t *underWay) catchUp(library transcript.Library, path string) {
	const limit = 8 * safefile.MB
	_ = library.Follow(path, &t.Cursor, limit, func(event transcript.Event) { // with no transcript, the hooks' own count stands
		switch {
		case event.Kind == transcript.Usage:
			t.Tokens += int(event.Tokens.Output)
		case event.Kind != transcript.Call:
		case event.Category == transcript.Edit:
			t.Calls, t.Edits = t.Calls+1, t.Edits+1
			// The edit may be the very call that fails. If it went through, the files show that.
			t.changed(event.Time, func(r repeated) bool { return r.Edit })
		default:
			if t.Calls++; len(t.Failing) > 0 && (event.Category == transcript.Delegate || event.Category == transcript.Shell && shell.Parse(event.Command).Changes) {
				t.changed(event.Time, sameCall(callKey(event.Tool, event.Command)))
			}
		}
	})
	// A message that waits in the queue is the user's text, and is not counted here.
	var state map[string]json.RawMessage
	if json.Unmarshal(t.Cursor.State, &state) == nil {
		delete(state, "queue")
		t.Cursor = transcript.Cursor{Offset: t.Cursor.Offset, State: jsondoc.Marshal(state)}
	}
}
