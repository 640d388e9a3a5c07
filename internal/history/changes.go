package history

import (
	"slices"
	"strconv"
	"time"

	"mull/internal/project/decisions"
)

// Revision names one state of a scope of the index. The zero value is a state that no index has.
type Revision struct {
	// Origin tells one index and scope from another.
	Origin string `json:"origin,omitempty"`
	Number int64  `json:"number,omitempty"`
}

// Changes says what has changed in a scope since a revision.
type Changes struct {
	// Everything is set if the changes cannot be listed. The other fields are then empty.
	Everything bool
	// Sessions are the ids of those whose facts, tasks or declarations have changed.
	Sessions []string
	Commits  bool
	// Kinds are those of the signals that were added, amended or withdrawn.
	Kinds map[Kind]bool
	// Signatures are those of such errors and fixes.
	Signatures []string
}

// Revision returns the present state of a scope.
func (ix *Index) Revision(scope Scope) Revision {
	log := ix.text("SELECT count(*) || ' ' || total(key % 1000003) FROM commits WHERE ?1 IN ('', project)", scope.only())
	return Revision{Origin: strconv.FormatInt(keyOf(scope.only(), ix.Version(scope), log), 16)}
}

// ChangesSince returns what has changed in a scope since it had a revision.
func (ix *Index) ChangesSince(scope Scope, since Revision) Changes {
	return Changes{Everything: since != ix.Revision(scope)}
}

// SignalsWithSignature returns those of one kind that have any of the signatures, newest first.
func (ix *Index) SignalsWithSignature(scope Scope, kind Kind, signatures ...string) []Signal {
	return slices.DeleteFunc(ix.Signals(scope, kind), func(s Signal) bool { return !slices.Contains(signatures, s.Signature) })
}

// SignalsSince returns those of the given kinds that came at or after since, newest first.
func (ix *Index) SignalsSince(scope Scope, since time.Time, kinds ...Kind) []Signal {
	return slices.DeleteFunc(ix.Signals(scope, kinds...), func(s Signal) bool { return s.Time.Before(since) })
}

// Signatures returns the distinct signatures that the signals of one kind have, sorted.
func (ix *Index) Signatures(scope Scope, kind Kind) []string {
	return column[string](ix, "SELECT DISTINCT signature FROM signals WHERE ?1 IN ('', project) AND kind = ?2 AND signature != '' ORDER BY 1", scope.only(), string(kind))
}

// TasksOf returns a session's tasks, oldest first.
func (ix *Index) TasksOf(sessionID string) []Task {
	return ix.tasks("tasks.session = ?", keyOf(sessionID))
}

// SignalsOf returns a session's signals of the given kinds, newest first.
func (ix *Index) SignalsOf(sessionID string, kinds ...Kind) []Signal {
	return slices.DeleteFunc(ix.signals("signals.session = ?", keyOf(sessionID)), func(s Signal) bool { return !slices.Contains(kinds, s.Kind) })
}

// EachReadOf visits the files that one session's main conversation read, in order.
func (ix *Index) EachReadOf(sessionID string, visit func(session, path string, at time.Time)) {
	var path string
	var at time.Time
	ix.each(`SELECT path, time FROM calls WHERE session = ? AND path != '' AND NOT subagent AND status = 'ok'`,
		of(keyOf(sessionID)), of(&path, millis{&at}), func() { visit(sessionID, path, at) })
}

// DropDeclarations removes what was declared of tasks that have been forgotten.
func (s *Store) DropDeclarations(taskIDs []string) error {
	declared, err := s.readDeclarations()
	if err != nil || !slices.ContainsFunc(taskIDs, func(id string) bool { return declared[id] != Declaration{} }) {
		return err
	}
	return s.decisions.Change(decisions.Declared, &declared, func() error {
		for _, id := range taskIDs {
			delete(declared, id)
		}
		return nil
	})
}
