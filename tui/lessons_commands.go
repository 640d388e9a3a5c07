package tui

import (
	tea "charm.land/bubbletea/v2"

	"mull/editor"
	"mull/internal/app"
	"mull/internal/lessons"
)

func (t *lessonsTab) commands() []command {
	var commands []command
	var open func() tea.Cmd
	if l, ok := t.selected(); ok {
		open = on(l, t.open)
		commands = append(t.lessonCommands(l), command{actAccept, "open", "Read the lesson", open})
	}
	commands = append(commands,
		command{actNew, "new", "Write a new lesson", t.write},
		command{actFilter, "filter", "Show open lessons, those with findings, or the closed", t.cycleFilter},
	)
	// While there is a search, tune's key clears the line.
	if !t.typing() {
		commands = append(commands, t.m.tuneCommand())
	}
	return append(commands, t.frameCommands(open, t.clearSearch)...)
}

func (t *lessonsTab) open(l lessons.Lesson) tea.Cmd {
	render := func(width int) []string { return t.sheet(l, width).render() }
	return t.m.push(&page{m: t.m, title: "Lesson", actions: t.lessonCommands(l), render: render})
}

func (t *lessonsTab) lessonCommands(l lessons.Lesson) []command {
	change := func(verb string, action app.LessonChange) func() tea.Cmd {
		return func() tea.Cmd { return t.change(l, verb, action) }
	}
	commands := []command{{actInsert, t.m.deliveryVerb(), "Insert the lesson", on(l, t.m.insertLesson)}}
	commands = append(commands, t.triggerCommands(l)...)
	const promoteTitle = "Promote the lesson: make it active, for good"
	promote := change("Promoted", app.PromoteLesson)
	switch {
	case l.AwaitsReview():
		accept := change("Accepted", app.PromoteLesson)
		commands = append(commands, command{actLearn, "accept", "Accept the lesson: give it to sessions from now on", accept})
	case l.Status != lessons.Active:
		commands = append(commands, command{actLearn, "promote", promoteTitle, promote})
	case !l.Vouched():
		commands = append(commands, command{actLearn, "keep for good", promoteTitle, promote})
	}
	if l.Where() != "shared" {
		share := change("Shared", app.ShareLesson)
		commands = append(commands, command{actShare, "share", "Share the lesson in .mull/lessons", share})
	}
	if l.Open() {
		resolve := change("Resolved", app.CloseLesson(lessons.Resolved))
		commands = append(commands, command{actArchive, "resolve", "Resolve the lesson", resolve})
	}
	return append(commands,
		command{actEdit, "edit", "Edit the lesson", on(l, t.edit)},
		command{actDelete, "", "Delete the lesson", change("Deleted", app.DeleteLesson)},
	)
}

// lessonChanged is a change that has been made, with the lessons as they are after it.
type lessonChanged struct {
	id      string
	message string
	revert  app.Undo
	lessonsView
}

// showChange shows a change at once, so that a key typed ahead acts on what it should.
func (t *lessonsTab) showChange(change lessonChanged) tea.Cmd {
	t.loads++ // A load that is under way has the lessons as they were.
	t.show(change.lessonsView, change.id)
	said := t.m.did(change.message, undo{revert: change.revert, done: "Took it back"})
	if !t.m.isCurrent(t) {
		return said
	}
	t.m.popAll()
	return tea.Batch(said, t.loadDetails())
}

func (t *lessonsTab) change(l lessons.Lesson, verb string, action app.LessonChange) tea.Cmd {
	a := t.m.app
	var result lessonChanged
	return t.m.do(func() error {
		changed, revert, err := a.ChangeLessons([]string{l.ID}, action)
		if err != nil {
			return err
		}
		l = changed[0]
		result = lessonChanged{id: l.ID, revert: revert, lessonsView: viewLessons(a)}
		return nil
	}, func() tea.Cmd {
		result.message = t.m.withTitle(verb, l.Title)
		return t.showChange(result)
	})
}

func (t *lessonsTab) edit(l lessons.Lesson) tea.Cmd {
	a := t.m.app
	result := lessonChanged{id: l.ID, message: "Saved the lesson"}
	return t.m.doInEditor(l.Path, func(command editor.Command) (err error) {
		_, result.revert, err = a.ReviseLesson(command, l)
		result.lessonsView = viewLessons(a)
		return err
	}, func() tea.Cmd {
		if result.revert == nil {
			return t.m.say("The lesson is unchanged")
		}
		return t.showChange(result)
	})
}
