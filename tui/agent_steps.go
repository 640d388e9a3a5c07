package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"mull/expand"
	"mull/internal/text"
)

// agentSteps shows an auto expansion as it goes.
type agentSteps struct {
	*agentRun
	body size
}

func (a *agentSteps) heading() string { return "Agent" }

func (a *agentSteps) commands() []command {
	m := a.m
	commands := []command{{actBack, "stop", "Stop the agent", m.stopAgent}}
	if remote, ok := a.run.(*expand.Remote); ok {
		background := command{actBackground, "background", "Send it to the background", on(remote, a.detach)}
		insert := m.insertCommand(a.entry)
		insert.brief += " instead"
		commands = append(commands, background, insert)
	}
	if a.entry == theDraft {
		const refusal = "Only seeds go to the background; park the draft to make it one"
		commands = append(commands, command{action: actBackground, run: on(refusal, m.say)})
	}
	return append(commands, m.menuCommand())
}

func (a *agentSteps) input(tea.Msg) tea.Cmd { return nil }

func (a *agentSteps) arrange(body size) tea.Cmd {
	a.body = body
	return nil
}

func (a *agentSteps) view() ([]string, *tea.Cursor) {
	t := a.m.theme
	width := min(maxProseWidth, a.body.width-2)
	title := []string{t.cut(t.bold.Render(text.Line(a.entry.Title)), width), ""}
	progress := []string{t.accent.Render(a.spinner.View()) + " " + t.dim.Render(a.spent())}

	// Each step takes at least one line, so earlier ones need not be laid out.
	room := max(0, a.body.height-len(title)-len(progress))
	var steps []string
	for _, step := range last(a.steps, room) {
		steps = append(steps, a.stepLines(step, width)...)
	}
	return indent(slices.Concat(title, last(steps, room), progress), 1), nil
}

// last returns up to count items from the end.
func last[T any](items []T, count int) []T { return items[max(0, len(items)-count):] }

func (a *agentSteps) stepLines(step expand.Event, width int) []string {
	const toolColumn = 6
	t := a.m.theme
	words := text.Line(text.Clip(step.Text, 2*width))
	switch step.Kind {
	case expand.Called:
		tool := t.fill(t.accent.Render(text.Line(step.Tool)), toolColumn)
		return []string{t.cut(tool+" "+words, width)}
	case expand.SentBack:
		return t.warningLines("Sent back: "+words, width)
	case expand.Trouble:
		return []string{t.warning.Render(t.cut(t.warn+" "+words, width))}
	}
	return wrap(t.dim, words, width)
}
