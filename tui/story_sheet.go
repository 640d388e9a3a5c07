package tui

import (
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"mull/internal/app"
	"mull/internal/history"
	"mull/internal/recall"
	"mull/internal/text"
)

// storySheet lays out a session's story.
type storySheet struct {
	*theme
	app   *app.App
	width int
}

func (m *model) storySheet(width int) storySheet {
	return storySheet{theme: m.theme, app: m.app, width: width}
}

// render puts first the snippet that a search found, if there is one.
func (s storySheet) render(story history.Story, snippet string, terms []string) []string {
	title := text.Line(story.Title)
	lines := slices.Concat(wrap(s.bold, title, s.width), s.factLines(story.Facts(), s.width))
	if summary := s.summary(story.Session); summary != "" {
		lines = append(lines, wrapStyled(summary, s.width)...)
	}
	// The user need not change to the folder that they are in.
	resume := strings.Replace(story.HowToResume(), "cd "+s.app.Project.Dir+" && ", "", 1)
	lines = append(lines, wrap(s.dim, resume, s.width)...)

	snippet = text.Line(snippet)
	if snippet != "" && !strings.Contains(title, strings.Trim(snippet, "…")) {
		quote := s.rule.Render(s.vertical) + " " + s.marked(s.plain, snippet, terms)
		lines = appendParagraph(lines, wrapStyled(quote, s.width))
	}
	return append(lines, s.beats(story)...)
}

// summary says how the session ended, and counts its friction.
func (s storySheet) summary(session history.Session) string {
	var parts []string
	if verdict := session.Verdict(); verdict != "" {
		parts = append(parts, s.verdict(verdict)+" "+verdict)
	}
	add := func(kind history.Kind, count int) {
		if count > 0 {
			parts = append(parts, kind.Count(count))
		}
	}
	add(history.Correction, session.Corrections)
	add(history.Rejection, session.Rejections)
	add(history.Interrupt, session.Interrupts)
	add(history.Error, session.Errors)
	return strings.Join(parts, s.dim.Render(s.dot))
}

// isRequest reports whether a beat is something that the user asked for. The others follow from one.
func isRequest(beat history.Beat) bool { return beat.Kind == "" }

// beats gives each request a paragraph, and names the day where it changes.
func (s storySheet) beats(story history.Story) []string {
	var lines []string
	lastDay := story.Started.Local().Format(time.DateOnly)
	for i, beat := range recall.Beats(s.app.Dirs.Paths(), story) {
		if isRequest(beat) || i == 0 {
			lines = append(lines, "")
		}
		day := beat.Time.Local().Format(time.DateOnly)
		if day != lastDay {
			lines = append(lines, s.dim.Render(s.cut(day, s.width)))
			lastDay = day
		}
		lines = append(lines, s.beat(beat)...)
	}
	return lines
}

// beat starts a request with its time. What follows from one is set in, with its later lines further in.
func (s storySheet) beat(beat history.Beat) []string {
	const timeColumn = len("15:04 ")
	lead := strings.Repeat(" ", timeColumn)
	margin := timeColumn + 2
	if isRequest(beat) {
		lead = s.dim.Render(beat.Time.Local().Format("15:04")) + " "
		margin = timeColumn
	}
	wrapped := lipgloss.Wrap(s.beatWords(beat), max(1, s.width-margin), "")
	lines := indent(strings.Split(wrapped, "\n"), margin)
	lines[0] = lead + lines[0][margin:]
	if beat.Note == "" {
		return lines
	}

	noteLead := strings.Repeat(" ", margin)
	if beat.Outcome == history.Passed || beat.Outcome == history.Failed {
		mark := s.verdict(history.Session{Outcome: beat.Outcome}.Verdict())
		noteLead = strings.Repeat(" ", timeColumn-2) + mark + " "
	}
	return append(lines, hanging(noteLead, s.dim, beat.Note, s.width)...)
}

// beatWords shows the user's own words plainly, and all else dimly.
func (s storySheet) beatWords(beat history.Beat) string {
	style := s.dim
	if isRequest(beat) || beat.Kind == history.Correction {
		style = s.plain
	}
	words := style.Render(text.Line(beat.Text))
	if beat.Label == "" {
		return words
	}
	return s.labelStyle(beat.Kind).Render(beat.Label) + " " + words
}

func (s storySheet) labelStyle(kind history.Kind) lipgloss.Style {
	switch kind {
	case history.Error:
		return s.bad
	case history.Fix, "recalled":
		return s.accent
	}
	return s.warning
}
