package recall

import (
	"context"
	"fmt"
	"strings"

	"mull/internal/history"
	"mull/internal/text/hint"
)

// Declare records a task's outcome or strategy, and returns the task.
func (s Recaller) Declare(ctx context.Context, which Which, declared history.Declaration) (history.Task, error) {
	before, err := s.FindTrace(ctx, which)
	if err != nil {
		return before.Task, err
	}
	if err := s.History.Declare(ctx, before.Task, declared); err != nil {
		return before.Task, err
	}
	_ = s.Update(ctx) // If this fails, the next update takes the declaration in.
	after, err := s.FindTrace(ctx, Which{Task: before.ID, Session: before.Session})
	return after.Task, err
}

// ParseOutcome reads an outcome as people and agents write it.
func ParseOutcome(written string) (history.Outcome, error) {
	switch strings.ToLower(written) {
	case "pass", "passed", "success", "succeeded", "ok", "done":
		return history.Passed, nil
	case "fail", "failed", "failure":
		return history.Failed, nil
	case "unknown":
		return history.Unknown, nil
	}
	return "", hint.Add(fmt.Errorf("%q is no outcome", written), "use pass, fail or unknown")
}
