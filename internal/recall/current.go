package recall

import (
	"encoding/json"
	"os"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/history/shell"
	"mull/internal/host/transcript"
)

// currentTask is what the hooks remember of the task that a session is working on. It holds no text.
type currentTask struct {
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
	// Stopped is set while the task waits for the person, and Idle sums its earlier waits.
	Stopped time.Time     `json:"stopped,omitzero"`
	Idle    time.Duration `json:"idle,omitempty"`

	Failing []failure `json:"failing,omitempty"`
}

// HasTask reports whether a task has been started in the session.
func (s Session) HasTask() bool { return safefile.Exists(s.Paths.SessionTask(s.ID)) }

// changeTask reads, changes and saves the current task under a lock. If there is none, one starts now.
func (s Session) changeTask(change func(*currentTask)) error {
	path := s.Paths.SessionTask(s.ID)
	return safefile.Locked(s.Paths.SessionsLock(), func() error {
		var task currentTask
		data, err := safefile.Read(path, safefile.MB)
		if err != nil || json.Unmarshal(data, &task) != nil {
			task = s.newTask(s.defaultBudget())
		}
		change(&task)
		return safefile.WriteUnsynced(path, jsondoc.Marshal(task))
	})
}

func (s Session) newTask(budget Amount) currentTask {
	task := currentTask{Started: s.Clock.Now(), Budget: budget}
	if info, err := os.Stat(s.Transcript); err == nil {
		task.Cursor.Offset = info.Size()
	}
	return task
}

// defaultBudget is for a task that was not compared with past ones.
func (s Session) defaultBudget() Amount { return budgetFor(nil, false, s.Config) }

// endWait notes that the task no longer waits for the person, if it did.
func (t *currentTask) endWait(now time.Time) {
	if t.Stopped.IsZero() {
		return
	}
	t.Idle += now.Sub(t.Stopped)
	t.Stopped = time.Time{}
}

// catchUp counts what is new in the transcript. With no transcript, the hooks' own count stands.
func (s Session) catchUp(task *currentTask) {
	const mostBytes = 8 * safefile.MB
	_ = s.History.Transcripts().Follow(s.Transcript, &task.Cursor, mostBytes, task.count)
	// The cursor's other fields name the user's folder and branch, which are not kept here.
	task.Cursor = transcript.Cursor{Offset: task.Cursor.Offset, State: task.Cursor.State}
}

func (t *currentTask) count(event transcript.Event) {
	if event.Kind == transcript.Usage {
		t.Tokens += int(event.Tokens.Output)
	}
	if event.Kind != transcript.Call {
		return
	}
	t.Calls++
	if event.Category == transcript.Edit {
		t.Edits++
		// The edit may be the very call that fails. If it went through, the files show that.
		t.forgetFailuresBefore(event.Time, func(f failure) bool { return f.Edit })
	} else if len(t.Failing) > 0 && mayChangeFiles(event) {
		t.forgetFailuresBefore(event.Time, isOfCall(callKey(event.Tool, event.Command)))
	}
}

func mayChangeFiles(call transcript.Event) bool {
	if call.Category == transcript.Shell {
		return shell.Parse(call.Command).Changes
	}
	return call.Category == transcript.Delegate
}
