package tui

import (
	"cmp"
	"strings"

	"charm.land/bubbles/v2/textarea"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"mull/internal/text"
)

const (
	titleField = iota
	kindField
	rationaleField
	triggerLine
)

const labelWidth = len("Trigger ")

// form writes a new seed or lesson. A title and Enter are enough.
type form struct {
	m *model
	formWords
	focus int
	title textinput.Model
	// kind is an index into kinds.
	kind      int
	kinds     []string
	rationale textarea.Model
	// trigger is nil but for a lesson.
	trigger *triggerField
	// given is the text that the form was filled in with, which is no loss if it is cancelled.
	given string
	// advice is a line below the fields.
	advice string
	save   func(title, kind, rationale string) tea.Cmd
}

// formWords are what differs between the form for a seed and that for a lesson.
type formWords struct {
	name          string
	titleLabel    string
	titleHint     string
	kindLabel     string
	rationaleHint string
}

func newForm(m *model, words formWords, title string, kinds []string) *form {
	f := &form{m: m, formWords: words, kinds: kinds}
	if len(kinds) == 0 {
		f.kinds = []string{""}
	}
	f.title = newInput("", words.titleHint, 0)
	f.title.SetWidth(1) // With no width, the whole title would count as visible from here on.
	f.title.SetValue(title)

	f.rationale = textarea.New()
	f.rationale.Placeholder = words.rationaleHint
	f.rationale.Prompt = ""
	f.rationale.ShowLineNumbers = false
	f.rationale.CharLimit = 0
	f.rationale.MaxHeight = 0
	f.rationale.SetVirtualCursor(false)
	f.rationale.KeyMap.Paste.SetEnabled(false)
	return f
}

func (f *form) heading() string { return f.name }
func (f *form) typing() bool    { return true }

func (f *form) commands() []command {
	verb, run := "save", f.submit
	if f.trigger != nil && f.trigger.needsTrying() {
		verb, run = "try the trigger", f.trigger.try
	}
	save := []command{{action: actAccept, brief: verb, run: run}, {action: actPark, run: run}}
	if f.focus == rationaleField { // Here Enter is a line break.
		save = []command{{action: actPark, brief: verb, run: run}}
	}
	if f.trigger != nil {
		save = append(save, f.trigger.commands()...)
	}
	return append(save, command{action: actBack, brief: "cancel", run: f.cancel})
}

func (f *form) submit() tea.Cmd {
	return f.save(f.title.Value(), f.kinds[f.kind], strings.TrimSpace(f.rationale.Value()))
}

func (f *form) unsaved() string {
	typed := f.title.Value() + "\n\n" + f.rationale.Value()
	if f.trigger != nil {
		typed += "\n\n" + f.trigger.flags()
	}
	return strings.TrimSpace(typed)
}

func (f *form) fieldCount() int {
	if f.trigger == nil {
		return triggerLine
	}
	return triggerLine + 1
}

func (f *form) cancel() tea.Cmd {
	if f.unsaved() == "" || f.unsaved() == f.given {
		return f.m.pop()
	}
	return f.m.rescue(f.unsaved(), f.m.pop)
}

func (f *form) input(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		f.press(msg)
	case tea.PasteMsg:
		plainLineEnds := strings.NewReplacer("\r\n", "\n", "\r", "\n")
		f.paste(text.Printable(plainLineEnds.Replace(msg.Content)))
	}
	return nil
}

func (f *form) press(key tea.KeyPressMsg) {
	name := key.String()
	// The rationale keeps the arrows for its own lines.
	toNext := name == "tab" || (name == "down" && f.focus != rationaleField)
	toPrevious := name == "shift+tab" || (name == "up" && (f.focus == kindField || f.focus == triggerLine))
	switch {
	case toNext:
		f.setFocus(rotate(f.focus, 1, f.fieldCount()))
	case toPrevious:
		f.setFocus(rotate(f.focus, -1, f.fieldCount()))
	case f.focus == titleField:
		typeInto(&f.title, key)
	case f.focus == rationaleField:
		f.rationale, _ = f.rationale.Update(key)
	case f.focus == triggerLine:
		typeInto(&f.trigger.input, key)
	case name == "right" || name == "space":
		f.kind = rotate(f.kind, 1, len(f.kinds))
	case name == "left":
		f.kind = rotate(f.kind, -1, len(f.kinds))
	}
}

// paste sends the lines after the first to the rationale, since a title has only one.
func (f *form) paste(pasted string) {
	if f.focus == triggerLine {
		typeInto(&f.trigger.input, tea.PasteMsg{Content: text.Line(pasted)})
		return
	}
	if f.focus != titleField {
		f.rationale.InsertString(pasted)
		return
	}
	first, rest, _ := strings.Cut(strings.TrimLeft(pasted, "\n"), "\n")
	typeInto(&f.title, tea.PasteMsg{Content: first})
	f.rationale.InsertString(strings.TrimSpace(rest))
}

func (f *form) setFocus(field int) {
	f.focus = field
	f.title.Blur()
	f.rationale.Blur()
	if f.trigger != nil {
		f.trigger.input.Blur()
	}
	switch f.focus {
	case triggerLine:
		f.trigger.input.Focus()
	case titleField:
		f.title.Focus()
	case rationaleField:
		f.rationale.Focus()
	}
}

func (f *form) arrange(body size) tea.Cmd {
	t := f.m.theme
	width := max(1, min(maxProseWidth, body.width-2-labelWidth))
	t.dress(&f.title, width)
	state := textarea.StyleState{Placeholder: t.dim}
	f.rationale.SetStyles(textarea.Styles{Focused: state, Blurred: state, Cursor: textarea.CursorStyle{Blink: true}})
	f.rationale.SetWidth(width)
	f.rationale.SetHeight(max(1, min(10, body.height-6)))
	if f.trigger != nil {
		// The trigger and its replay take some of that room.
		f.rationale.SetHeight(max(1, min(5, body.height-12)))
		t.dress(&f.trigger.input, max(1, body.width-3-labelWidth))
	}
	return nil
}

func (f *form) view() ([]string, *tea.Cursor) {
	t := f.m.theme
	lines := []string{
		t.fill(f.label(titleField, f.titleLabel)+f.title.View(), f.m.size.width-1),
		f.label(kindField, f.kindLabel) + f.kindRow(),
		"",
	}
	cursor := shifted(f.title.Cursor(), 1+labelWidth, 0)
	if f.focus == rationaleField {
		cursor = shifted(f.rationale.Cursor(), 1+labelWidth, len(lines))
	}
	lines = append(lines, withLead(f.label(rationaleField, "Why"), strings.Split(f.rationale.View(), "\n"))...)
	if f.focus == triggerLine {
		cursor = shifted(f.trigger.input.Cursor(), 1+labelWidth, len(lines))
	}
	if f.trigger != nil {
		outcome := f.trigger.outcome(max(1, f.m.size.width-2-labelWidth))
		lines = append(lines, t.fill(f.label(triggerLine, "Trigger")+f.trigger.input.View(), f.m.size.width-1))
		lines = append(lines, indent(outcome, labelWidth)...)
	}
	lines = append(lines, t.dim.Render("tab: next field"+t.dot+"left, right: choose"))
	if f.advice != "" {
		lines = append(lines, wrap(t.accent, f.advice, f.m.size.width-2)...)
	}
	return indent(lines, 1), cursor
}

func (f *form) label(field int, name string) string {
	t := f.m.theme
	if field == f.focus {
		return t.fill(t.title.Render(name), labelWidth)
	}
	return t.fill(t.dim.Render(name), labelWidth)
}

// kindRow shows all the kinds, or only the chosen one if they do not fit.
func (f *form) kindRow() string {
	shown := make([]string, len(f.kinds))
	for i, kind := range f.kinds {
		name := cmp.Or(text.Line(kind), "none")
		if i == f.kind {
			shown[i] = "[" + name + "]"
		} else {
			shown[i] = f.m.theme.dim.Render(name)
		}
	}
	row := strings.Join(shown, " ")
	if labelWidth+2+ansi.StringWidth(row) > f.m.size.width {
		return shown[f.kind]
	}
	return row
}
