package tui

import tea "charm.land/bubbletea/v2"

// preview shows the selected row. It is rendered in the background, one at a time,
// so holding an arrow key skips the rows in between.
type preview struct {
	m *model
	scroller
	// wanted is for the selected row, and shown for the lines that the scroller holds.
	wanted, shown previewKey
	rendering     bool
}

// subject is a row, with a comparable value that changes whenever its preview should.
type subject struct {
	id      string
	version any
}

// previewKey is everything that a rendering depends on.
type previewKey struct {
	subject
	width int
	theme *theme
}

// show takes a nil render for no preview. render must not touch the model.
func (p *preview) show(of subject, area size, render func() []string) tea.Cmd {
	p.resize(area)
	p.wanted = previewKey{}
	if render == nil || area.width <= 0 {
		return nil
	}
	p.wanted = previewKey{subject: of, width: area.width, theme: p.m.theme}
	if p.wanted == p.shown || p.rendering {
		return nil
	}
	p.rendering = true
	key := p.wanted
	return func() tea.Msg {
		lines := render()
		return event(func() tea.Cmd {
			if key.id != p.shown.id {
				p.GotoTop()
			}
			p.shown = key
			p.rendering = false
			p.SetContentLines(lines)
			return nil
		})
	}
}

func (p *preview) view() []string {
	if p.wanted.id == "" {
		return nil
	}
	return p.lines(p.m.theme)
}
