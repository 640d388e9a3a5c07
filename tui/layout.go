package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"mull/internal/text"
	"mull/internal/text/match"
)

// maxProseWidth keeps lines readable on a very wide terminal.
const maxProseWidth = 100

type size struct{ width, height int }

// cut shortens a styled line to width cells, and marks the cut.
func (t *theme) cut(line string, width int) string {
	return ansi.Truncate(line, max(0, width), t.more)
}

// fill makes a styled line exactly width cells wide.
func (t *theme) fill(line string, width int) string {
	line = t.cut(line, width)
	return line + strings.Repeat(" ", max(0, width-ansi.StringWidth(line)))
}

// spread puts right at the right edge, cutting left if both do not fit.
func (t *theme) spread(left, right string, width int) string {
	if right == "" {
		return t.fill(left, width)
	}
	return t.fill(left, width-ansi.StringWidth(right)-1) + " " + right
}

// wrap breaks plain text into styled lines.
func wrap(style lipgloss.Style, plain string, width int) []string {
	lines := strings.Split(ansi.Wrap(text.Block(plain), max(1, width), ""), "\n")
	for i, line := range lines {
		lines[i] = style.Render(line)
	}
	return lines
}

// factLines joins short facts with dots, and breaks lines between them.
func (t *theme) factLines(facts []string, width int) []string {
	var lines []string
	for _, fact := range facts {
		current := len(lines) - 1
		if current >= 0 && ansi.StringWidth(lines[current]+t.dot+fact) <= width {
			lines[current] += t.dot + fact
		} else {
			lines = append(lines, fact)
		}
	}
	return wrap(t.dim, strings.Join(lines, "\n"), width)
}

// hanging is wrap with a mark before the first line, and the others indented to match.
func hanging(mark string, style lipgloss.Style, plain string, width int) []string {
	return withLead(mark, wrap(style, plain, width-ansi.StringWidth(mark)))
}

// withLead puts lead before the first line, and indents the others to match.
func withLead(lead string, lines []string) []string {
	indented := indent(lines, ansi.StringWidth(lead))
	indented[0] = lead + lines[0]
	return indented
}

func (t *theme) warningLines(message string, width int) []string {
	return hanging(t.warning.Render(t.warn+" "), t.warning, message, width)
}

func (t *theme) failureLines(message string, width int) []string {
	return hanging(t.bad.Render(t.warn+" "), t.bad, message, width)
}

// omittedLines is the line that ends a text which was cut short.
func (t *theme) omittedLines(count int) string {
	return t.dim.Render(t.more + " and " + text.Count(count, "line"))
}

func (t *theme) horizontalRule(width int) string {
	return t.rule.Render(strings.Repeat(t.horizontal, max(0, width)))
}

// appendParagraph adds a blank line and the paragraph, unless that is empty.
func appendParagraph(lines, paragraph []string) []string {
	if len(paragraph) == 0 {
		return lines
	}
	lines = append(lines, "")
	return append(lines, paragraph...)
}

// firstLines returns up to count lines.
func firstLines(lines []string, count int) []string { return lines[:min(len(lines), count)] }

func indent(lines []string, cells int) []string {
	indented := make([]string, len(lines))
	for i, line := range lines {
		indented[i] = strings.Repeat(" ", cells) + line
	}
	return indented
}

// rows returns exactly height lines.
func rows(lines []string, height int) []string {
	fitted := make([]string, max(0, height))
	copy(fitted, lines)
	return fitted
}

// highlight styles a title, marking the runes that match the search.
func (t *theme) highlight(base lipgloss.Style, title, query string, wholeWords bool) string {
	matched := match.Positions(query, title, wholeWords)
	if len(matched) == 0 {
		return base.Render(title)
	}
	var out strings.Builder
	runes := []rune(title)
	// Each turn styles one run of runes that all match, or all do not.
	start := 0
	for start < len(runes) {
		end := start
		for end < len(runes) && matched[end] == matched[start] {
			end++
		}
		style := base
		if matched[start] {
			style = t.match
		}
		out.WriteString(style.Render(string(runes[start:end])))
		start = end
	}
	return out.String()
}

// window is the selection and scroll position of a list.
type window struct{ selected, first int }

// settle keeps the selection inside count rows, and in view.
func (w *window) settle(count, height int) {
	w.selected = max(0, min(w.selected, count-1))
	// The window moves up to the selection or to fill its rows, and then down to the selection.
	w.first = min(w.first, w.selected, count-height)
	w.first = max(w.first, w.selected-max(1, height)+1, 0)
}

// rotate moves an index among count items, going round at the ends.
func rotate(index, distance, count int) int { return (index + distance + count) % count }

// marker is the left edge of a row.
func (t *theme) marker(selected bool) (string, lipgloss.Style) {
	if selected {
		return t.accent.Render(t.cursor), t.bold
	}
	return " ", t.plain
}

// shifted moves a cursor, if there is one, right and down.
func shifted(cursor *tea.Cursor, x, y int) *tea.Cursor {
	if cursor != nil {
		cursor.X += x
		cursor.Y += y
	}
	return cursor
}
