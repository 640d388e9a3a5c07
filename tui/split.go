package tui

import (
	"fmt"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"mull/internal/project/config"
	"mull/internal/text"
)

const (
	sideBySideWidth = 100
	maxListWidth    = 84
	// stackedHeight is the least body that holds both a few rows and a useful preview.
	stackedHeight = 12
)

// splitView is the frame that the tabs share: a search line, rows, and a preview of the selected row.
type splitView struct {
	m       *model
	search  textinput.Model
	window  window
	count   int // of the rows that the search has left
	preview preview
	regions listRegions
}

func newSplitView(m *model) splitView {
	return splitView{m: m, search: newInput("> ", "search", 200), preview: preview{m: m, scroller: newScroller()}}
}

// listRegions says where the parts of a split view are, within the body.
type listRegions struct {
	body      size
	width     int // of the list
	top, rows int // of its rows
	// The preview is to the right of previewX or below previewY. Its size is zero when hidden.
	previewX, previewY int
	preview            size
}

func (r listRegions) inPreview(x, y int) bool {
	return r.preview.width > 0 && x >= r.previewX && y >= r.previewY
}

// divide goes by the rows that there are with no search, so that the preview stays put while typing.
func (v *splitView) divide(body size, unsearched int, position string) {
	r := listRegions{body: body, width: min(body.width, maxListWidth+maxProseWidth/2), top: 1}
	if body.height >= stackedHeight {
		r.top = 2
	}
	r.rows = max(1, body.height-r.top)
	switch shown := v.m.Config.Bool(config.Preview) && unsearched > 0; {
	case shown && body.width >= sideBySideWidth:
		r.width = min(maxListWidth, body.width*48/100)
		r.previewX = r.width + 2
		r.preview = size{min(maxProseWidth, body.width-r.previewX-1), body.height}
	case shown && body.height >= stackedHeight:
		r.top = 1
		r.rows = max(2, min(unsearched, body.height*2/5))
		r.previewY = r.top + r.rows + 1
		r.preview = size{body.width - 2, body.height - r.previewY}
	}
	v.regions = r
	v.move(0)
	v.m.theme.dress(&v.search, r.width-ansi.StringWidth(position)-3)
}

func (v *splitView) query() string { return strings.TrimSpace(text.Line(v.search.Value())) }
func (v *splitView) typing() bool  { return v.search.Value() != "" }

func (v *splitView) setCount(count int) {
	v.count = count
	v.move(0)
}

func (v *splitView) move(distance int) {
	v.window.selected += distance
	v.window.settle(v.count, v.regions.rows)
}

// navigate takes the input that is no command, and reports whether the search has changed.
func (v *splitView) navigate(msg tea.Msg) bool {
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		if v.regions.inPreview(msg.X, msg.Y) {
			v.preview.scroll(3 * wheelStep(msg))
		} else {
			v.move(wheelStep(msg))
		}
		return false
	case tea.MouseClickMsg:
		row := msg.Y - v.regions.top
		if msg.Button == tea.MouseLeft && !v.regions.inPreview(msg.X, msg.Y) && row >= 0 && row < min(v.regions.rows, v.count) {
			v.move(v.window.first + row - v.window.selected)
		}
		return false
	case tea.KeyPressMsg:
		if distance := v.m.keys.step(msg, v.regions.rows); distance != 0 && (msg.Text == "" || !v.typing()) {
			v.move(distance)
			return false
		}
	}
	changed := typeInto(&v.search, msg)
	if changed {
		v.window = window{}
	}
	return changed
}

// position is a list's label, with how many of its rows the search has left or where the selection is.
func (v *splitView) position(unsearched int, label string) string {
	switch {
	case v.query() != "":
		return fmt.Sprintf("%d of %d %s", v.count, unsearched, label)
	case v.count > v.regions.rows:
		return fmt.Sprintf("%d/%d %s", v.window.selected+1, v.count, label)
	}
	return label
}

// visibleRows draws the rows that are in view.
func (v *splitView) visibleRows(row func(position int) string) (lines []string) {
	for i := v.window.first; i < min(v.count, v.window.first+v.regions.rows); i++ {
		lines = append(lines, row(i))
	}
	return lines
}

// emptyRows says why there are none, and what to do.
func (v *splitView) emptyRows(state, next string) []string {
	t, width := v.m.theme, min(v.regions.width-4, 72)
	return indent(append(wrap(t.plain, state, width), wrap(t.dim, next, width)...), 3)
}

func (v *splitView) compose(position string, listed []string) ([]string, *tea.Cursor) {
	t, r := v.m.theme, v.regions
	lines := rows([]string{" " + t.spread(v.search.View(), t.dim.Render(position), r.width-2)}, r.top)
	lines = append(lines, rows(listed, r.rows)...)
	switch {
	case r.previewX > 0:
		lines = rows(lines, r.body.height)
		for i, line := range rows(v.preview.view(), len(lines)) {
			lines[i] = t.fill(lines[i], r.width) + t.rule.Render(t.vertical) + " " + line
		}
	case r.previewY > 0:
		lines = append(lines, " "+t.rule.Render(strings.Repeat(t.horizontal, max(0, r.body.width-2))))
		lines = append(lines, indent(v.preview.view(), 1)...)
	}
	return lines, shifted(v.search.Cursor(), 1, 0)
}

// frameCommands end a tab's commands. open, if not nil, shows the selected row on a page of its own.
func (v *splitView) frameCommands(open func() tea.Cmd, clearSearch func() tea.Cmd) []command {
	m, body := v.m, v.regions.body
	// Where the preview cannot fit beside or below the list, it gets the whole screen.
	if open == nil || body.width >= sideBySideWidth || body.height >= stackedHeight {
		open = m.cycle(config.Preview)
	}
	commands := []command{{action: actPreview, run: open}}
	for a, distance := range map[action]int{actScrollUp: -3, actScrollDown: 3} {
		commands = append(commands, command{action: a, run: func() tea.Cmd { v.preview.scroll(distance); return nil }})
	}
	if !v.typing() {
		clearSearch = nil
	}
	return append(commands, m.tabCommands(clearSearch)...)
}
