package history

import (
	"slices"
	"strings"

	"mull/internal/history/shell"
	"mull/internal/host/transcript"
)

// position orders a session's rows, and with Key names one.
type position struct {
	Time int64
	Line int
	Key  int64
}

// beforeAllRows is the place from which a whole session is summed up.
var beforeAllRows = position{Time: -1}

func (p position) isAfter(other position) bool {
	if p.Time != other.Time {
		return p.Time > other.Time
	}
	return p.Line > other.Line
}

// course is what a session's rows add up to, as far as Last. It is saved, so that
// a turn of a long session costs only its own rows.
type course struct {
	Last            position
	Started         int64
	Messages, Calls int
	// Others counts the messages of machines, which Messages leaves out.
	Others int
	Checks verification
	// HasDelegatedEdits is set once a subagent has edited a file.
	HasDelegatedEdits bool
	// Files are the first that were edited.
	Files []string
	// Current is the task under way. The fields after it are of the tasks that have been closed.
	Current *taskInProgress

	// LastEditing is the last task that edited anything.
	LastEditing *taskInProgress
	// Declared is the last outcome that was declared, unless a later task has edited anything.
	Declared Outcome
}

// courseRow is a message, a call or a stretch of usage. Those at one place come in the order of Source.
type courseRow struct {
	position
	Source int

	Class   string
	Channel transcript.Channel

	Category, Command string
	Subagent          bool
	Edited            list[string]
	Passed, Failed    list[shell.Check]

	Output int64
}

// The tables that a courseRow comes from.
const (
	fromCalls    = 0
	fromMessages = 1
	fromMachines = 3 // These are messages too.
)

type savedCourse struct {
	Session int64
	Course  asJSON[course]
}

var (
	selectCourseRows = newQuery[courseRow](`
		SELECT time, line, 0 AS source, key, '' AS class, '' AS channel,
			category, subagent, edited, command, passed, failed, 0 AS output
		FROM calls WHERE session = :session AND (time, line) > (:time, :line)
		UNION ALL SELECT time, line, iif(author = 'machine', 3, 1), key, class, channel, '', 0, '', '', '', '', 0
		FROM messages WHERE session = :session AND (time, line) > (:time, :line)
		UNION ALL SELECT time, line, 2, key, '', '', '', 0, '', '', '', '', output
		FROM usage WHERE session = :session AND (time, line) > (:time, :line)
		ORDER BY time, line, source`)
	selectCourse  = newQuery[savedCourse]("SELECT course FROM courses WHERE session = :session")
	replaceCourse = newStatement("INSERT OR REPLACE INTO courses VALUES (:session, :course)")
	deleteCourse  = newStatement("DELETE FROM courses WHERE session = :session")
	deleteTasks   = newStatement("DELETE FROM tasks WHERE session = :session")
)

// resumeCourse returns the saved course if all changes come after it, and otherwise one that starts afresh.
func (ix *Index) resumeCourse(session int64, changedAt position) course {
	saved, found := selectCourse.find(ix, params{"session": session})
	if found && changedAt.isAfter(saved.Course.value.Last) {
		return saved.Course.value
	}
	deleteTasks.run(ix, params{"session": session})
	return course{Last: beforeAllRows}
}

// advance takes a course through the session's remaining rows, and saves it and the tasks that they are part of.
// It closes the current task in the course that it returns, though not in the one that it saves.
func (ix *Index) advance(session int64, c course) course {
	closeTask := func(task *taskInProgress) {
		declared := ix.declared[taskID(session, task.At.Time)]
		ix.saveTask(session, task, declared)
		c.close(task, declared.Outcome)
	}
	selectCourseRows.each(ix, rowPlace{Session: session, position: c.Last}, func(row courseRow) {
		if row.Source == fromMessages && row.Class != "" {
			if c.Current != nil {
				closeTask(c.Current)
			}
			c.Current = &taskInProgress{At: row.position}
			c.Checks.Debugging = row.Class == debugClass
			c.Current.Checks = verification{Inherited: slices.Clone(c.Checks.Inherited), Debugging: c.Checks.Debugging}
		}
		c.follow(row)
	})
	if c.isEmpty() {
		deleteCourse.run(ix, params{"session": session})
		return c
	}
	replaceCourse.run(ix, savedCourse{Session: session, Course: asJSON[course]{c}})
	if c.Current != nil {
		closeTask(c.Current)
	}
	return c
}

func (c *course) isEmpty() bool { return c.Messages+c.Others+c.Calls == 0 }

// follow adds a row. Those of a subagent fall into the task that was under way.
func (c *course) follow(row courseRow) {
	const mostSearchable = 200
	switch row.Source {
	case fromCalls:
		c.Calls++
		c.Files = appendNew(c.Files, mostSearchable, row.Edited...)
		c.Checks.follow(row)
		if row.Subagent && len(row.Edited) > 0 {
			c.HasDelegatedEdits = true
		}
	case fromMessages:
		c.Messages++
	case fromMachines:
		c.Others++
	}
	if c.Current != nil {
		c.Current.follow(row)
	}
	if c.Started == 0 {
		c.Started = row.Time
	}
	c.Last = row.position
}

func (c *course) close(task *taskInProgress, declared Outcome) {
	if len(task.Files) > 0 {
		c.LastEditing = task
	}
	if declared != "" || len(task.Files) > 0 {
		c.Declared = declared
	}
}

const debugClass = "debug"

// verification follows edits and checks to an outcome.
type verification struct {
	Edited bool
	// Failing are the checks that failed after the last edit. Doubtful failed before it, and have not run since.
	Failing, Doubtful []shell.Check
	// Inherited are the checks that fail whatever the agent did, until they pass.
	Inherited []shell.Check
	// Debugging is set while the request is to fix something. What fails before the first edit is then the job itself.
	Debugging bool
	// LastPassed and LastFailed are the last commands that did so, after the last edit.
	LastPassed, LastFailed string
	// Committed is set if there has been a commit since the last edit.
	Committed bool
}

func (v *verification) follow(call courseRow) {
	if len(call.Edited) > 0 {
		doubtful := slices.Concat(v.Doubtful, v.Failing)
		*v = verification{Edited: true, Doubtful: doubtful, Inherited: v.Inherited, Debugging: v.Debugging}
	}
	if call.Command != "" && len(v.Failing) > 0 && shell.Parse(call.Command).Tidies() {
		v.doubt(func(check shell.Check) bool { return check.Kind == shell.Lint })
	}
	if len(call.Passed) > 0 {
		v.LastPassed = call.Command
		v.Inherited = uncovered(v.Inherited, call.Passed)
		v.Failing = uncovered(v.Failing, call.Passed)
		v.Doubtful = slices.DeleteFunc(v.Doubtful, func(old shell.Check) bool { return liftsDoubt(call.Passed, old) })
	}
	if len(call.Failed) > 0 {
		v.followFailure(call)
	} else if call.commits() {
		// Whoever commits has accepted the work, whatever a check said.
		v.Committed = true
		v.doubt(func(shell.Check) bool { return true })
	}
}

func (v *verification) followFailure(call courseRow) {
	for _, check := range call.Failed {
		wasThereBefore := check.Inherited || !v.Edited && !v.Debugging
		if wasThereBefore && !v.isInherited(check) {
			v.Inherited = append(v.Inherited, check)
		}
	}
	if !Covered(call.Failed, v.Inherited) {
		v.LastFailed = call.Command
	}
	v.Failing = append(uncovered(v.Failing, call.Failed), call.Failed...)
	v.doubt(v.isInherited)
}

// isInherited also holds for a wider check, which must fail if a part of it does.
func (v *verification) isInherited(check shell.Check) bool {
	return slices.ContainsFunc(v.Inherited, func(old shell.Check) bool { return check.Covers(old) || old.Covers(check) })
}

// doubt stops holding some of the failing checks against the work. They still keep it from passing.
func (v *verification) doubt(applies func(shell.Check) bool) {
	var failing []shell.Check
	for _, check := range v.Failing {
		if applies(check) {
			v.Doubtful = append(uncovered(v.Doubtful, []shell.Check{check}), check)
		} else {
			failing = append(failing, check)
		}
	}
	v.Failing = failing
}

func (row courseRow) commits() bool {
	return strings.Contains(row.Command, "commit") && shell.Parse(row.Command).Commits()
}

// liftsDoubt accepts any check of the same kind.
// After an edit, the agent may rightly run only the part that had failed.
func liftsDoubt(passed []shell.Check, doubtful shell.Check) bool {
	return slices.ContainsFunc(passed, func(check shell.Check) bool {
		provesBuild := check.Kind == shell.Test && doubtful.Kind == shell.Build
		return check.Kind == doubtful.Kind || provesBuild
	})
}

// onlyLintFails reports whether the edits have passed some check, and fail none but linters.
func (v *verification) onlyLintFails() bool {
	return v.LastPassed != "" && !slices.ContainsFunc(v.Failing, func(c shell.Check) bool { return c.Kind != shell.Lint })
}

// outcome also returns the command that decided it.
func (v *verification) outcome() (outcome Outcome, command string) {
	switch {
	case v.Edited && len(v.Failing) > 0:
		return Failed, v.LastFailed
	case v.Edited && v.LastPassed != "" && len(v.Doubtful) == 0:
		return Passed, v.LastPassed
	}
	return Unknown, ""
}
