package recall

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/text"
)

// sessionRecord is all that recall keeps of one session. It depends on no other session,
// so a session that has changed can be read again alone.
type sessionRecord struct {
	ID         string
	ForkedFrom string
	// Gone marks the empty record of a session that the project no longer has. It hides the settled one.
	Gone bool
	// Tasks are in the order of their starts. Subjects has the words of each, or none if it does not stand alone.
	Tasks    []taskRecord
	Subjects [][]string
	Fixes    []Fix
}

// taskRecord is what is kept of one task.
type taskRecord struct {
	// Started and Ended are Unix milliseconds.
	Started, Ended int64
	Branch         string
	Calls, Tokens  int
	Edited, Read   []string
	// Direct counts the first edited files, which the prompt itself led to. The rest followed a go-ahead.
	Direct int

	// The rest is empty for a task that edited nothing, since that is never recalled.
	UUID, Prompt      string
	Outcome           history.Outcome
	Verdict, Strategy string
	Correction        string
	CorrectedAt       time.Time
}

// readSession makes a session's record from the index.
func readSession(ix *history.Index, session history.Session) sessionRecord {
	record := sessionRecord{ID: session.ID, ForkedFrom: session.ForkedFrom}
	tasks := ix.TasksOf(session.ID)

	corrections := make([]history.Signal, len(tasks))
	isCorrectionAt := map[int64]bool{}
	for _, signal := range ix.SignalsOf(session.ID, history.Correction, history.Fix) {
		if signal.Kind == history.Fix {
			if fix, ok := fixIn(signal); ok {
				record.Fixes = append(record.Fixes, fix)
			}
		} else if at, ok := taskAt(tasks, signal.Time); ok {
			// The signals come newest first, so each task ends up with its first correction.
			corrections[at] = signal
			isCorrectionAt[signal.Time.UnixMilli()] = true
		}
	}

	for i, task := range tasks {
		record.Tasks = append(record.Tasks, newTaskRecord(task, corrections[i]))
		var subject []string
		// A correction is told with the task that it corrects, and not again as a task of its own.
		if !isCorrectionAt[task.Started.UnixMilli()] {
			subject = subjectOf(task)
		}
		record.Subjects = append(record.Subjects, subject)
	}
	ix.EachReadOf(session.ID, func(_, file string, when time.Time) {
		at, ok := taskAt(tasks, when)
		if ok && !slices.Contains(record.Tasks[at].Read, file) {
			record.Tasks[at].Read = append(record.Tasks[at].Read, file)
		}
	})
	return record
}

// taskAt returns the last of a session's tasks that began before a moment.
func taskAt(tasks []history.Task, moment time.Time) (int, bool) {
	next, _ := slices.BinarySearchFunc(tasks, moment, func(task history.Task, moment time.Time) int {
		return cmp.Compare(task.Started.UnixMilli(), moment.UnixMilli())
	})
	return next - 1, next > 0
}

// subjectOf returns no words for a slash command, or for a request that does not stand alone.
func subjectOf(task history.Task) []string {
	asked := readRequest(task.Prompt)
	if !asked.standsAlone || strings.HasPrefix(task.Prompt, "/") {
		return nil
	}
	return asked.subject
}

// newTaskRecord takes the zero Signal for a task that was not corrected.
func newTaskRecord(task history.Task, correction history.Signal) taskRecord {
	const correctionLength = 160
	record := taskRecord{
		Started: task.Started.UnixMilli(),
		Ended:   task.Ended.UnixMilli(),
		Branch:  task.Branch,
		Calls:   task.Calls,
		Tokens:  int(task.OutputTokens),
		Edited:  task.Files,
		Direct:  task.Direct,
	}
	if len(task.Files) == 0 {
		return record
	}
	record.UUID = task.UUID
	record.Prompt = shortPrompt(task)
	record.Outcome = task.Outcome
	record.Verdict = task.Verdict()
	record.Strategy = task.Strategy
	record.Correction = text.Clip(history.Headline(correction.Text), correctionLength)
	record.CorrectedAt = correction.Time
	return record
}

func shortPrompt(task history.Task) string {
	const length = 140
	return text.Clip(history.Headline(task.Prompt), length)
}

// task returns the record as it is recalled, but for its files, whose order depends on the request.
func (r taskRecord) task(session string) Task {
	started, ended := time.UnixMilli(r.Started).UTC(), time.UnixMilli(r.Ended)
	return Task{
		ID:          history.TaskID(session, started),
		Session:     session,
		UUID:        r.UUID,
		Time:        started,
		Prompt:      r.Prompt,
		Outcome:     r.Outcome,
		Verdict:     r.Verdict,
		Strategy:    r.Strategy,
		Calls:       r.Calls,
		Correction:  r.Correction,
		CorrectedAt: r.CorrectedAt,
		ended:       ended,
		took:        Amount{Calls: r.Calls, Minutes: int(ended.Sub(started).Minutes()), Tokens: r.Tokens},
	}
}
