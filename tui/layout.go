package tui

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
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

// hanging is wrap with a mark before the first line, and the others indented to match.
func hanging(mark string, style lipgloss.Style, plain string, width int) []string {
	margin := ansi.StringWidth(mark)
	lines := indent(wrap(style, plain, width-margin), margin)
	lines[0] = mark + lines[0][margin:]
	return lines
}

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
	for start, end := 0, 0; start < len(runes); start = end {
		for end < len(runes) && matched[end] == matched[start] {
			end++
		}
		style := base
		if matched[start] {
			style = t.match
		}
		out.WriteString(style.Render(string(runes[start:end])))
	}
	return out.String()
}

// window is the selection and scroll position of a list.
type window struct{ selected, first int }

// settle keeps the selection inside count rows, and in view.
func (w *window) settle(count, height int) {
	w.selected = max(0, min(w.selected, count-1))
	w.first = max(0, min(w.first, w.selected, count-height), w.selected-max(1, height)+1)
}

// marker is the left edge of a row.
func (t *theme) marker(selected bool) (string, lipgloss.Style) {
	if selected {
		return t.accent.Render(t.cursor), t.bold
	}
	return " ", t.plain
}

func newInput(prompt, placeholder string, limit int) textinput.Model {
	input := textinput.New()
	input.Prompt, input.Placeholder, input.CharLimit = prompt, placeholder, limit
	input.SetVirtualCursor(false)
	input.KeyMap.Paste.SetEnabled(false)
	input.Focus()
	return input
}

// dress sizes and colours a one-line input.
func (t *theme) dress(input *textinput.Model, width int) {
	state := textinput.StyleState{Prompt: t.accent, Placeholder: t.dim}
	blurred := textinput.StyleState{Prompt: t.dim, Placeholder: t.dim}
	input.SetStyles(textinput.Styles{Focused: state, Blurred: blurred, Cursor: textinput.CursorStyle{Blink: true}})
	if width = max(1, width-ansi.StringWidth(input.Prompt)-1); width != input.Width() {
		// The input works out its visible part only when the cursor leaves it.
		position := input.Position()
		input.SetWidth(width)
		input.CursorEnd()
		input.CursorStart()
		input.SetCursor(position)
	}
}

// typeInto gives an input a key or a paste, and reports whether its text changed.
func typeInto(input *textinput.Model, msg tea.Msg) bool {
	if paste, ok := msg.(tea.PasteMsg); ok {
		msg = tea.PasteMsg{Content: strings.Join(strings.Fields(text.Printable(paste.Content)), " ")}
	}
	before := input.Value()
	*input, _ = input.Update(msg)
	return input.Value() != before
}

func shifted(cursor *tea.Cursor, x, y int) *tea.Cursor {
	if cursor != nil {
		cursor.X, cursor.Y = cursor.X+x, cursor.Y+y
	}
	return cursor
}
