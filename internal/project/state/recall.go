package state

import "mull/internal/project"

// RecallMemory is the copy of a project's history that the hooks read.
func (f Folder) RecallMemory(identity string) string {
	return f.path("history", "derived", "recall-"+project.Hash(identity))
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
