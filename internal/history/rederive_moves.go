package history

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"mull/internal/project/decisions"
)

// Moves says what new rules have made of some sessions' tasks and fixes, for the decisions that name them.
type Moves struct {
	// Tasks are those that have been merged, split or dropped, in the order of each session.
	Tasks []TaskMove
	Fixes []FixMove
}

// TaskMove names the tasks that now cover the time of an old one. The old one may be among them.
type TaskMove struct {
	From string
	To   []string
}

// IsGone reports whether no task has the old id any more.
func (m TaskMove) IsGone() bool { return !slices.Contains(m.To, m.From) }

// FixMove is one fix under the old rules and under the new.
type FixMove struct{ From, To Signal }

// namedParts are the parts of a session that a decision can name.
type namedParts struct {
	// starts has the time of each task, in order.
	starts []int64
	fixes  []Signal
}

var selectTaskStarts = newQuery[int64]("SELECT DISTINCT time FROM tasks WHERE session = :key ORDER BY time")

func (ix *Index) namedPartsOf(session sessionRow) namedParts {
	return namedParts{starts: selectTaskStarts.all(ix, session), fixes: ix.SignalsOf(session.ID, Fix)}
}

// endOf returns when the task at a place gives way to the next.
func (p namedParts) endOf(place int) int64 {
	if place+1 == len(p.starts) {
		return math.MaxInt64
	}
	return p.starts[place+1]
}

func taskMoves(session int64, before, after namedParts) (moves []TaskMove) {
	for i, oldStart := range before.starts {
		move := TaskMove{From: taskID(session, oldStart)}
		for j, newStart := range after.starts {
			if newStart < before.endOf(i) && oldStart < after.endOf(j) {
				move.To = append(move.To, taskID(session, newStart))
			}
		}
		if !slices.Equal(move.To, []string{move.From}) {
			moves = append(moves, move)
		}
	}
	return moves
}

// fixMoves relies on a signal's keeping its key.
func fixMoves(before, after namedParts) (moves []FixMove) {
	for _, old := range before.fixes {
		at := slices.IndexFunc(after.fixes, func(fix Signal) bool { return fix.Key == old.Key })
		if at >= 0 {
			moves = append(moves, FixMove{From: old, To: after.fixes[at]})
		}
	}
	return moves
}

// followMoves returns the moves of one session, and gives its new tasks what was declared of the old.
// The session has been summed up under the new rules, and not yet committed.
func (ix *Index) followMoves(session sessionRow, before namedParts) Moves {
	after := ix.namedPartsOf(session)
	moves := Moves{Tasks: taskMoves(session.Key, before, after), Fixes: fixMoves(before, after)}
	isDeclared := func(move TaskMove) bool { return ix.declared[move.From] != Declaration{} }
	if ix.err != nil || !slices.ContainsFunc(moves.Tasks, isDeclared) {
		return moves
	}
	var oldIDs []string
	for _, start := range before.starts {
		oldIDs = append(oldIDs, taskID(session.Key, start))
	}
	ix.declared = nil // Reading into the old map would keep what has been forgotten since.
	err := ix.store.decisions.Change(decisions.Declared, &ix.declared, func() error {
		moveDeclarations(ix.declared, moves.Tasks, oldIDs)
		return nil
	})
	ix.fail(err)
	ix.sumUp(session.Key, beforeAllRows)
	return moves
}

func moveDeclarations(declared map[string]Declaration, moves []TaskMove, oldIDs []string) {
	before := maps.Clone(declared)
	for _, move := range moves {
		inherited, found := before[move.From]
		if !found {
			continue
		}
		for _, id := range move.To {
			// If a new task has a declaration already, a run that was killed before its commit has moved it there.
			_, hasOne := before[id]
			if !hasOne || slices.Contains(oldIDs, id) {
				declared[id] = declared[id].followedBy(inherited)
			}
		}
		if move.IsGone() {
			delete(declared, move.From)
		}
	}
}

// followedBy joins the declarations of two parts of a task. The later part says how it ended.
func (d Declaration) followedBy(later Declaration) Declaration {
	d.Strategy = cmp.Or(d.Strategy, later.Strategy)
	if later.Outcome != "" {
		d.Outcome = later.Outcome
		d.Judged = later.Judged
	}
	return d
}
