package recall

import (
	"context"
	"errors"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/recall/given"
)

// HasTask reports whether a task has been started in the session.
func (s Session) HasTask() bool { return safefile.Exists(s.statePath()) }

// Consult is Prompt for an agent that asks in the middle of a task. The task goes on, and the journal, which has it already, is left alone.
func (s Session) Consult(ctx context.Context, prompt string) (Answer, error) {
	var withheld bool
	err := s.update(func(task *underWay) { withheld = task.Withheld })
	if withheld {
		return Answer{Silent: "it is withheld, to measure recall"}, err
	}
	a := s.Ask(ctx, s.memory(ctx), Query{Prompt: prompt, Session: s.ID, Now: time.Now()})
	if a.Text == "" {
		return a, err
	}
	var items []string
	for _, l := range a.Lessons {
		items = append(items, l.ID)
	}
	for _, t := range a.Tasks {
		items = append(items, t.ID)
	}
	return a, errors.Join(err, given.Open(s.Paths, s.Project.Identity, s.ID).Record(given.Recall, a.Text, items, s.Clock.Now()))
}
