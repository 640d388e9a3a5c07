package tui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"mull/internal/history"
	"mull/internal/project/state"
	"mull/internal/recall"
	"mull/internal/text"
)

// storySheet lays out a session's story.
type storySheet struct {
	*theme
	width         int
	dir, stateDir string
}

func (m *model) storySheet(width int) storySheet {
	return storySheet{m.theme, width, m.Project.Dir, m.Dirs.State}
}

// render puts first the snippet that a search found, if there is one.
func (s storySheet) render(story history.Story, snippet string, terms []string) []string {
	lines := slices.Concat(wrap(s.bold, text.Line(story.Title), s.width), wrap(s.dim, strings.Join(story.Facts(), s.dot), s.width))
	if summary := s.summary(story.Session); summary != "" {
		lines = append(lines, wrapStyled(summary, s.width)...)
	}
	lines = append(lines, wrap(s.dim, strings.Replace(story.HowToResume(), "cd "+s.dir+" && ", "", 1), s.width)...)
	if snippet = text.Line(snippet); snippet != "" && !strings.Contains(text.Line(story.Title), strings.Trim(snippet, "…")) {
		lines = slices.Concat(lines, []string{""}, wrapStyled(s.rule.Render(s.vertical)+" "+s.marked(s.plain, snippet, terms), s.width))
	}
	day := story.Started.Local().Format(time.DateOnly)
	for i, beat := range recall.Beats(state.Folder(s.stateDir), story) {
		if beat.Kind == "" || i == 0 {
			lines = append(lines, "")
		}
		if on := beat.Time.Local().Format(time.DateOnly); on != day {
			day, lines = on, append(lines, s.dim.Render(s.cut(on, s.width)))
		}
		lines = append(lines, s.beat(beat)...)
	}
	return lines
}

func (s storySheet) summary(session history.Session) string {
	var parts []string
	if verdict := session.Verdict(); verdict != "" {
		parts = append(parts, s.verdict(verdict)+" "+verdict)
	}
	for i, count := range []int{session.Corrections, session.Rejections, session.Interrupts, session.Errors} {
		if count > 0 {
			parts = append(parts, []history.Kind{history.Correction, history.Rejection, history.Interrupt, history.Error}[i].Count(count))
		}
	}
	return strings.Join(parts, s.dim.Render(s.dot))
}

func (s storySheet) beat(beat history.Beat) []string {
	const margin = "      "
	color := cmp.Or(map[history.Kind]*lipgloss.Style{history.Error: &s.bad, history.Fix: &s.accent, "recalled": &s.accent}[beat.Kind], &s.warning)
	lead, style := margin, s.dim
	if beat.Kind == "" {
		lead = s.dim.Render(beat.Time.Local().Format("15:04")) + " "
	}
	if beat.Kind == "" || beat.Kind == history.Correction {
		style = s.plain
	}
	words := style.Render(text.Line(beat.Text))
	if beat.Label != "" {
		words = color.Render(beat.Label) + " " + words
	}
	hang := len(margin)
	if beat.Kind != "" {
		hang += 2
	}
	lines := indent(strings.Split(lipgloss.Wrap(words, max(1, s.width-hang), ""), "\n"), hang)
	if lines[0] = lead + lines[0][hang:]; beat.Note == "" {
		return lines
	}
	mark := strings.Repeat(" ", hang)
	if beat.Outcome == history.Passed || beat.Outcome == history.Failed {
		mark = margin[2:] + s.verdict(history.Session{Outcome: beat.Outcome}.Verdict()) + " "
	}
	return append(lines, hanging(mark, s.dim, beat.Note, s.width)...)
}
