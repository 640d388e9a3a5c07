package tui

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"mull/internal/text"
)

// newInput returns a focused one-line input. A limit of 0 is none.
func newInput(prompt, placeholder string, limit int) textinput.Model {
	input := textinput.New()
	input.Prompt = prompt
	input.Placeholder = placeholder
	input.CharLimit = limit
	input.SetVirtualCursor(false)
	input.KeyMap.Paste.SetEnabled(false)
	input.Focus()
	return input
}

// dress sizes and colours a one-line input.
func (t *theme) dress(input *textinput.Model, width int) {
	input.SetStyles(textinput.Styles{
		Focused: textinput.StyleState{Prompt: t.accent, Placeholder: t.dim},
		Blurred: textinput.StyleState{Prompt: t.dim, Placeholder: t.dim},
		Cursor:  textinput.CursorStyle{Blink: true},
	})
	textWidth := max(1, width-ansi.StringWidth(input.Prompt)-1)
	if textWidth == input.Width() {
		return
	}
	// The input works out its visible part only when the cursor leaves it.
	position := input.Position()
	input.SetWidth(textWidth)
	input.CursorEnd()
	input.CursorStart()
	input.SetCursor(position)
}

// typeInto gives an input a key or a paste, and reports whether its text changed.
func typeInto(input *textinput.Model, msg tea.Msg) bool {
	if paste, ok := msg.(tea.PasteMsg); ok {
		oneLine := strings.Join(strings.Fields(text.Printable(paste.Content)), " ")
		msg = tea.PasteMsg{Content: oneLine}
	}
	before := input.Value()
	*input, _ = input.Update(msg)
	return input.Value() != before
}
