package tui

import (
	"context"
	"slices"
	"strings"

	"mull/internal/app"
	"mull/internal/lessons"
	"mull/internal/lessons/lint"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// lessonSheet lays out a lesson with its lint marks and its evidence.
// Like every sheet it holds no part of the model, so it can be rendered in the background.
type lessonSheet struct {
	*theme
	ctx    context.Context
	app    *app.App
	lesson lessons.Lesson
	issues []lint.Issue
	// trigger has what is to be said of the lesson's trigger.
	trigger []string
	width   int
}

func (t *lessonsTab) sheet(l lessons.Lesson, width int) lessonSheet {
	return lessonSheet{
		theme: t.m.theme, ctx: t.m.ctx, app: t.m.app, lesson: l, issues: t.issuesOf(l),
		trigger: t.decided.Of(l).Describe(l), width: width,
	}
}

func (s lessonSheet) render() []string {
	page, err := s.app.Lessons.Read(s.lesson)
	if err != nil {
		return wrap(s.bad, err.Error(), s.width)
	}
	facts := append(page.Facts(), page.ShortID())
	lines := slices.Concat(wrap(s.bold, s.lesson.Title, s.width), s.factLines(facts, s.width))
	for _, issue := range s.issues {
		lines = append(lines, s.warningLines(text.Capitalised(issue.Detail), s.width)...)
	}
	lines = appendParagraph(lines, s.markdown(redact.Text(page.Prose()), s.width))
	if len(s.trigger) > 0 {
		lines = appendParagraph(lines, wrap(s.accent, redact.Text(strings.Join(s.trigger, " ")), s.width))
	}
	lines = appendParagraph(lines, s.evidence(page.Sources))
	return slices.Concat(
		lines,
		s.list("paths", page.Paths),
		s.list("tags", page.Tags),
		s.list("related", page.Related),
	)
}

func (s lessonSheet) evidence(sources []lessons.Source) []string {
	if len(sources) == 0 {
		return nil
	}
	var lines []string
	for i, quote := range s.app.QuoteSources(s.ctx, sources) {
		line := s.accent.Render(text.Line(sources[i].Short())) + " " + s.dim.Render(text.Line(quote))
		lines = append(lines, s.cut(line, s.width))
	}
	return lines
}

func (s lessonSheet) list(label string, values []string) []string {
	if len(values) == 0 {
		return nil
	}
	return hanging(s.dim.Render(label+" "), s.plain, strings.Join(values, ", "), s.width)
}
