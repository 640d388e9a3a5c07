package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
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

// commands lets the key that opens a preview as a page close it too.
func (p *page) commands() []command {
	return slices.Concat(p.actions, []command{
		{action: actBack, brief: "back", run: p.m.pop},
		{action: actPreview, run: p.m.pop},
	})
}

func (p *page) input(msg tea.Msg) tea.Cmd {
	p.scroller.input(p.m.keys, msg)
	return nil
}

func (p *page) arrange(body size) tea.Cmd {
	p.document.arrange(p.m.theme, body, p.render)
	return nil
}
