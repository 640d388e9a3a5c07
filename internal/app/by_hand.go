package app

import (
	"errors"

	"mull/editor"
	"mull/expand"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/seeds"
)

// Undo takes back one change.
type Undo = func() error

// WriteSeedByHand saves a seed that a person has just made in the browser.
// Unlike WriteSeed, it works while mull is turned off, so that their text is not lost.
func (a *App) WriteSeedByHand(scope seeds.Scope, content seeds.Content) (seeds.Seed, error) {
	return a.Seeds.Write(scope, content, a.Config.Number(config.TTLHours))
}

// ReviseSeed opens a seed in the user's editor, and returns it as they leave it. The Undo is nil if nothing was saved.
func (a *App) ReviseSeed(command editor.Command, scope seeds.Scope, entry *seeds.Entry) (seeds.Seed, Undo, error) {
	before, err := entry.Load()
	if err != nil {
		return seeds.Seed{}, nil, err
	}
	var saved seeds.Seed
	changed, err := command.Revise(a.Drafts(), "seed", before.Content().Text(), func(edited []byte) (err error) {
		saved, err = a.Seeds.EditAsText(scope, before.ID, edited)
		return err
	})
	if !changed {
		return before, nil, err
	}
	undo := func() error {
		_, err := a.EditSeed(scope, before.ID, before.Content())
		return err
	}
	return saved, undo, nil
}

// ReviseLesson is ReviseSeed for a lesson.
func (a *App) ReviseLesson(command editor.Command, lesson lessons.Lesson) (lessons.Lesson, Undo, error) {
	page, err := a.Lessons.Read(lesson)
	if err != nil {
		return lessons.Lesson{}, nil, err
	}
	var saved lessons.Lesson
	var undo Undo
	changed, err := command.Revise(a.Drafts(), "lesson", page.Text(), func(edited []byte) (err error) {
		saved, undo, err = a.RewriteLesson(page.Lesson, edited)
		return err
	})
	if !changed {
		return page.Lesson, nil, err
	}
	return saved, undo, nil
}

// ReviseBrokenLesson opens the very file of a page that cannot be parsed, given the error from ReadLesson.
// It returns that error if it has any other cause, or if the file is not safe to open.
func (a *App) ReviseBrokenLesson(readErr error) error {
	problem, isBroken := errors.AsType[*lessons.Problem](readErr)
	if !isBroken {
		return readErr
	}
	// A link in a repository could lead the editor to any file of the user's.
	isLinked := project.RealPath(problem.Path) != problem.Path
	if isLinked && project.Within(a.Project.Root, problem.Path) {
		return readErr
	}
	command, err := editor.Find(a.Config.Get(config.Editor), "lesson.md")
	if err != nil {
		return err
	}
	return command.Run(problem.Path)
}

// RevisePlan opens a plan in the user's editor, and checks and saves their version.
// If they changed nothing, it returns the plan that it was given.
func (a *App) RevisePlan(command editor.Command, plan *expand.Plan) (*expand.Plan, error) {
	revised := plan
	_, err := command.Revise(a.Drafts(), "plan", plan.Text+"\n", func(edited []byte) (err error) {
		revised, err = plan.Edited(a.Seeds, a.Drafts(), edited, a.Project.Root)
		return err
	})
	return revised, err
}
