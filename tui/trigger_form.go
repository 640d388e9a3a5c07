package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"mull/internal/app"
	"mull/internal/lessons"
)

// triggerCommands are the ways to set, accept and silence a lesson's trigger.
func (t *lessonsTab) triggerCommands(l lessons.Lesson) []command {
	if !l.Open() {
		return nil
	}
	standing := t.decided.Of(l)
	set := command{actTrigger, "", "Set the lesson's trigger, or try it on the past", on(l, t.openTriggerForm)}
	silence := func(message string, silent bool) func() tea.Cmd {
		return func() tea.Cmd {
			return t.changeTrigger(l, message, func(a *app.App) (app.Undo, error) { return a.SilenceTrigger(l, silent) })
		}
	}
	if standing.Proposed != nil || standing.Unaccepted {
		set.brief = "review trigger"
	}
	switch {
	case standing.Proposed != nil:
		return []command{set, {actSilence, "decline", "Decline the proposed trigger", silence("Declined the proposal for", standing.Silenced)}}
	case standing.Silenced:
		return []command{{actSilence, "unsilence", "Let the trigger fire again", silence("It fires again:", false)}, set}
	case l.Trigger != nil:
		return []command{{actSilence, "silence", "Silence the lesson's trigger", silence("Silenced", true)}, set}
	}
	return []command{set}
}

func (t *lessonsTab) changeTrigger(l lessons.Lesson, verb string, change func(*app.App) (app.Undo, error)) tea.Cmd {
	a := t.m.app
	result := lessonChanged{id: l.ID, message: t.m.withTitle(verb, l.Title)}
	return t.m.do(func() (err error) {
		result.revert, err = change(a)
		result.lessonsView = viewLessons(a)
		return err
	}, func() tea.Cmd { return t.showChange(result) })
}

// triggerForm sets the trigger of a lesson that exists. It opens on what waits for the user, if anything does.
type triggerForm struct {
	tab    *lessonsTab
	lesson lessons.Lesson
	field  *triggerField
}

func (t *lessonsTab) openTriggerForm(l lessons.Lesson) tea.Cmd {
	flags := ""
	if waiting, _ := t.decided.Of(l).Waiting(l); waiting != nil {
		flags = waiting.Flags()
	}
	f := &triggerForm{tab: t, lesson: l, field: newTriggerField(t.m, flags)}
	f.field.input.Focus()
	return tea.Batch(t.m.push(f), f.field.try())
}

func (f *triggerForm) heading() string { return "Trigger" }
func (f *triggerForm) typing() bool    { return true }

func (f *triggerForm) commands() []command {
	accept := command{action: actAccept, brief: "turn on", run: f.save}
	switch {
	case f.field.needsTrying():
		accept = command{action: actAccept, brief: "try on the past", run: f.field.try}
	case f.field.wanted() == nil:
		accept.brief = "have none"
	}
	return slices.Concat([]command{accept}, f.field.commands(), []command{{action: actBack, brief: "cancel", run: f.tab.m.pop}})
}

func (f *triggerForm) save() tea.Cmd {
	lesson, wanted := f.lesson, f.field.wanted()
	verb := "Set the trigger of"
	if wanted == nil {
		verb = "No trigger for"
	}
	return f.tab.changeTrigger(lesson, verb, func(a *app.App) (app.Undo, error) {
		_, undo, err := a.SetTrigger(lesson, wanted)
		return undo, err
	})
}

func (f *triggerForm) input(msg tea.Msg) tea.Cmd {
	typeInto(&f.field.input, msg)
	return nil
}

func (f *triggerForm) arrange(body size) tea.Cmd {
	f.tab.m.theme.dress(&f.field.input, max(1, body.width-3))
	return nil
}

func (f *triggerForm) view() ([]string, *tea.Cursor) {
	t, width := f.tab.m.theme, f.tab.m.size.width-2
	lines := append(wrap(t.bold, f.lesson.Title, width), "")
	cursor := shifted(f.field.input.Cursor(), 1, len(lines))
	lines = appendParagraph(append(lines, f.field.input.View()), f.field.outcome(width))
	lines = appendParagraph(lines, wrap(t.dim, `It takes the flags of "mull lesson trigger --help".`, width))
	return indent(lines, 1), cursor
}
