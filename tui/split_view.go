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
	// tallStackedHeight is the least body in which a preview below the list can spare rows a second line.
	tallStackedHeight = 30
)

// splitView is the frame that the tabs share: a search line, rows, and a preview of the selected row.
type splitView struct {
	m      *model
	search textinput.Model
	window window
	// count is the number of rows that the search has left.
	count   int
	preview preview
	regions listRegions
}

func newSplitView(m *model) splitView {
	return splitView{m: m, search: newInput("> ", "search", 200), preview: preview{m: m, scroller: newScroller()}}
}

// listRegions says where the parts of a split view are, within the body.
type listRegions struct {
	body size
	// The list is width cells wide, and has lines lines from the line top on.
	width      int
	top, lines int
	// They hold rows rows, each rowHeight lines high.
	rows, rowHeight int
	// The preview is to the right of previewX or below previewY. Its size is zero when hidden.
	previewX, previewY int
	preview            size
}

func (r listRegions) inPreview(x, y int) bool {
	return r.preview.width > 0 && x >= r.previewX && y >= r.previewY
}

// divide shares the body between list and preview: side by side if it is wide, else one above the other.
// It goes by the rows that there are with no search, so that the preview stays put while typing.
func (v *splitView) divide(body size, unsearched int, position string) {
	r := listRegions{body: body, width: min(body.width, maxListWidth+maxProseWidth/2), top: 1, rowHeight: 1}
	if body.height >= stackedHeight {
		r.top = 2
	}
	r.lines = max(1, body.height-r.top)
	hasPreview := v.m.app.Config.Bool(config.Preview) && unsearched > 0
	switch {
	case hasPreview && body.width >= sideBySideWidth:
		r.width = min(maxListWidth, body.width*48/100)
		r.rowHeight = rowHeight(unsearched, r.lines)
		r.previewX = r.width + 2
		r.preview = size{min(maxProseWidth, body.width-r.previewX-1), body.height}
	case hasPreview && body.height >= stackedHeight:
		r.top = 1
		share := body.height * 2 / 5
		if body.height >= tallStackedHeight {
			r.rowHeight = min(2, rowHeight(unsearched, share))
		}
		r.lines = max(2, min(unsearched*r.rowHeight, share))
		r.previewY = r.top + r.lines + 1
		r.preview = size{body.width - 2, body.height - r.previewY}
	}
	r.rows = r.lines / r.rowHeight
	v.regions = r
	v.keepInView()
	v.m.theme.dress(&v.search, r.width-ansi.StringWidth(position)-3)
}

func (v *splitView) query() string { return strings.TrimSpace(text.Line(v.search.Value())) }
func (v *splitView) typing() bool  { return v.search.Value() != "" }

func (v *splitView) setCount(count int) {
	v.count = count
	v.keepInView()
}

func (v *splitView) keepInView() { v.window.settle(v.count, v.regions.rows) }

func (v *splitView) moveTo(position int) {
	v.window.selected = position
	v.keepInView()
}

func (v *splitView) move(distance int) { v.moveTo(v.window.selected + distance) }

// showPreview has the selected row's preview rendered, unless it is the one shown. render must not touch the model.
func (v *splitView) showPreview(of subject, render func() []string) tea.Cmd {
	return v.preview.show(of, v.regions.preview, render)
}

func (v *splitView) showNoPreview() tea.Cmd { return v.showPreview(subject{}, nil) }

// navigate takes the input that is no command, and reports whether the search has changed.
func (v *splitView) navigate(msg tea.Msg) bool {
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		if v.regions.inPreview(msg.X, msg.Y) {
			v.preview.scroll(scrollLines * wheelStep(msg))
		} else {
			v.move(wheelStep(msg))
		}
		return false
	case tea.MouseClickMsg:
		row := (msg.Y - v.regions.top) / max(1, v.regions.rowHeight)
		onARow := msg.Y >= v.regions.top && row < min(v.regions.rows, v.count) && !v.regions.inPreview(msg.X, msg.Y)
		if msg.Button == tea.MouseLeft && onARow {
			v.moveTo(v.window.first + row)
		}
		return false
	case tea.KeyPressMsg:
		distance := v.m.keys.step(msg, v.regions.rows)
		continuesSearch := msg.Text != "" && v.typing()
		if distance != 0 && !continuesSearch {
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
func (v *splitView) visibleRows(rowAt func(position int) row) (lines []string) {
	area := size{v.regions.width - 2, v.regions.rowHeight}
	for i := v.window.first; i < min(v.count, v.window.first+v.regions.rows); i++ {
		lines = append(lines, v.m.theme.rowLines(rowAt(i), i == v.window.selected, area)...)
	}
	return indent(lines, 1)
}

// emptyRows says why there are none, and what to do.
func (v *splitView) emptyRows(state, next string) []string {
	t := v.m.theme
	width := min(v.regions.width-4, 72)
	return indent(append(wrap(t.plain, state, width), wrap(t.dim, next, width)...), 3)
}

// compose puts the search line, the listed rows and the preview together.
func (v *splitView) compose(position string, listed []string) ([]string, *tea.Cursor) {
	t := v.m.theme
	r := v.regions
	searchLine := " " + t.spread(v.search.View(), t.dim.Render(position), r.width-2)
	lines := rows([]string{searchLine}, r.top)
	lines = append(lines, rows(listed, r.lines)...)
	switch {
	case r.previewX > 0:
		lines = rows(lines, r.body.height)
		for i, line := range rows(v.preview.view(), len(lines)) {
			lines[i] = t.fill(lines[i], r.width) + t.rule.Render(t.vertical) + " " + line
		}
	case r.previewY > 0:
		lines = append(lines, " "+t.horizontalRule(r.body.width-2))
		lines = append(lines, indent(v.preview.view(), 1)...)
	}
	return lines, shifted(v.search.Cursor(), 1, 0)
}

// frameCommands end a tab's commands. open, if not nil, shows the selected row on a page of its own.
func (v *splitView) frameCommands(open, clearSearch func() tea.Cmd) []command {
	body := v.regions.body
	togglePreview := on(config.Preview, v.m.cycle)
	// Where the preview cannot fit beside or below the list, it gets the whole screen.
	previewFits := body.width >= sideBySideWidth || body.height >= stackedHeight
	if !previewFits && open != nil {
		togglePreview = open
	}
	commands := []command{
		{action: actPreview, run: togglePreview},
		{action: actScrollUp, run: on(-scrollLines, v.scrollPreview)},
		{action: actScrollDown, run: on(scrollLines, v.scrollPreview)},
	}
	if !v.typing() {
		clearSearch = nil
	}
	return append(commands, v.m.tabCommands(clearSearch)...)
}

func (v *splitView) scrollPreview(lines int) tea.Cmd {
	v.preview.scroll(lines)
	return nil
}
