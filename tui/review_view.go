package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"mull/internal/text"
)

func (r *review) arrange(body size) tea.Cmd {
	r.document.arrange(r.m.theme, body, r.render)
	return nil
}

func (r *review) render(width int) []string {
	t := r.m.theme
	title := wrap(t.bold, text.Line(r.entry.Title), width)
	if r.plan == nil {
		const waiting = "No plan yet. The agent is still running, and its plan will appear here."
		return slices.Concat(title, []string{""}, wrap(t.dim, waiting, width))
	}
	if r.entry == theDraft {
		return r.beforeAndAfter(width)
	}
	return slices.Concat(title, r.checkLines(width), []string{""}, t.markdown(r.plan.Text, width))
}

// beforeAndAfter cuts a long draft short, since the user knows it and has yet to read the rewrite.
func (r *review) beforeAndAfter(width int) []string {
	const mostLines = 8
	t := r.m.theme
	before := wrap(t.dim, text.Clip(strings.TrimSpace(r.plan.Original), maxRendered), width)
	if len(before) > mostLines {
		const shown = mostLines - 1
		before = append(before[:shown], t.omittedLines(len(before)-shown))
	}
	return slices.Concat(
		r.checkLines(width),
		wrap(t.plain, r.plan.Conclusion, width),
		[]string{"", t.title.Render("Before")},
		before,
		[]string{"", t.title.Render("After")},
		t.markdown(r.plan.Rewrite(), width),
	)
}

// checkLines says what the checks found, and what the plan cost.
func (r *review) checkLines(width int) []string {
	t := r.m.theme
	facts := r.plan.Checked()
	if r.spent != "" {
		facts += t.dot + r.spent
	}
	lines := hanging(t.accent.Render(t.done+" "), t.dim, "Checked: "+facts, width)
	if len(r.plan.Faults) > 0 {
		lines = wrap(t.dim, text.Count(len(r.plan.Faults), "fault")+" left; "+facts, width)
	}
	for _, fault := range r.plan.Faults {
		lines = append(lines, t.warningLines(fault.Text, width)...)
	}
	if r.plan.SaveErr != nil {
		lines = append(lines, t.failureLines(r.plan.SaveErr.Error()+". You can still take it.", width)...)
	}
	return lines
}
