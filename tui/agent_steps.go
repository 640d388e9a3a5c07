package tui

import (
	tea "charm.land/bubbletea/v2"

	"mull/expand"
	"mull/internal/text"
)

// agentSteps shows an auto expansion as it goes.
type agentSteps struct {
	*session
	body size
}

func (a *agentSteps) heading() string { return "Agent" }

func (a *agentSteps) commands() []command {
	m := a.m
	commands := []command{{actBack, "stop", "Stop the agent", m.stopAgent}}
	if remote, ok := a.run.(*expand.Remote); ok {
		commands = append(commands,
			command{actBackground, "background", "Send it to the background", func() tea.Cmd { return a.detach(remote) }},
			command{actInsert, m.deliveryVerb() + " " + insertable(a.entry) + " instead", "Insert " + insertable(a.entry), func() tea.Cmd { return m.insertSeed(a.entry) }})
	}
	if a.entry == theDraft {
		commands = append(commands, command{action: actBackground, run: func() tea.Cmd { return m.say("Only seeds go to the background; park the draft to make it one") }})
	}
	return append(commands, m.menuCommand())
}

func (a *agentSteps) input(tea.Msg) tea.Cmd { return nil }

func (a *agentSteps) arrange(body size) tea.Cmd {
	a.body = body
	return nil
}

func (a *agentSteps) view() ([]string, *tea.Cursor) {
	t, width := a.m.theme, min(maxProseWidth, a.body.width-2)
	lines := []string{t.cut(t.bold.Render(text.Line(a.entry.Title)), width), ""}
	room := max(0, a.body.height-len(lines)-1)
	var steps []string
	for _, step := range a.steps[max(0, len(a.steps)-room):] {
		steps = append(steps, a.stepLines(step, width)...)
	}
	lines = append(lines, steps[max(0, len(steps)-room):]...)
	return indent(append(lines, t.accent.Render(a.spinner.View())+" "+t.dim.Render(a.spent())), 1), nil
}

func (a *agentSteps) stepLines(step expand.Event, width int) []string {
	const toolColumn = 6
	t, words := a.m.theme, text.Line(text.Clip(step.Text, 2*width))
	switch step.Kind {
	case expand.Called:
		return []string{t.cut(t.fill(t.accent.Render(text.Line(step.Tool)), toolColumn)+" "+words, width)}
	case expand.SentBack:
		return hanging(t.warning.Render(t.warn+" "), t.warning, "Sent back: "+words, width)
	case expand.Trouble:
		return []string{t.warning.Render(t.cut(t.warn+" "+words, width))}
	}
	return wrap(t.dim, words, width)
}
