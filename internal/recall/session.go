package recall

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"mull/internal/files/jsondoc"
	"mull/internal/host"
	"mull/internal/project/config"
	"mull/internal/recall/given"
	"mull/internal/recall/journal"
	"mull/internal/text"
)

// Session is an agent's running session. Its methods record what they say.
type Session struct {
	Recaller
	ID string
	// Transcript is the session's file, if it is known.
	Transcript string
}

// Remark is what to tell the model, and the line that the user sees of it. Either may be empty.
type Remark struct{ ToModel, ToUser string }

// And joins two remarks.
func (r Remark) And(other Remark) Remark {
	return Remark{ToModel: join(r.ToModel, "\n\n", other.ToModel), ToUser: join(r.ToUser, "\n", other.ToUser)}
}

func join(first, separator, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + separator + second
}

const whyWithheld = "it is withheld, to measure recall"

// Prompted starts a task, unless the prompt only continues one, and returns what is recalled for it.
func (s Session) Prompted(ctx context.Context, prompt host.Prompt) (Answer, Remark, error) {
	request, whyNot := requestIn(prompt)
	if whyNot != "" {
		return Answer{Silent: whyNot}, Remark{}, s.promptedWithoutRequest(prompt)
	}
	query := Query{Prompt: request, Session: s.ID, Now: s.Clock.Now()}
	answer := s.answer(ctx, func() *Memory { return s.memory(ctx) }, query)

	entry := promptEntry(answer)
	holdout := s.Config.Number(config.RecallHoldout)
	entry.Drawn = answer.Text != "" && holdout > 0
	entry.Withheld = entry.Drawn && rand.Float64() < holdout
	if entry.Withheld {
		answer = Answer{Silent: whyWithheld, Advice: answer.Advice}
	}

	taskErr := s.changeTask(func(task *currentTask) {
		*task = s.newTask(answer.Budget)
		task.Withheld = entry.Withheld
	})
	recordErr := s.record(given.Recall, answer.Text, answer.ids(), entry)

	remark := Remark{ToModel: answer.Text}
	if answer.Text != "" {
		remark.ToUser = fmt.Sprintf(`mull recalled %s (about %d tokens). "mull task why" explains.`,
			answer.Found(), answer.Tokens)
	}
	return answer, remark, errors.Join(taskErr, recordErr)
}

func promptEntry(answer Answer) journal.Entry {
	logged := loggedAdvice{Advice: answer.Advice, Grounds: answer.grounds}
	entry := journal.Entry{Kind: journal.Prompt, Advice: jsondoc.Marshal(logged)}
	for _, lesson := range answer.Lessons {
		entry.Lessons = append(entry.Lessons, lesson.ShortID())
	}
	for _, task := range answer.Tasks {
		entry.Tasks = append(entry.Tasks, task.ID)
	}
	return entry
}

// promptedWithoutRequest starts a task for a command. After a go-ahead or the like, the task goes on.
func (s Session) promptedWithoutRequest(prompt host.Prompt) error {
	return s.changeTask(func(task *currentTask) {
		if prompt.Kind == host.Command {
			*task = s.newTask(s.defaultBudget())
		} else if !task.Stopped.IsZero() {
			task.endWait(s.Clock.Now())
			task.Failing = nil
		}
	})
}

// Consult is Prompted for an agent that asks in the middle of a task.
// The task goes on, and the journal, which has it already, is left alone.
func (s Session) Consult(ctx context.Context, prompt string) (Answer, error) {
	var withheld bool
	taskErr := s.changeTask(func(task *currentTask) { withheld = task.Withheld })
	if withheld {
		return Answer{Silent: whyWithheld}, taskErr
	}
	now := s.Clock.Now()
	answer := s.Ask(ctx, s.memory(ctx), Query{Prompt: prompt, Session: s.ID, Now: now})
	if answer.Text == "" {
		return answer, taskErr
	}
	recordErr := s.givenTo(s.ID).Record(given.Recall, answer.Text, answer.ids(), now)
	return answer, errors.Join(taskErr, recordErr)
}

// memory returns an empty one if none can be had at once.
func (s Session) memory(ctx context.Context) *Memory {
	m, _ := s.loadMemory(ctx)
	return m
}

// record adds an entry to the journal, and notes what the model was told, if anything, with the ids in it.
func (s Session) record(kind given.Kind, said string, ids []string, entry journal.Entry) error {
	now := s.Clock.Now()
	var givenErr error
	if said != "" {
		entry.Tokens = text.Tokens(said)
		givenErr = s.givenTo(s.ID).Record(kind, said, ids, now)
	}
	journalErr := journal.Add(s.Paths, s.Project.Identity, s.ID, entry, now)
	return errors.Join(givenErr, journalErr)
}
