package app

import (
	"context"
	"errors"
	"strings"

	"mull/editor"
	"mull/expand"
	"mull/internal/lessons"
	"mull/internal/lessons/ingest"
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

// WriteLessonByHand saves a lesson from the fields of a form.
func (a *App) WriteLessonByHand(ctx context.Context, rule, section, why string) (ingest.Capture, error) {
	if strings.TrimSpace(rule) == "" {
		return ingest.Capture{}, errors.New("a lesson needs a rule")
	}
	var page lessons.Page
	page.SetText(rule, why)
	page.Section = section
	return a.AddLesson(ctx, NewLesson{Page: page})
}

// LessonFromSeed makes a lesson of a seed. A plan's conclusion, if one is given, takes the place of the seed's own.
func (a *App) LessonFromSeed(ctx context.Context, entry *seeds.Entry, conclusion string) (ingest.Capture, error) {
	seed, err := entry.Load()
	if err != nil {
		return ingest.Capture{}, err
	}
	return a.AddLesson(ctx, NewLesson{Page: ingest.FromSeed(seed, conclusion)})
}

// ReviseSeed opens a seed in the user's editor and saves their version. The Undo is nil if they changed nothing.
func (a *App) ReviseSeed(command editor.Command, scope seeds.Scope, entry *seeds.Entry) (Undo, error) {
	before, err := entry.Load()
	if err != nil {
		return nil, err
	}
	changed, err := command.Revise(a.Drafts(), "seed", before.Content().Text(), func(edited []byte) error {
		_, err := a.Seeds.EditAsText(scope, before.ID, edited)
		return err
	})
	if !changed {
		return nil, err
	}
	return func() error {
		_, err := a.Seeds.Edit(scope, before.ID, before.Content())
		return err
	}, nil
}

// ReviseLesson opens a lesson in the user's editor and saves their version. The Undo is nil if they changed nothing.
func (a *App) ReviseLesson(command editor.Command, lesson lessons.Lesson) (Undo, error) {
	page, err := a.Lessons.Read(lesson)
	if err != nil {
		return nil, err
	}
	var undo Undo
	changed, err := command.Revise(a.Drafts(), "lesson", page.Text(), func(edited []byte) (err error) {
		_, undo, err = a.RewriteLesson(page.Lesson, edited)
		return err
	})
	if !changed {
		return nil, err
	}
	return undo, nil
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
