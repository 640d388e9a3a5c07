package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"mull/internal/plan/plancheck"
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
	lines := appendParagraph(title, r.lead(width))
	lines = appendParagraph(lines, r.checkLines(width))
	return appendParagraph(lines, t.markdown(r.body(), width))
}

// lead is what the user needs in order to choose: the verdict, any question of theirs, and the conclusion.
func (r *review) lead(width int) []string {
	t := r.m.theme
	bar := t.verdictStyle(r.plan.Verdict()).Render(t.bar) + " "
	width = max(1, width-ansi.StringWidth(bar))
	var lines []string
	if r.plan.Verdict() != "" {
		lines = []string{t.cut(t.badge(r.plan.Verdict()), width)}
	}
	question := r.plan.Question()
	if question != "" && question != r.plan.Conclusion {
		lines = append(lines, wrap(t.bold, text.Line(inlineMarkup.Replace(question)), width)...)
		lines = append(lines, "")
	}
	lines = append(lines, t.markdown(r.plan.Conclusion, width)...)
	if lesson := r.plan.Disproves(); lesson != "" {
		lines = append(lines, wrap(t.dim, "It disproves the lesson "+text.Line(lesson), width)...)
	}
	for i, line := range lines {
		lines[i] = bar + line
	}
	return lines
}

// body is the plan less the lines that the lead has shown.
func (r *review) body() string {
	shown := []string{"disproves"}
	if r.plan.Verdict() != "" {
		shown = append(shown, "verdict")
	}
	if r.plan.Question() != "" {
		shown = append(shown, "question")
	}
	return plancheck.WithoutLabelled(plancheck.WithoutConclusion(r.plan.Text), shown)
}

var verdictNames = map[string]string{"do": "Do", "nothing": "Nothing to do", "decide": "Decide"}

// badge names a plan's verdict.
func (t *theme) badge(verdict string) string {
	return t.verdictStyle(verdict).Bold(true).Reverse(true).Render(" " + verdictNames[verdict] + " ")
}

func (t *theme) verdictStyle(verdict string) lipgloss.Style {
	switch verdict {
	case "decide":
		return t.warning
	case "nothing":
		return t.dim
	}
	return t.accent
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
