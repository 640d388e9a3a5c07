package history

import (
	"cmp"
	"strings"
	"time"
)

// listedTask is a Task as a query returns it.
type listedTask struct {
	Task
	StartedAt, EndedAt int64
	Edited             list[string]
}

func (row listedTask) task() Task {
	t := row.Task
	t.Started = timeOf(row.StartedAt)
	t.Ended = timeOf(row.EndedAt)
	t.ID = TaskID(t.Session, t.Started)
	t.Files = row.Edited
	if t.Files == nil {
		t.Files = []string{}
	}
	return t
}

func tasksWhere(condition string) query[listedTask] {
	return newQuery[listedTask](`
		SELECT id AS session, uuid, line, text AS prompt, messages.branch, time AS started_at, tasks.ended AS ended_at,
			author, part, class, strategy, tasks.outcome, checked AS "check", files AS edited, direct,
			tasks.calls, research, questions, tasks.output AS output_tokens
		FROM tasks JOIN messages USING (session, time, line, key) JOIN sessions ON sessions.key = session
		WHERE ` + condition + " ORDER BY time, line, sessions.key")
}

var (
	selectTasksSince = tasksWhere("project = :scope AND sessions.ended >= :since AND tasks.ended >= :since")
	selectTasksOf    = tasksWhere("sessions.key = :session")
)

func (ix *Index) tasks(q query[listedTask], args params) []Task {
	tasks := []Task{}
	q.each(ix, args, func(row listedTask) { tasks = append(tasks, row.task()) })
	return tasks
}

// Tasks returns all in scope that ended at or after since, oldest first.
func (ix *Index) Tasks(scope Scope, since time.Time) []Task {
	return ix.tasks(selectTasksSince, params{"scope": scope.only(), "since": millisOf(since)})
}

// TasksOf returns a session's tasks, oldest first.
func (ix *Index) TasksOf(sessionID string) []Task {
	return ix.tasks(selectTasksOf, params{"session": keyOf(sessionID)})
}

// EachTask visits all in scope, oldest first, without holding them in memory.
func (ix *Index) EachTask(scope Scope, visit func(Task)) {
	selectTasksSince.each(ix, params{"scope": scope.only(), "since": 0}, func(row listedTask) { visit(row.task()) })
}

// Starts returns when each task began.
func Starts(tasks []Task) (starts []time.Time) {
	for _, task := range tasks {
		starts = append(starts, task.Started)
	}
	return starts
}

// tally is a row of a query that counts by one column.
type tally struct {
	Name  string
	Count int
}

var countOutcomes = newQuery[tally](`
	SELECT tasks.outcome AS name, count(*) AS count FROM sessions CROSS JOIN tasks ON tasks.session = sessions.key
	WHERE project = :scope AND sessions.ended >= :since AND tasks.ended >= :since AND files != '' GROUP BY 1`)

// Outcomes counts the tasks with edits that ended at or after since.
func (ix *Index) Outcomes(scope Scope, since time.Time) map[Outcome]int {
	counts := map[Outcome]int{Passed: 0, Failed: 0, Unknown: 0}
	for _, row := range countOutcomes.all(ix, params{"scope": scope.only(), "since": millisOf(since)}) {
		counts[Outcome(row.Name)] = row.Count
	}
	return counts
}

type readRow struct {
	ID, Path string
	Time     int64
}

func readsWhere(condition string) query[readRow] {
	return newQuery[readRow](`
		SELECT id, path, time FROM sessions CROSS JOIN calls ON calls.session = sessions.key
		WHERE ` + condition + " AND path != '' AND NOT subagent AND status = 'ok'")
}

var (
	selectReads   = readsWhere("sessions.key IN (SELECT key FROM sessions WHERE project = :scope)")
	selectReadsOf = readsWhere("sessions.key = :session")
)

// EachRead visits the files that the main conversations in scope read, one session after another.
func (ix *Index) EachRead(scope Scope, visit func(session, path string, at time.Time)) {
	selectReads.each(ix, params{"scope": scope.only()}, func(r readRow) { visit(r.ID, r.Path, timeOf(r.Time)) })
}

// EachReadOf visits the files that one session's main conversation read, in order.
func (ix *Index) EachReadOf(sessionID string, visit func(session, path string, at time.Time)) {
	selectReadsOf.each(ix, params{"session": keyOf(sessionID)}, func(r readRow) { visit(r.ID, r.Path, timeOf(r.Time)) })
}

// Step is a tool call of a task.
type Step struct {
	Time     time.Time `json:"time"`
	Tool     string    `json:"tool"`
	Category string    `json:"category"`
	Status   string    `json:"status"`
	// Target is the file that it read or edited, or the check that it ran.
	Target string `json:"target,omitempty"`
}

var selectCallsBetween = newQuery[call](`
	SELECT time, tool, category, status, command, path, edited FROM calls
	WHERE session = :session AND time > :started AND time <= :ended ORDER BY time, line`)

// Steps returns a task's, in order.
func (ix *Index) Steps(task Task) (steps []Step) {
	during := params{"session": keyOf(task.Session), "started": millisOf(task.Started), "ended": millisOf(task.Ended)}
	selectCallsBetween.each(ix, during, func(c call) {
		steps = append(steps, Step{
			Time: timeOf(c.Time), Tool: c.Tool, Category: c.Category, Status: c.Status,
			Target: cmp.Or(c.Command, c.Path, strings.Join(c.Edited, ", ")),
		})
	})
	return steps
}
