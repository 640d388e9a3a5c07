package history

import (
	"cmp"

	"mull/internal/history/shell"
	"mull/internal/host/transcript"
)

// taskCounts are the columns of a task that are counted from its rows; see Task.
type taskCounts struct {
	Ended                      int64
	Files                      list[string]
	Direct                     int
	Calls, Research, Questions int
	Output                     int64
}

// taskInProgress gathers a task from its rows.
type taskInProgress struct {
	// At is the place of the message that began it.
	At position
	taskCounts
	Checks verification
	// TestedFirst is set if a test ran before the first edit.
	TestedFirst bool
	// Bursts counts the runs of edits between passing checks.
	Bursts  int
	InBurst bool
	// Continued is set once the person has had to give a go-ahead.
	Continued bool
	// Planned is set if the agent has worked on its plan or its list of things to do, and passed no check since.
	Planned bool
}

func (t *taskInProgress) follow(row courseRow) {
	continues := row.Source == fromMessages && row.Class == ""
	switch {
	case row.Source == fromCalls:
		t.followCall(row)
	case continues && row.Channel == transcript.Prompt:
		t.Continued = true
	case continues:
		t.Questions++
	}
	t.Output += row.Output
	t.Ended = row.Time
}

func (t *taskInProgress) followCall(call courseRow) {
	const mostFiles = 500
	t.Calls++
	switch call.Category {
	case string(transcript.Web):
		t.Research++
	case string(transcript.Ask):
		t.Questions++
	case string(transcript.Plan):
		t.Planned = true
	}

	t.Files = appendNew(t.Files, mostFiles, call.Edited...)
	if !t.Continued {
		t.Direct = len(t.Files)
	}

	t.Checks.follow(call)
	if !t.Checks.Edited && call.Category == string(shell.Test) {
		t.TestedFirst = true
	}
	if len(call.Edited) > 0 && !t.InBurst {
		t.Bursts++
		t.InBurst = true
	}
	if len(call.Passed) > 0 && len(call.Failed) == 0 {
		t.InBurst = false
		t.Planned = false
	}
}

func (t *taskInProgress) strategy() string {
	switch {
	case t.TestedFirst:
		return "test-first"
	case t.Bursts >= 3:
		return "incremental"
	}
	return "inspect-first"
}

type taskRow struct {
	rowPlace
	taskCounts
	Strategy string
	Outcome  Outcome
	Checked  string
}

var replaceTask = newStatement(`
	INSERT OR REPLACE INTO tasks VALUES (:session, :time, :line, :key,
		:ended, :strategy, :outcome, :checked, :files, :calls, :research, :questions, :output, :direct)`)

func (ix *Index) saveTask(session int64, t *taskInProgress, declared Declaration) {
	row := taskRow{
		rowPlace:   rowPlace{Session: session, position: t.At},
		taskCounts: t.taskCounts,
		Strategy:   cmp.Or(declared.Strategy, t.strategy()),
	}
	row.Outcome, row.Checked = t.Checks.outcome()
	if declared.Outcome != "" {
		row.Outcome = declared.Outcome
		row.Checked = Declared
	}
	replaceTask.run(ix, row)
}
