package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/expand"
	"mull/internal/history"
	"mull/internal/history/shell"
	"mull/internal/host"
	"mull/internal/lessons"
	"mull/internal/text"
	"mull/seeds"
)

// SettleSeed archives a seed whose plan says that there is nothing to do, with that conclusion.
func (a *App) SettleSeed(plan *expand.Plan) (Undo, error) {
	if _, err := a.Seeds.End(plan.SeedID, seeds.Ending{Note: plan.Conclusion}); err != nil {
		return nil, err
	}
	_ = expand.ClearJob(a.Dirs, plan.SeedID)
	return func() error {
		_, unarchiveErr := a.Seeds.Unarchive(plan.SeedID)
		_, markErr := a.Seeds.MarkPlan(plan.SeedID, seeds.PlanWaiting)
		return cmp.Or(unarchiveErr, markErr)
	}, nil
}

// DisprovedBy returns the open lesson that a plan says is wrong.
func (a *App) DisprovedBy(plan *expand.Plan) (lessons.Lesson, bool) {
	if plan.Disproves() == "" {
		return lessons.Lesson{}, false
	}
	lesson, err := a.Lessons.Scan().Get(plan.Disproves())
	return lesson, err == nil && lesson.Open()
}

// endDoneSeeds ends each seed whose inserted plan began a task that has ended in a commit or a passing check.
func (a *App) endDoneSeeds(ctx context.Context, changes history.Changes) error {
	var begun []history.Task
	err := a.History.Read(ctx, func(ix *history.Index) error {
		begun = a.tasksBegunByPlans(ix, changes)
		return nil
	})
	if err != nil || len(begun) == 0 {
		return err
	}
	listing, err := a.Seeds.Scan()
	for _, entry := range listing.Select(a.SeedScope(false), seeds.FilterAll, a.Clock.Now()) {
		if !entry.PlanInserted || entry.Archived {
			continue
		}
		heading := "\n" + host.PlanLead + text.Inert(text.Line(entry.Title)) + "\n"
		at := slices.IndexFunc(begun, func(t history.Task) bool { return strings.Contains("\n"+t.Prompt+"\n", heading) })
		if at >= 0 {
			err = errors.Join(err, a.endIfDone(ctx, entry, begun[at]))
		}
	}
	return err
}

// tasksBegunByPlans returns the newest first.
func (a *App) tasksBegunByPlans(ix *history.Index, changes history.Changes) (tasks []history.Task) {
	const lookBack = 30 * 24 * time.Hour
	if changes.Everything {
		tasks = ix.Tasks(a.Scope(), a.Clock.Now().Add(-lookBack))
	} else {
		for _, session := range changes.Sessions {
			tasks = append(tasks, ix.TasksOf(session)...)
		}
	}
	tasks = slices.DeleteFunc(tasks, func(t history.Task) bool { return !strings.Contains(t.Prompt, host.PlanLead) })
	slices.SortStableFunc(tasks, func(a, b history.Task) int { return b.Started.Compare(a.Started) })
	return tasks
}

func (a *App) endIfDone(ctx context.Context, entry *seeds.Entry, task history.Task) error {
	seed, err := entry.Load()
	if err != nil || seed.EndedBy() == task.ID {
		return err // The user has brought it back.
	}
	var evidence string
	var session history.Session
	err = a.History.Read(ctx, func(ix *history.Index) (err error) {
		evidence = a.evidenceOfEnd(ix, task)
		session, err = ix.Session(task.Session)
		return err
	})
	// A check that passes halfway through the plan ends nothing.
	mayGoOn := !session.Ended.After(task.Ended.Add(time.Minute)) && a.History.IsMidTurn(session.Transcript)
	if err != nil || evidence == "" || mayGoOn {
		return err
	}
	note := fmt.Sprintf("%s, in session %s", evidence, text.ShortID(task.Session))
	_, err = a.Seeds.End(entry.ID, seeds.Ending{Done: true, Note: note, Task: task.ID})
	return err
}

// evidenceOfEnd returns "" for a task that ended in neither. It quotes nothing, since a seed outlives forgetting.
func (a *App) evidenceOfEnd(ix *history.Index, task history.Task) string {
	commit, isKnown := ix.CommitOf(a.Scope(), task)
	switch committed := ix.EndsInCommit(task); {
	case isKnown && (committed || task.Outcome == history.Passed):
		return "commit " + text.ShortID(commit.ID)
	case committed:
		return "a commit"
	case task.Outcome != history.Passed || len(task.Files) == 0:
		return ""
	case task.Check == history.Declared:
		return "declared as passed"
	}
	return text.Code(shell.Parse(task.Check).Program) + " passed"
}
