package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"mull/internal/project"
	"mull/internal/project/decisions"
)

// Strategies are the ways of going about a task.
var Strategies = []string{"inspect-first", "test-first", "incremental"}

// Declared is a task's Check if its outcome was declared.
const Declared = "(declared)"

// Declaration is what someone has said of a task, which overrides what its calls show.
// It is kept outside the index, to outlast a rebuild.
type Declaration struct {
	Outcome  Outcome `json:"outcome,omitempty"`
	Strategy string  `json:"strategy,omitempty"`
	// Judged is when the outcome was declared.
	Judged time.Time `json:"judged,omitzero"`
}

// TaskID names a task in a few characters. It changes only if new rules move the task's start; see Moves.
func TaskID(session string, started time.Time) string {
	return taskID(keyOf(session), millisOf(started))
}

func taskID(session, started int64) string {
	return project.Hash(fmt.Sprint(session, " ", started))[:8]
}

func (s *Store) readDeclarations() (map[string]Declaration, error) {
	declared := map[string]Declaration{}
	if err := s.decisions.Read(decisions.Declared, &declared); err != nil {
		return nil, err
	}
	return declared, nil
}

// DeclaredAfter returns the ids of the tasks whose outcomes were declared after a time.
func (s *Store) DeclaredAfter(t time.Time) (ids []string) {
	declared, _ := s.readDeclarations() // An update reports a damaged file.
	for id, d := range declared {
		if d.Judged.After(t) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Declare records a task's outcome, its strategy or both.
func (s *Store) Declare(ctx context.Context, task Task, d Declaration) error {
	return s.write(ctx, func(ix *Index) error {
		err := s.decisions.Change(decisions.Declared, &ix.declared, func() error {
			merged := ix.declared[task.ID]
			merged.Strategy = cmp.Or(d.Strategy, merged.Strategy)
			if d.Outcome != "" {
				merged.Outcome = d.Outcome
				merged.Judged = s.clock.Now().UTC()
			}
			put(&ix.declared, task.ID, merged)
			return nil
		})
		if err != nil {
			return err
		}
		ix.transact(func() { ix.sumUp(keyOf(task.Session), beforeAllRows) })
		return nil
	})
}

// DropDeclarations removes what was declared of tasks that are being forgotten. It leaves the index as it is.
func (s *Store) DropDeclarations(taskIDs []string) error {
	known, err := s.readDeclarations()
	if err != nil {
		return err
	}
	isDeclared := func(id string) bool { return known[id] != Declaration{} }
	if !slices.ContainsFunc(taskIDs, isDeclared) {
		return nil
	}
	var declared map[string]Declaration
	return s.decisions.Change(decisions.Declared, &declared, func() error {
		for _, id := range taskIDs {
			delete(declared, id)
		}
		return nil
	})
}
