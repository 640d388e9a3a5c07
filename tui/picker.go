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
	// empty is shown if there are no choices.
	empty string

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

// pick shows a picker whose choices do not change.
func (m *model) pick(title, empty string, choices []choice) tea.Cmd {
	return m.push(newPicker(m, title, empty, func() []choice { return choices }))
}

// confirm asks before what cannot be undone. Enter alone says no.
func (m *model) confirm(question, yes, about string, run func() tea.Cmd) tea.Cmd {
	return m.pick(question, "", []choice{
		{title: "No", about: about, run: doNothing},
		{title: yes, about: about, run: run},
	})
}

func (p *picker) heading() string { return p.title }
func (p *picker) typing() bool    { return true }

func (p *picker) selected() choice { return p.shown[p.hits[p.window.selected].Index] }

func (p *picker) commands() []command {
	back := []command{{action: actBack, brief: "back", run: p.m.pop}, {action: actMenu, run: p.m.pop}}
	if len(p.hits) == 0 {
		return back
	}
	accept := command{action: actAccept, brief: "choose", run: on(p.selected(), p.m.closePickersAndRun)}
	if p.selected().stays {
		accept = command{action: actAccept, brief: "change", run: p.selected().run}
	}
	return append([]command{accept}, back...)
}

// closePickersAndRun runs a choice on the screen that the first picker was opened from.
func (m *model) closePickersAndRun(c choice) tea.Cmd {
	for {
		if _, isPicker := m.top().(*picker); !isPicker {
			return c.run()
		}
		m.pop()
	}
}

func (p *picker) input(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		p.window.selected += wheelStep(msg)
	case tea.MouseClickMsg:
		row := msg.Y - 1 // The search line comes first.
		if row >= 0 && row < min(p.rows, len(p.hits)) {
			p.window.selected = p.window.first + row
		}
	case tea.KeyPressMsg:
		if distance := p.m.keys.step(msg, p.rows); distance != 0 && msg.Text == "" {
			p.window.selected += distance
			p.window.settle(len(p.hits), p.rows)
			return nil
		}
	}
	searchChanged := typeInto(&p.search, msg)
	if searchChanged {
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
	t := p.m.theme
	width := p.body.width - 2
	end := min(len(p.hits), p.window.first+p.rows)
	more := ""
	if end < len(p.hits) {
		more = t.dim.Render(t.below + " more")
	}
	lines := []string{t.spread(p.search.View(), more, width)}
	for position := p.window.first; position < end; position++ {
		lines = append(lines, p.row(position, width))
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
		about := strings.TrimSpace(p.selected().about)
		lines = append(lines, indent(wrap(t.dim, about, width-2), 2)...)
	}
	return indent(lines, 1), shifted(p.search.Cursor(), 1, 0)
}

func (p *picker) row(position, width int) string {
	t := p.m.theme
	hit := p.hits[position]
	c := p.shown[hit.Index]
	right := t.accent.Render(t.cut(c.value, width/2)) + t.dim.Render(c.note)
	if ansi.StringWidth(right) == 0 {
		right = "" // Styled nothing is not empty, and would take a cell from the title.
	}
	edge, style := t.marker(position == p.window.selected)
	return t.spread(edge+" "+t.highlight(style, c.title, p.search.Value(), hit.InBody), right, width)
}
