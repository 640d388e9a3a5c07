package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"mull/internal/lessons"
	"mull/internal/text"
	"mull/internal/text/redact"
)

func (t *lessonsTab) heading() string {
	heading := "Lessons"
	if active := t.listing.Matching(func(l lessons.Lesson) bool { return l.Status == lessons.Active }); len(active) > 0 {
		heading += fmt.Sprint(" ", len(active))
	}
	if waiting := t.listing.Matching(lessons.Lesson.AwaitsReview); len(waiting) > 0 {
		heading += fmt.Sprintf(" (%d to review)", len(waiting))
	}
	return heading
}

func (t *lessonsTab) label() string { return t.position(len(t.passing), lessonFilters[t.filter].label) }

func (t *lessonsTab) arrange(body size) tea.Cmd {
	t.divide(body, len(t.passing), t.label())
	l, ok := t.selected()
	if !ok {
		return t.showNoPreview()
	}
	sheet := t.sheet(l, t.regions.preview.width)
	version := fmt.Sprint(l.Version, l.Where(), len(l.Sources), len(sheet.issues), sheet.trigger)
	return t.showPreview(subject{l.ID, version}, sheet.render)
}

func (t *lessonsTab) view() ([]string, *tea.Cursor) {
	if len(t.hits) == 0 {
		return t.compose(t.label(), t.emptyRows(t.emptyState()))
	}
	const widestSection = 12
	sectionWidth := 0
	for _, l := range t.passing {
		sectionWidth = max(sectionWidth, ansi.StringWidth(text.Line(l.Section)))
	}
	sectionWidth = min(sectionWidth, widestSection)
	return t.compose(t.label(), t.visibleRows(func(position int) row { return t.lessonRow(position, sectionWidth) }))
}

// emptyState says why no lesson is listed, and what the user can do.
func (t *lessonsTab) emptyState() (state, next string) {
	key := t.m.keys.keyOrMenu
	switch {
	case !t.loaded:
		return "", ""
	case len(t.listing.Lessons) == 0:
		const ways = "A lesson is a short rule that later sessions are given. " +
			"They come from reverts and repeated fixes by themselves; %s writes one, and %s makes one of a seed."
		return "No lessons in this project yet.", fmt.Sprintf(ways, key(actNew), key(actLearn))
	case t.query() != "":
		next = fmt.Sprintf("%s changes the filter; %s clears the search.", key(actFilter), key(actBack))
		return "No lesson here matches.", next
	}
	return "No lesson passes this filter.", key(actFilter) + " changes it."
}

// lessonRow names the section only where it changes, and at the top.
func (t *lessonsTab) lessonRow(position, sectionWidth int) row {
	th := t.m.theme
	hit := t.hits[position]
	l := t.passing[hit.Index]
	section := text.Line(l.Section)
	if position > t.window.first && t.passing[t.hits[position-1].Index].Section == l.Section {
		section = ""
	}
	_, style := th.marker(position == t.window.selected)
	return row{
		lead:   th.dim.Render(th.fill(section, sectionWidth)) + " ",
		title:  th.highlight(style, l.Title, t.query(), hit.InBody),
		marks:  strings.Join(t.marks(l), " "),
		detail: redact.Text(gist(l.Gist())),
	}
}

func (t *lessonsTab) marks(l lessons.Lesson) []string {
	th := t.m.theme
	var marks []string
	if len(t.issuesOf(l)) > 0 {
		marks = append(marks, th.warning.Render(th.warn))
	}
	section, _ := t.listing.Format.Of(l)
	switch {
	case l.AwaitsReview():
		marks = append(marks, th.accent.Render(l.Standing()))
	case l.Status != lessons.Active:
		marks = append(marks, th.dim.Render(l.Standing()))
	case section.Stale(l, t.m.now()):
		marks = append(marks, th.dim.Render("aged"))
	}
	switch standing := t.decided.Of(l); {
	case standing.Proposed != nil || standing.Unaccepted:
		marks = append(marks, th.accent.Render("trigger to review"))
	case standing.Silenced:
		marks = append(marks, th.dim.Render("silenced"))
	case standing.Acts != "":
		marks = append(marks, th.dim.Render(string(standing.Acts)))
	}
	if l.Shared {
		marks = append(marks, th.accent.Render(l.Where()))
	}
	return marks
}
