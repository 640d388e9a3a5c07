package state

import (
	"strconv"

	"mull/internal/project"
)

// RecallRecent is the small part of recall's memory of a project, which changes with every turn.
func (f Folder) RecallRecent(identity string) string {
	return f.path("history", "derived", "recall-"+project.Hash(identity))
}

// RecallTasks holds the tasks of that memory's settled part.
func (f Folder) RecallTasks(identity string) string { return f.RecallRecent(identity) + ".tasks" }

// Series names a row of numbered files.
type Series struct{ prefix string }

// File is the one with that number.
func (s Series) File(number int) string { return s.prefix + strconv.Itoa(number) }

// RecallDetails holds what is told of those tasks.
func (f Folder) RecallDetails(identity string) Series {
	return Series{f.RecallRecent(identity) + ".details-"}
}

// RecallFixes holds the settled part's fixes.
func (f Folder) RecallFixes(identity string) Series {
	return Series{f.RecallRecent(identity) + ".fixes-"}
}

// Sessions holds what the hooks remember of each running session.
func (f Folder) Sessions() string { return f.path("activity", "sessions") }

// SessionsLock is held while a file in Sessions is changed.
func (f Folder) SessionsLock() string { return f.path("activity", "sessions.lock") }

// SessionPressure holds what the nudge has counted in a session.
func (f Folder) SessionPressure(session string) string {
	return f.path("activity", "sessions", project.Hash(session))
}

// SessionTask holds how a session's current task stands.
func (f Folder) SessionTask(session string) string { return f.SessionPressure(session) + ".task" }

// SessionGiven lists what a session has been told.
func (f Folder) SessionGiven(session string) string { return f.SessionPressure(session) + ".given" }

// GivenLog has a file for each month, with the size of each text that a hook gave.
func (f Folder) GivenLog() string { return f.path("activity", "given") }

// Journal has a file for each month, with what recall did for each task.
func (f Folder) Journal() string { return f.path("activity", "journal") }
