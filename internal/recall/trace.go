package recall

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/project/state"
	"mull/internal/recall/journal"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// Which names a task: by its id or its prompt's uuid, or as the last of a session or of the project.
type Which struct{ Task, Session string }

// ErrNoTask means that history has no task to show.
var ErrNoTask = errors.New("there is no such task")

// Trace is all that is known of one task.
type Trace struct {
	history.Task
	// Advice is nil if the prompt hook did not see the task.
	Advice  *Advice          `json:"advice,omitempty"`
	Recall  []journal.Entry  `json:"recall"`
	Steps   []history.Step   `json:"steps"`
	Signals []history.Signal `json:"signals"`
}

// FindTrace reads the index, which should be up to date.
func (s Recaller) FindTrace(ctx context.Context, which Which) (Trace, error) {
	var trace Trace
	err := s.History.Read(ctx, func(ix *history.Index) error {
		task, err := findTask(ix, s.scope(), which)
		if err != nil {
			return err
		}
		session, err := ix.Session(task.Session)
		if err != nil {
			return err
		}
		trace = s.traceOf(task, ix.Story(session), ix.Steps(task))
		return nil
	})
	return trace, err
}

func (s Recaller) traceOf(task history.Task, story history.Story, steps []history.Step) Trace {
	// The lists are empty rather than null in JSON.
	trace := Trace{Task: task, Recall: []journal.Entry{}, Steps: []history.Step{}, Signals: []history.Signal{}}
	trace.Steps = append(trace.Steps, steps...)
	for _, signal := range story.Signals {
		if signal.Time.After(task.Started) && !signal.Time.After(task.Ended) {
			trace.Signals = append(trace.Signals, signal)
		}
	}
	at := slices.IndexFunc(story.Tasks, func(other history.Task) bool { return other.ID == task.ID })
	if at >= 0 {
		trace.Recall = append(trace.Recall, entriesByTask(s.Paths, story)[at]...)
	}
	if len(trace.Recall) > 0 {
		trace.Advice = adviceIn(trace.Recall[0]).Advice
	}
	return trace
}

// taskWithID takes a whole id. If ok is false, the index has no such task or cannot be read.
func (s Recaller) taskWithID(ctx context.Context, id string) (task history.Task, ok bool) {
	err := s.History.Read(ctx, func(ix *history.Index) (err error) {
		task, err = findTask(ix, s.scope(), Which{Task: id})
		return err
	})
	return task, err == nil && task.ID == id
}

func findTask(ix *history.Index, scope history.Scope, which Which) (history.Task, error) {
	tasks, err := tasksIn(ix, scope, which.Session)
	if err != nil {
		return history.Task{}, err
	}
	if which.Task != "" {
		tasks = slices.DeleteFunc(tasks, func(task history.Task) bool {
			return !strings.HasPrefix(task.ID, which.Task) && task.UUID != which.Task
		})
		if len(tasks) > 1 && tasks[0].UUID != which.Task {
			ambiguous := fmt.Errorf("the ids of %d tasks begin with %q", len(tasks), which.Task)
			return history.Task{}, hint.Add(ambiguous, "give more of it")
		}
	}
	for i, task := range slices.Backward(tasks) {
		// A request that only asks mull about the last task is not the one that is meant.
		if i == 0 || !strings.HasPrefix(task.Prompt, "/mull") {
			return task, nil
		}
	}
	return history.Task{}, hint.Add(ErrNoTask, `"mull history sessions ID --json" lists a session's tasks`)
}

// tasksIn returns a session's tasks, or the whole scope's if the session is "".
func tasksIn(ix *history.Index, scope history.Scope, sessionID string) ([]history.Task, error) {
	if sessionID == "" {
		return ix.Tasks(scope, time.Time{}), nil
	}
	session, err := ix.Session(sessionID)
	if err != nil {
		return nil, err
	}
	return ix.TasksOf(session.ID), nil
}

// entriesByTask returns the journal's entries for each of a story's tasks.
func entriesByTask(paths state.Folder, story history.Story) [][]journal.Entry {
	// The first prompt's hook may run before the session's first record.
	entries := journal.Read(paths, story.Project, story.Started.Add(-time.Minute))
	ofSession := journal.BySession(entries)
	return journal.Assign(ofSession(story.ID), history.Starts(story.Tasks))
}

// loggedAdvice is what the journal has of a prompt, beside the ids of what was given.
type loggedAdvice struct {
	*Advice
	Grounds []grounds `json:"grounds,omitempty"`
}

// adviceIn returns that of a prompt's entry. For any other, its Advice is nil.
func adviceIn(entry journal.Entry) loggedAdvice {
	var logged loggedAdvice
	_ = json.Unmarshal(entry.Advice, &logged)
	return logged
}

// Beats tells a session's story with what recall did in it.
func Beats(paths state.Folder, story history.Story) []history.Beat {
	beats := story.Beats()
	for i, entries := range entriesByTask(paths, story) {
		for _, entry := range entries {
			beat, ok := beatOf(entry, story.Tasks[i])
			if !ok {
				continue
			}
			at := slices.IndexFunc(beats, func(other history.Beat) bool { return other.Time.After(beat.Time) })
			if at < 0 {
				at = len(beats)
			}
			beats = slices.Insert(beats, at, beat)
		}
	}
	return beats
}

// beatOf returns no beat for an ordinary prompt on which recall was silent.
func beatOf(entry journal.Entry, task history.Task) (history.Beat, bool) {
	label := entry.Label()
	beat := history.Beat{Time: entry.Time, Kind: history.Kind(label), Label: label, Text: entry.Describe()}
	advice := adviceIn(entry).Advice
	if advice == nil {
		return beat, true
	}
	beat.Time = task.Started
	switch {
	case advice.Novel && len(entry.Lessons) == 0:
		beat.Text = "nothing: a novel task"
	case len(entry.Lessons)+len(entry.Tasks) == 0:
		return history.Beat{}, false
	default:
		beat.Method = fmt.Sprintf("%s ahead of %s; score %d of 100, from %s",
			advice.Strategy.Name, advice.NextBest.Name, advice.Score, text.Count(advice.Similar, "task"))
	}
	return beat, true
}
