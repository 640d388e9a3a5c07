package history

import (
	"slices"
	"time"
)

// lastCalls has the times of a task's last commit and last edit, each 0 if there was none.
type lastCalls struct{ Committed, Edited int64 }

var selectLastCalls = newQuery[lastCalls](`
	SELECT coalesce(max(time) FILTER (WHERE command = '` + commitCommand + `'), 0) AS committed,
		coalesce(max(time) FILTER (WHERE edited != ''), 0) AS edited
	FROM calls WHERE session = :session AND time BETWEEN :started AND :ended`)

// EndsInCommit reports whether a task made a commit, and no edit after it.
func (ix *Index) EndsInCommit(t Task) (ends bool) {
	args := params{"session": keyOf(t.Session), "started": millisOf(t.Started), "ended": millisOf(t.Ended)}
	selectLastCalls.each(ix, args, func(last lastCalls) { ends = last.Committed > 0 && last.Committed >= last.Edited })
	return ends
}

// CommitOf returns the newest commit of the project that was made during a task and has one of its files.
func (ix *Index) CommitOf(scope Scope, t Task) (Commit, bool) {
	// Git's times are whole seconds, and a call's is that of its start.
	const slack = time.Minute
	for _, commit := range ix.Commits(scope, t.Started.Truncate(time.Second)) {
		hasItsFile := slices.ContainsFunc(commit.Files, func(file string) bool { return slices.Contains(t.Files, file) })
		if hasItsFile && commit.Time.Before(t.Ended.Add(slack)) {
			return commit, true
		}
	}
	return Commit{}, false
}
