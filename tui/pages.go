package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"mull/internal/text/hint"
)

// page is a screen of text to read.
type page struct {
	document
	m      *model
	title  string
	render func(width int) []string
	// actions, if set, are what can be done with the page's subject.
	actions []command
}

func (p *page) heading() string { return p.title }

func (p *page) commands() []command {
	return slices.Concat(p.actions, []command{{action: actBack, brief: "back", run: p.m.pop}, {action: actHelp, run: p.m.pop}, {action: actPreview, run: p.m.pop}})
}

func (p *page) input(msg tea.Msg) tea.Cmd {
	p.scroller.input(p.m.keys, msg)
	return nil
}

func (p *page) arrange(body size) tea.Cmd {
	p.document.arrange(p.m.theme, body, p.render)
	return nil
}

func newProblemsPage(m *model) *page {
	problems := m.problems()
	return &page{m: m, title: "Problems", render: func(width int) []string {
		t := m.theme
		lines := wrap(t.dim, "mull works around these, and leaves the files as they are.", width)
		for _, problem := range problems {
			lines = append(append(lines, ""), hanging(t.warning.Render(t.warn+" "), t.plain, problem.Error(), width)...)
			if next := hint.Of(problem); next != "" {
				lines = append(lines, indent(wrap(t.dim, next, width-2), 2)...)
			}
		}
		return lines
	}}
}
