package tui

import (
	"fmt"
	"strings"

	"charm.land/bubbles/v2/viewport"
	tea "charm.land/bubbletea/v2"
)

// scrollLines is how far a text moves for a turn of the wheel.
const scrollLines = 3

// scroller is a viewport that says when there is more below.
type scroller struct{ viewport.Model }

func newScroller() scroller { return scroller{viewport.New()} }

func (s *scroller) resize(area size) {
	s.SetWidth(area.width)
	s.SetHeight(area.height)
	s.SetYOffset(s.YOffset()) // This brings the offset back within the text.
}

func (s *scroller) scroll(lines int) { s.SetYOffset(s.YOffset() + lines) }

// input scrolls for the wheel and the keys that move in a list.
func (s *scroller) input(keys keymap, msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		s.scroll(scrollLines * wheelStep(msg))
	case tea.KeyPressMsg:
		page := s.Height() - 2
		s.scroll(keys.step(msg, page))
		switch msg.Code {
		case tea.KeyHome:
			s.GotoTop()
		case tea.KeyEnd:
			s.GotoBottom()
		case tea.KeySpace:
			s.scroll(page)
		}
	}
}

func (s *scroller) lines(t *theme) []string {
	lines := strings.Split(s.View(), "\n")
	hidden := s.TotalLineCount() - s.YOffset() - s.Height()
	if hidden > 0 && len(lines) > 2 {
		lines[len(lines)-1] = t.dim.Render(fmt.Sprintf("%s %d more lines", t.below, hidden+1))
	}
	return lines
}

// document is a scroller whose text is laid out again when the width or theme changes.
type document struct {
	// wide is set if it lays out columns of its own, and so takes the whole screen.
	wide bool
	scroller
	// width and theme are those of the last layout. theme is nil before the first.
	width int
	theme *theme
}

func (d *document) arrange(t *theme, body size, render func(width int) []string) {
	width := max(1, body.width-2)
	if !d.wide {
		width = min(maxProseWidth, width)
	}
	if d.theme == nil {
		d.scroller = newScroller()
	}
	if d.width != width || d.theme != t {
		d.width = width
		d.theme = t
		d.SetContentLines(render(width))
	}
	d.resize(size{width, body.height})
}

func (d *document) view() ([]string, *tea.Cursor) { //nolint:unparam // The signature is screen's.
	if d.theme == nil {
		return nil, nil
	}
	return indent(d.lines(d.theme), 1), nil
}
