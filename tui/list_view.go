package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"mull/internal/config"
	"mull/internal/text"
	"mull/seeds"
)

const (
	sideBySideWidth = 100
	maxListWidth    = 84
	// stackedHeight is the least body that holds both a few rows and a useful preview.
	stackedHeight = 12
)

// listRegions says where the parts of the list screen are, within the body.
type listRegions struct {
	body      size
	width     int // of the list
	top, rows int // of the seed rows
	// The preview is to the right of previewX or below previewY. Its size is zero when hidden.
	previewX, previewY int
	preview            size
}

func (r listRegions) inPreview(x, y int) bool {
	return r.preview.width > 0 && x >= r.previewX && y >= r.previewY
}

func (l *seedList) fit(body size) {
	r := listRegions{body: body, width: min(body.width, maxListWidth+maxProseWidth/2), top: 1}
	if body.height >= stackedHeight {
		r.top = 2
	}
	r.rows = max(1, body.height-r.top)
	switch shown := l.m.Config.Bool(config.Preview) && len(l.entries) > 0; {
	case shown && body.width >= sideBySideWidth:
		r.width = min(maxListWidth, body.width*48/100)
		r.previewX = r.width + 2
		r.preview = size{min(maxProseWidth, body.width-r.previewX-1), body.height}
	case shown && body.height >= stackedHeight:
		// Sized by the filter and not the search, so that the preview stays put while typing.
		r.top = 1
		r.rows = max(2, min(len(l.entries)+len(l.hiddenNote()), body.height*2/5))
		r.previewY = r.top + r.rows + 1
		r.preview = size{body.width - 2, body.height - r.previewY}
	}
	l.regions = r
	l.window.settle(len(l.hits), r.rows)
	l.m.theme.dress(&l.search, r.width-ansi.StringWidth(l.position())-3)
}

func (l *seedList) arrange(body size) tea.Cmd {
	l.fit(body)
	return l.preview.show(l.selected(), l.regions.preview)
}

func (l *seedList) heading() string { return fmt.Sprintf("Seeds %d", len(l.entries)) }

// position is the filter, and how many seeds the search has left.
func (l *seedList) position() string {
	label := string(l.filter())
	switch {
	case l.query() != "":
		return fmt.Sprintf("%d of %d %s", len(l.hits), len(l.entries), label)
	case len(l.hits) > l.regions.rows:
		return fmt.Sprintf("%d/%d %s", l.window.selected+1, len(l.hits), label)
	}
	return label
}

func (l *seedList) view() ([]string, *tea.Cursor) {
	t, r := l.m.theme, l.regions
	lines := rows([]string{" " + t.spread(l.search.View(), t.dim.Render(l.position()), r.width-2)}, r.top)
	lines = append(lines, rows(l.seedRows(), r.rows)...)
	switch {
	case r.previewX > 0:
		lines = rows(lines, r.body.height)
		for i, line := range rows(l.preview.view(), len(lines)) {
			lines[i] = t.fill(lines[i], r.width) + t.rule.Render(t.vertical) + " " + line
		}
	case r.previewY > 0:
		lines = append(lines, " "+t.rule.Render(strings.Repeat(t.horizontal, max(0, r.body.width-2))))
		lines = append(lines, indent(l.preview.view(), 1)...)
	}
	return lines, shifted(l.search.Cursor(), 1, 0)
}

func (l *seedList) seedRows() []string {
	t, r := l.m.theme, l.regions
	if len(l.hits) == 0 {
		state, next := l.emptyState()
		width := min(r.width-4, 72)
		return indent(append(wrap(t.plain, state, width), wrap(t.dim, next, width)...), 3)
	}
	var lines []string
	for i := l.window.first; i < min(len(l.hits), l.window.first+r.rows); i++ {
		lines = append(lines, l.seedRow(i))
	}
	if l.query() != "" {
		return lines
	}
	if r.previewY == 0 && len(lines)+1 < r.rows {
		lines = append(lines, "")
	}
	return append(lines, l.hiddenNote()...)
}

func (l *seedList) seedRow(position int) string {
	t, now, hit := l.m.theme, l.m.now(), l.hits[position]
	entry, width := l.entries[hit.Index], l.regions.width-2
	edge, style := t.marker(position == l.window.selected)

	var marks []string
	if hit.InBody {
		marks = append(marks, t.dim.Render("in text"))
	}
	switch job := l.m.background[entry.ID]; {
	case job.Running:
		marks = append(marks, t.warning.Render("running"))
	case job.Failure != "" && entry.PlanWaiting:
		marks = append(marks, t.bad.Render("failed"), t.accent.Render("plan"))
	case job.Failure != "":
		marks = append(marks, t.bad.Render("failed"))
	case entry.PlanWaiting:
		marks = append(marks, t.accent.Render("plan"))
	case entry.Parked:
		marks = append(marks, t.dim.Render("draft"))
	case entry.Expanded:
		marks = append(marks, t.dim.Render(t.done))
	}
	marks = append(marks, t.dim.Render(fmt.Sprintf("%3s", text.Age(entry.Age(now)))))

	title := t.highlight(style, text.Clip(text.Line(entry.Title), 4*maxListWidth), l.query(), hit.InBody)
	return " " + t.spread(edge+t.stages[entry.Freshness(now)]+" "+title, strings.Join(marks, " "), width)
}

// hiddenNote tells of the sleeping seeds, which would otherwise seem lost.
func (l *seedList) hiddenNote() []string {
	asleep := l.stages[seeds.Asleep]
	if l.filter() != seeds.FilterActive || asleep == 0 {
		return nil
	}
	note := fmt.Sprintf("%d more %s asleep: %s", asleep, isOrAre(asleep), l.m.keys.way(actFilter))
	return []string{"  " + l.m.theme.dim.Render(note)}
}

func isOrAre(count int) string {
	if count == 1 {
		return "is"
	}
	return "are"
}

func (l *seedList) emptyState() (state, next string) {
	key := l.m.keys.way
	asleep, archived := l.stages[seeds.Asleep], l.stages[seeds.Archived]
	total := l.stages[seeds.Fresh] + l.stages[seeds.Growing] + asleep + archived
	switch {
	case l.scanErr != nil:
		return "The seeds could not be read.", "Fix the cause named below; the list then fills by itself."
	case l.query() != "" && total > len(l.entries):
		return fmt.Sprintf("No %s seed matches.", l.filter()), fmt.Sprintf("%s looks in the others; %s clears the search.", key(actFilter), key(actBack))
	case l.query() != "":
		return "No seed matches.", fmt.Sprintf("%s clears the search; %s writes a seed with this title.", key(actBack), key(actNew))
	case total == 0 && l.m.hasDraft():
		return "No seeds in this project yet.", fmt.Sprintf("A seed is something worth a look later. %s writes one, %s parks your draft as one, and %s edits the draft.",
			key(actNew), key(actPark), key(actEditDraft))
	case total == 0:
		return "No seeds in this project yet.", fmt.Sprintf("A seed is something worth a look later. %s writes one; an agent can with: mull seed write TITLE WHY", key(actNew))
	case l.filter() == seeds.FilterActive:
		return fmt.Sprintf("No active seeds; %d asleep, %d archived.", asleep, archived), fmt.Sprintf("%s shows them; %s writes a new one.", key(actFilter), key(actNew))
	case l.filter() == seeds.FilterOutdated:
		return "No seed is asleep.", key(actFilter) + " shows the archived ones."
	}
	return "Nothing is archived.", key(actFilter) + " shows all seeds."
}
