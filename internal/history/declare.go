package history

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"mull/internal/project"
	"mull/internal/project/decisions"
)

// Strategies are the ways of going about a task.
var Strategies = []string{"inspect-first", "test-first", "incremental"}

// Declared is a task's Check if its outcome was declared.
const Declared = "(declared)"

// Declaration is what someone has said of a task, which overrides what its calls show. It is kept outside the index, to outlast a rebuild.
type Declaration struct {
	Outcome  Outcome `json:"outcome,omitempty"`
	Strategy string  `json:"strategy,omitempty"`
	// Judged is when the outcome was declared.
	Judged time.Time `json:"judged,omitzero"`
}

// TaskID names a task in a few characters, for good.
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
	declared, _ := s.readDeclarations() // an update reports a damaged file
	for id, d := range declared {
		if d.Judged.After(t) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Declare records a task's outcome, its strategy or both.
func (s *Store) Declare(ctx context.Context, task Task, d Declaration) error {
	return s.write(ctx, func(ix *Index) (err error) {
		if ix.declared, err = s.readDeclarations(); err != nil {
			return err
		}
		earlier := ix.declared[task.ID]
		if d.Outcome != "" {
			earlier.Outcome, earlier.Judged = d.Outcome, s.clock.Now().UTC()
		}
		put(&ix.declared, task.ID, Declaration{earlier.Outcome, cmp.Or(d.Strategy, earlier.Strategy), earlier.Judged})
		if err := s.decisions.Write(decisions.Declared, ix.declared); err != nil {
			return err
		}
		ix.change(func() {
			ix.sumUp(keyOf(task.Session))
			ix.setMeta("declared", strconv.FormatInt(s.clock.Now().UnixNano(), 10))
		})
		return nil
	})
}
