package history

import (
	"cmp"
	"slices"

	"mull/internal/history/shell"
	"mull/internal/host/transcript"
)

// verification follows edits and checks to an outcome.
type verification struct {
	edited bool
	// failing failed after the last edit. doubtful failed before it, and have not run since.
	failing, doubtful []shell.Check
	// passed and failed are the last commands that did, after the last edit.
	passed, failed string
}

func (v *verification) follow(c call) {
	if len(c.edited) > 0 {
		*v = verification{edited: true, doubtful: append(v.doubtful, v.failing...)}
	}
	if len(c.passed) > 0 {
		v.passed, v.failing = c.command, uncovered(v.failing, c.passed)
		// After an edit, the agent may rightly run only the part that had failed.
		v.doubtful = slices.DeleteFunc(v.doubtful, func(old shell.Check) bool {
			return slices.ContainsFunc(c.passed, func(check shell.Check) bool {
				return check.Kind == old.Kind || check.Kind == shell.Test && old.Kind == shell.Build
			})
		})
	}
	if len(c.failed) > 0 {
		v.failed, v.failing = c.command, append(uncovered(v.failing, c.failed), c.failed...)
	}
}

func (v *verification) outcome() (outcome Outcome, check string) {
	switch {
	case v.edited && len(v.failing) > 0:
		return Failed, v.failed
	case v.edited && v.passed != "" && len(v.doubtful) == 0:
		return Passed, v.passed
	}
	return Unknown, ""
}

// position orders a session's rows, and names one.
type position struct {
	time int64
	line int
	key  int64
}

// taskInProgress gathers a task from its rows.
type taskInProgress struct {
	Task
	verification
	at    position
	ended int64
	// testedFirst is set if a test ran before the first edit. bursts counts runs of edits between passing checks.
	testedFirst, inBurst bool
	bursts               int
	// continued is set once the person has had to give a go-ahead.
	continued bool
}

func (t *taskInProgress) follow(c call) {
	const mostFiles = 500
	t.Calls++
	switch c.category {
	case string(transcript.Web):
		t.Research++
	case string(transcript.Ask):
		t.Questions++
	}
	if len(c.edited) > 0 && !t.inBurst {
		t.bursts, t.inBurst = t.bursts+1, true
	}
	t.Files = appendNew(t.Files, mostFiles, c.edited...)
	if t.verification.follow(c); !t.continued {
		t.Direct = len(t.Files)
	}
	t.testedFirst = t.testedFirst || !t.edited && c.category == string(shell.Test)
	t.inBurst = t.inBurst && (len(c.passed) == 0 || len(c.failed) > 0)
}

func (t *taskInProgress) strategy() string {
	switch {
	case t.testedFirst:
		return "test-first"
	case t.bursts >= 3:
		return "incremental"
	}
	return "inspect-first"
}

func (ix *Index) saveTask(session int64, t *taskInProgress) {
	outcome, check := t.outcome()
	declared := ix.declared[taskID(session, t.at.time)]
	if declared.Outcome != "" {
		outcome, check = declared.Outcome, Declared
	}
	ix.exec("INSERT OR REPLACE INTO tasks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", session, t.at.time, t.at.line, t.at.key,
		t.ended, cmp.Or(declared.Strategy, t.strategy()), string(outcome), check, list(t.Files), t.Calls, t.Research, t.Questions, t.OutputTokens, t.Direct)
}

// course is what a whole session's rows add up to.
type course struct {
	verification
	tasks           []*taskInProgress
	started, ended  int64
	messages, calls int
	// delegated are the edits of subagents, by time.
	delegated []timedEdit
}

type timedEdit struct {
	time  int64
	files []string
}

// replay goes through a session's rows in order. A subagent's fall into the task that was under way.
func (ix *Index) replay(session int64) (whole course) {
	var at position
	var table int
	var class, channel string
	var output int64
	var c call
	task := &taskInProgress{}
	ix.each(`SELECT time, line, 1 AS kind, key, class, channel, '', 0, '', '', '', '', 0 FROM messages WHERE session = ?1
		UNION ALL SELECT time, line, 0, key, '', '', category, subagent, edited, command, passed, failed, 0 FROM calls WHERE session = ?1
		UNION ALL SELECT time, line, 2, key, '', '', '', 0, '', '', '', '', output FROM usage WHERE session = ?1
		ORDER BY time, line, kind`, of(session),
		of(&at.time, &at.line, &table, &at.key, &class, &channel, &c.category, &c.subagent, stored(&c.edited), &c.command, stored(&c.passed), stored(&c.failed), &output),
		func() {
			const calls, messages = 0, 1
			switch {
			case table == calls:
				whole.calls++
				task.follow(c)
				if whole.follow(c); c.subagent && len(c.edited) > 0 {
					whole.delegated = append(whole.delegated, timedEdit{at.time, c.edited})
				}
			case table == messages && class != "":
				task = &taskInProgress{at: at}
				whole.tasks, whole.messages = append(whole.tasks, task), whole.messages+1
			case table == messages:
				if whole.messages++; channel != string(transcript.Prompt) {
					task.Questions++
				} else {
					task.continued = true
				}
			}
			if whole.started == 0 {
				whole.started = at.time
			}
			task.OutputTokens, task.ended, whole.ended = task.OutputTokens+output, at.time, at.time
		})
	return whole
}
