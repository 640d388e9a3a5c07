package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"mull/internal/app"
	"mull/internal/lessons"
	"mull/internal/lessons/ingest"
	"mull/internal/text"
	"mull/seeds"
)

var lessonFormWords = formWords{
	name:          "New lesson",
	titleLabel:    "Rule",
	titleHint:     "What should a later session know?",
	kindLabel:     "In",
	rationaleHint: "Why, in a sentence or two",
}

// everywhere stands among the sections for a convention of all projects. No folder has a space in its name.
const everywhere = "every project"

// write opens the form for a new lesson.
// write starts as a convention, since what a person types here is a rule to follow, and other sections are briefed as advice.
func (t *lessonsTab) write() tea.Cmd {
	return t.openForm(app.LessonDraft{Section: lessons.ConventionsFolder})
}

// addFromSeed opens the form, filled in. It takes a plan's conclusion, if one is given, in place of the seed's own.
func (t *lessonsTab) addFromSeed(entry *seeds.Entry, conclusion string) tea.Cmd {
	a := t.m.app
	return doWithResult(t.m, func() (app.LessonDraft, error) { return a.DraftLesson(entry, conclusion) }, t.openForm)
}

func (t *lessonsTab) openForm(draft app.LessonDraft) tea.Cmd {
	format := t.m.app.Lessons.Format()
	places := slices.Insert(format.Folders(), 1, everywhere)
	section, _ := format.Section(draft.Section)

	f := newForm(t.m, lessonFormWords, text.Line(draft.Rule), places)
	f.kind = max(0, slices.Index(places, section.Folder))
	f.rationale.SetValue(text.Printable(draft.Why))
	f.trigger = newTriggerField(t.m, draft.Trigger)
	f.given = f.unsaved()
	if draft.OtherProjects > 0 {
		f.advice = "You repeat this in " + text.Count(draft.OtherProjects, "other project") +
			" too. Tab, then right, keeps it in every project."
	}
	f.save = func(rule, place, why string) tea.Cmd {
		draft.Rule = rule
		draft.Why = why
		draft.Section = place
		draft.Accepted = f.trigger.wanted()
		draft.Everywhere = place == everywhere
		if draft.Everywhere {
			draft.Section = lessons.ConventionsFolder
		}
		return t.add(draft)
	}
	return tea.Batch(t.m.push(f), f.trigger.try())
}

// add saves a new lesson and selects it. Leaving the browser does not cut the saving short.
func (t *lessonsTab) add(draft app.LessonDraft) tea.Cmd {
	a := t.m.app
	var capture ingest.Capture
	var view lessonsView
	return t.m.do(func() (err error) {
		capture, err = a.KeepLesson(context.Background(), draft)
		view = viewLessons(a)
		return err
	}, func() tea.Cmd {
		t.m.pop()
		t.search.Reset()
		t.filter = 0
		return t.showChange(lessonChanged{
			id:          capture.Lesson.ID,
			message:     t.m.withTitle(verbFor(capture), capture.Lesson.Title),
			revert:      capture.Undo,
			lessonsView: view,
		})
	})
}

func verbFor(capture ingest.Capture) string {
	switch {
	case capture.Merged:
		return "Added to the lesson"
	case capture.Lesson.Everywhere:
		return "Kept for every project:"
	case capture.Lesson.IsRule():
		return "Kept for every session:"
	}
	return "New lesson"
}
