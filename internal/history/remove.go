package history

import (
	"errors"
	"os"

	"mull/internal/text/hint"
)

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

const olderInScope = "project = :scope AND time < :before"

var (
	selectProjectsWithOlderCommits = newQuery[string]("SELECT DISTINCT project FROM commits WHERE " + olderInScope)

	deleteOlderReverts   = newStatement("DELETE FROM signals WHERE session = 0 AND " + olderInScope)
	deleteOlderDocuments = newStatement("DELETE FROM documents WHERE kind = 'commit' AND " + olderInScope)
	deleteOlderCommits   = newStatement("DELETE FROM commits WHERE " + olderInScope)
)

// removeCommits removes those from before a time, and returns their number.
func (ix *Index) removeCommits(scope Scope, before int64) int {
	older := params{"scope": scope.only(), "before": before}
	selectProjectsWithOlderCommits.each(ix, older, ix.noteEverything)
	deleteOlderReverts.run(ix, older)
	deleteOlderDocuments.run(ix, older)
	return deleteOlderCommits.run(ix, older)
}

type walState struct{ Busy, Log, Checkpointed int }

var emptyWAL = newQuery[walState]("PRAGMA wal_checkpoint(TRUNCATE)")

// scrub leaves no trace of removed rows: in the search terms, in free pages, in the WAL or in a copy.
func (s *Store) scrub(ix *Index) {
	ix.script("INSERT INTO words (words) VALUES ('optimize'); VACUUM")
	wal := emptyWAL.one(ix, params{})
	if wal.Busy != 0 {
		err := errors.New("another program is reading the index, so old pages remain in its WAL")
		ix.fail(hint.Add(err, "they go when it closes the index"))
	}
	for _, path := range s.paths.DamagedIndexes() {
		_ = os.Remove(path)
	}
	_ = os.RemoveAll(s.DerivedDir())
	removeDatabase(s.paths.IndexCopy())
	s.keepCopy(ix)
}
