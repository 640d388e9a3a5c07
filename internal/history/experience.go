package history

import (
	"cmp"
	"strings"
	"time"
	"unicode"

	"mull/internal/history/shell"
)

// Tasks returns all in scope that ended at or after since, oldest first.
func (ix *Index) Tasks(scope Scope, since time.Time) []Task {
	return ix.tasks("?1 IN ('', project) AND tasks.ended >= ?2", scope.only(), millisOf(since))
}

// EachTask visits all in scope, oldest first, without holding them in memory.
func (ix *Index) EachTask(scope Scope, visit func(Task)) {
	ix.eachTask("?1 IN ('', project)", of(scope.only()), visit)
}

// EachRead visits the files that the main conversations in scope read.
func (ix *Index) EachRead(scope Scope, visit func(session, path string, at time.Time)) {
	var session, path string
	var at time.Time
	ix.each(`SELECT id, path, time FROM sessions CROSS JOIN calls ON session = sessions.key WHERE ?1 IN ('', project) AND path != '' AND NOT subagent AND status = 'ok'`,
		of(scope.only()), of(&session, &path, millis{&at}), func() { visit(session, path, at) })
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

// Steps returns a task's, in order.
func (ix *Index) Steps(task Task) (steps []Step) {
	var s Step
	var edited []string
	ix.each("SELECT time, tool, category, status, iif(command = '', path, command), edited FROM calls WHERE session = ? AND time > ? AND time <= ? ORDER BY time, line",
		of(keyOf(task.Session), millisOf(task.Started), millisOf(task.Ended)), of(millis{&s.Time}, &s.Tool, &s.Category, &s.Status, &s.Target, stored(&edited)), func() {
			s.Target = cmp.Or(s.Target, strings.Join(edited, ", "))
			steps = append(steps, s)
		})
	return steps
}

// Version changes whenever what the index holds of the scope's sessions does.
func (ix *Index) Version(scope Scope) string {
	return ix.meta("declared") + " " + ix.Bounds() + " " + ix.text(`SELECT count(*) || ' ' || total(messages + calls + errors + corrections + output) || ' ' || total(ended % 1000003)
		FROM sessions WHERE ?1 IN ('', project)`, scope.only())
}

// DerivedDir is for copies of what the index holds. It is emptied whenever anything is removed from the index.
func (s *Store) DerivedDir() string { return s.paths.Derived() }

// ErrorOf words a diagnostic from a project's root as an error signal has it, and gives its signature.
func ErrorOf(root, diagnostic string) (words, signature string) {
	if !strings.ContainsFunc(diagnostic, unicode.IsLetter) {
		return "", ""
	}
	// Redacted before the signature cuts and masks it, which could leave half a secret.
	words = place{Root: root}.shorten(keep(diagnostic, signalLength))
	return keep(words, errorLength), shell.Signature(words)
}

// Starts returns when each task began.
func Starts(tasks []Task) (starts []time.Time) {
	for _, task := range tasks {
		starts = append(starts, task.Started)
	}
	return starts
}
