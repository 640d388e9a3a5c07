package state

// TriggersCache holds the lessons of a checkout that have a trigger.
func (f Folder) TriggersCache(root string) string { return f.LessonsCache(root) + ".triggers" }

// SessionTriggers holds what the triggers remember of a session.
func (f Folder) SessionTriggers(session string) string {
	return f.SessionPressure(session) + ".triggers"
}

// TriggersLog is the folder of the monthly logs of their firings.
func (f Folder) TriggersLog() string { return f.path("activity", "triggers") }
