package history

const (
	inSessions = " IN (SELECT value FROM json_each(nullif(:sessions, '')))"
	theirForks = "SELECT key FROM sessions WHERE parent IN (SELECT id FROM sessions WHERE key" + inSessions + ")"
)

var selectAffectedProjects = newQuery[string](
	"SELECT DISTINCT project FROM sessions WHERE key" + inSessions + " OR key IN (" + theirForks + ")")

// sessionRemoval removes sessions, in this order. A new table with a column named session needs a line here.
var sessionRemoval = []statement{
	newStatement("DELETE FROM messages WHERE session" + inSessions),
	newStatement("DELETE FROM calls WHERE session" + inSessions),
	newStatement("DELETE FROM usage WHERE session" + inSessions),
	newStatement("DELETE FROM tasks WHERE session" + inSessions),
	newStatement("DELETE FROM courses WHERE session" + inSessions),
	newStatement("DELETE FROM signals WHERE session" + inSessions),
	newStatement("DELETE FROM checkpoints WHERE session" + inSessions),
	newStatement("DELETE FROM documents WHERE session" + inSessions),
	newStatement("DELETE FROM records WHERE session" + inSessions),
	// A fork's progress may hold words of its parent's, and it owns the shared records if they are read again.
	newStatement("UPDATE sources SET state = '' WHERE session IN (" + theirForks + ")"),
	newStatement("UPDATE sessions SET parent = '' WHERE key IN (" + theirForks + ")"),
	newStatement("DELETE FROM sessions WHERE key" + inSessions),
	newStatement(`UPDATE sources SET session = 0, state = '', torn = 0, huge = 0, unknown = 0
		WHERE session` + inSessions),
}

func (ix *Index) removeSessions(keys []int64) {
	if len(keys) == 0 {
		return
	}
	sessions := params{"sessions": listOf(keys)}
	selectAffectedProjects.each(ix, sessions, ix.noteEverything)
	for _, step := range sessionRemoval {
		step.run(ix, sessions)
	}
}

// removeCommits removes those from before a time, and returns their number.
func (ix *Index) removeCommits(scope Scope, before int64) int {
	older := selectCommitsBetween.all(ix, params{"scope": scope.only(), "from": 0, "before": before})
	ix.remove(selection{Commits: older})
	return len(older)
}

const inCommits = " IN (SELECT value FROM json_each(nullif(:commits, '')))"

var (
	selectProjectsOfCommits = newQuery[string]("SELECT DISTINCT project FROM commits WHERE key" + inCommits)

	commitRemoval = []statement{
		newStatement("DELETE FROM signals WHERE key" + inCommits),
		newStatement("DELETE FROM documents WHERE key" + inCommits),
		newStatement("DELETE FROM commits WHERE key" + inCommits),
	}
)

func (ix *Index) remove(chosen selection) {
	ix.removeSessions(chosen.Sessions)
	commits := params{"commits": listOf(chosen.Commits)}
	selectProjectsOfCommits.each(ix, commits, ix.noteEverything)
	for _, step := range commitRemoval {
		step.run(ix, commits)
	}
}
