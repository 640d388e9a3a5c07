package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"mull/internal/app"
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/lessons/lint"
	"mull/internal/text"
	"mull/internal/text/redact"
)

func (t *lessonsTab) label() string { return t.position(len(t.passing), lessonFilters[t.filter].label) }

func (t *lessonsTab) arrange(body size) tea.Cmd {
	t.divide(body, len(t.passing), t.label())
	l, ok := t.selected()
	if !ok {
		return t.preview.show(subject{}, t.regions.preview, nil)
	}
	sheet := t.sheet(l, t.regions.preview.width)
	return t.preview.show(subject{l.ID, fmt.Sprint(l.Version, l.Where(), len(l.Sources), len(sheet.issues))}, t.regions.preview, sheet.render)
}

func (t *lessonsTab) view() ([]string, *tea.Cursor) {
	if len(t.hits) == 0 {
		return t.compose(t.label(), t.emptyRows(t.emptyState()))
	}
	const widest = 12
	width := 0
	for _, l := range t.passing {
		width = min(widest, max(width, ansi.StringWidth(text.Line(l.Section))))
	}
	return t.compose(t.label(), t.visibleRows(func(position int) string { return t.lessonRow(position, width) }))
}

func (t *lessonsTab) emptyState() (state, next string) {
	key := t.m.keys.way
	switch {
	case !t.loaded:
		return "", ""
	case len(t.listing.Lessons) == 0:
		return "No lessons in this project yet.", fmt.Sprintf(
			"A lesson is a short rule that later sessions are given. They come from reverts and repeated fixes by themselves; %s writes one, and %s makes one of a seed.", key(actNew), key(actLearn))
	case t.query() != "":
		return "No lesson here matches.", fmt.Sprintf("%s changes the filter; %s clears the search.", key(actFilter), key(actBack))
	}
	return "No lesson passes this filter.", key(actFilter) + " changes it."
}

// lessonRow names the section only where it changes, and at the top.
func (t *lessonsTab) lessonRow(position, sectionWidth int) string {
	th, hit := t.m.theme, t.hits[position]
	l := t.passing[hit.Index]
	edge, style := th.marker(position == t.window.selected)
	section := text.Line(l.Section)
	if position > t.window.first && t.passing[t.hits[position-1].Index].Section == l.Section {
		section = ""
	}
	var marks []string
	if len(t.issuesOf(l)) > 0 {
		marks = append(marks, th.warning.Render(th.warn))
	}
	if own, _ := t.listing.Format.Of(l); l.Status != lessons.Active {
		marks = append(marks, th.dim.Render(string(l.Status)))
	} else if own.Stale(l, t.m.now()) {
		marks = append(marks, th.dim.Render("aged"))
	}
	if l.Shared {
		marks = append(marks, th.accent.Render(l.Where()))
	}
	title := th.highlight(style, l.Title, t.query(), hit.InBody)
	return " " + th.spread(edge+th.dim.Render(th.fill(section, sectionWidth))+" "+title, strings.Join(marks, " "), t.regions.width-2)
}

// lessonSheet lays out a lesson with its lint marks and its evidence.
type lessonSheet struct {
	*theme
	ctx    context.Context
	set    *app.App
	lesson lessons.Lesson
	issues []lint.Issue
	width  int
}

func (t *lessonsTab) sheet(l lessons.Lesson, width int) lessonSheet {
	return lessonSheet{t.m.theme, t.m.ctx, t.m.stores(), l, t.issuesOf(l), width}
}

func (s lessonSheet) render() []string {
	page, err := s.set.Lessons.Read(s.lesson)
	if err != nil {
		return wrap(s.bad, err.Error(), s.width)
	}
	lines := slices.Concat(wrap(s.bold, s.lesson.Title, s.width), wrap(s.dim, strings.Join(append(page.Facts(), page.ShortID()), s.dot), s.width))
	for _, issue := range s.issues {
		lines = append(lines, hanging(s.warning.Render(s.warn+" "), s.warning, text.Capitalised(issue.Detail), s.width)...)
	}
	if prose := s.markdown(redact.Text(page.Prose()), s.width); len(prose) > 0 {
		lines = slices.Concat(lines, []string{""}, prose)
	}
	if len(page.Sources) > 0 {
		lines = slices.Concat(lines, []string{""}, s.evidence(page.Sources))
	}
	for i, values := range [][]string{page.Paths, page.Tags, page.Related} {
		if len(values) > 0 {
			lines = append(lines, hanging(s.dim.Render([]string{"paths ", "tags ", "related "}[i]), s.plain, strings.Join(values, ", "), s.width)...)
		}
	}
	return lines
}

func (s lessonSheet) evidence(sources []lessons.Source) (lines []string) {
	quotes := make([]string, len(sources))
	if s.set.History.Exists() {
		// Without the index, the citations stand alone.
		_ = s.set.History.Read(s.ctx, func(ix *history.Index) error {
			for i, source := range sources {
				switch source.Kind {
				case lessons.Commit:
					quotes[i] = ix.Subject(source.Ref)
				case lessons.Session:
					quotes[i] = cmp.Or(ix.Quote(source.Ref, source.Line), "not on this machine")
				}
			}
			return nil
		})
	}
	for i, source := range sources {
		lines = append(lines, s.cut(s.accent.Render(text.Line(source.Short()))+" "+s.dim.Render(text.Line(quotes[i])), s.width))
	}
	return lines
}
