package tui

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"mull/internal/text/match"
)

const maxPickerWidth = 80

// choice is a row of a picker.
type choice struct {
	title string
	// value is shown in the accent colour and note dimly, at the right.
	value, note string
	// about is shown below the list while the row is selected. It is searched too.
	about string
	// stays keeps the picker open, for a setting that changes in place.
	stays bool
	run   func() tea.Cmd
}

// picker is a searchable list of choices.
type picker struct {
	m     *model
	title string
	// choices is called after every update, so values are always current.
	choices func() []choice
	empty   string

	search textinput.Model
	shown  []choice
	hits   []match.Hit
	window window
	body   size
	rows   int
}

func newPicker(m *model, title, empty string, choices func() []choice) *picker {
	return &picker{m: m, title: title, empty: empty, choices: choices, search: newInput("> ", "search", 100)}
}

func (p *picker) heading() string { return p.title }
func (p *picker) typing() bool    { return true }

func (p *picker) commands() []command {
	back := []command{{action: actBack, brief: "back", run: p.m.pop}, {action: actMenu, run: p.m.pop}}
	if len(p.hits) == 0 {
		return back
	}
	selected := p.shown[p.hits[p.window.selected].Index]
	if selected.stays {
		return append([]command{{action: actAccept, brief: "change", run: selected.run}}, back...)
	}
	return append([]command{{action: actAccept, brief: "choose", run: func() tea.Cmd {
		for _, isPicker := p.m.top().(*picker); isPicker; _, isPicker = p.m.top().(*picker) {
			p.m.pop()
		}
		return selected.run()
	}}}, back...)
}

func (p *picker) input(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		p.window.selected += wheelStep(msg)
	case tea.MouseClickMsg:
		if row := msg.Y - 1; row >= 0 && row < min(p.rows, len(p.hits)) {
			p.window.selected = p.window.first + row
		}
	case tea.KeyPressMsg:
		if distance := p.m.keys.step(msg, p.rows); distance != 0 && msg.Text == "" {
			p.window.selected += distance
			p.window.settle(len(p.hits), p.rows)
			return nil
		}
	}
	if typeInto(&p.search, msg) {
		p.window = window{}
	}
	p.window.settle(len(p.hits), p.rows)
	return nil
}

func (p *picker) arrange(body size) tea.Cmd {
	const aboutLines = 3
	p.body = size{min(body.width, maxPickerWidth), body.height}
	p.shown = p.choices()
	items := make([]match.Item, len(p.shown))
	for i, c := range p.shown {
		items[i] = match.Item{Title: match.Fold(c.title), Body: match.Fold(c.about + " " + c.value)}
	}
	p.hits = match.NewIndex(items).Find(p.search.Value())
	p.rows = max(1, body.height-1-min(aboutLines, body.height/4))
	p.window.settle(len(p.hits), p.rows)
	p.m.theme.dress(&p.search, p.body.width-12)
	return nil
}

func (p *picker) view() ([]string, *tea.Cursor) {
	t, width := p.m.theme, p.body.width-2
	more := ""
	if hidden := len(p.hits) - p.window.first - p.rows; hidden > 0 {
		more = t.dim.Render(t.below + " more")
	}
	lines := []string{t.spread(p.search.View(), more, width)}
	for i := p.window.first; i < min(len(p.hits), p.window.first+p.rows); i++ {
		c := p.shown[p.hits[i].Index]
		edge, style := t.marker(i == p.window.selected)
		right := t.accent.Render(t.cut(c.value, width/2)) + t.dim.Render(c.note)
		if ansi.StringWidth(right) == 0 {
			right = ""
		}
		lines = append(lines, t.spread(edge+" "+t.highlight(style, c.title, p.search.Value(), p.hits[i].InBody), right, width))
	}
	switch {
	case len(p.shown) == 0:
		lines = append(lines, indent(wrap(t.dim, p.empty, width-2), 2)...)
	case len(p.hits) == 0:
		lines = append(lines, "  "+t.dim.Render("Nothing matches."))
	default:
		if len(lines)+2 < p.body.height {
			lines = append(lines, "")
		}
		about := strings.TrimSpace(p.shown[p.hits[p.window.selected].Index].about)
		lines = append(lines, indent(wrap(t.dim, about, width-2), 2)...)
	}
	return indent(lines, 1), shifted(p.search.Cursor(), 1, 0)
}
