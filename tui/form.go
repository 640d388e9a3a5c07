package tui

import (
	"cmp"
	"strings"
	"unicode/utf8"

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
	// lastField is a lesson's trigger, or a seed's anchors.
	lastField
	fieldCount
)

const (
	labelWidth = len("Trigger ")
	// longestPastedLine is the most that a paste may bring a one-line field to. A longer one goes to the rationale.
	longestPastedLine = 500
)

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
	burst     *burst
	pastes    foldedPastes
	// trigger is nil but for a lesson, and anchors but for a seed.
	trigger *triggerField
	anchors *anchorField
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
	if f.isCompleting() { // Here Enter takes the path.
		save = []command{{action: actAccept, brief: "complete", run: f.anchors.complete}, {action: actPark, brief: verb, run: run}}
	}
	if f.trigger != nil {
		save = append(save, f.trigger.commands()...)
	}
	return append(save, command{action: actBack, brief: "cancel", run: f.cancel})
}

func (f *form) submit() tea.Cmd {
	return f.save(f.title.Value(), f.kinds[f.kind], strings.TrimSpace(f.wholeRationale()))
}

func (f *form) wholeRationale() string { return f.pastes.unfold(f.rationale.Value()) }

func (f *form) isCompleting() bool {
	return f.focus == lastField && f.anchors != nil && len(f.anchors.matches) > 0
}

func (f *form) lastInput() *textinput.Model {
	if f.trigger != nil {
		return &f.trigger.input
	}
	return &f.anchors.input
}

func (f *form) unsaved() string {
	f.endBurst()
	typed := f.title.Value() + "\n\n" + f.wholeRationale() + "\n\n" + f.lastInput().Value()
	return strings.TrimSpace(typed)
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
		// Held input is replayed past the filter, so only the newest key may start a burst.
		if f.textOf(msg) != "" && len(f.m.held) == 0 {
			return f.startBurst()
		}
	case tea.PasteMsg:
		plainLineEnds := strings.NewReplacer("\r\n", "\n", "\r", "\n")
		f.paste(text.Printable(plainLineEnds.Replace(msg.Content)))
	}
	if f.focus == lastField && f.anchors != nil {
		return f.anchors.refresh()
	}
	return nil
}

func (f *form) press(key tea.KeyPressMsg) {
	name := key.String()
	if f.isCompleting() && f.anchors.choose(name) {
		return
	}
	// The rationale keeps the arrows for its own lines.
	toNext := name == "tab" || (name == "down" && f.focus != rationaleField)
	toPrevious := name == "shift+tab" || (name == "up" && (f.focus == kindField || f.focus == lastField))
	switch {
	case toNext:
		f.setFocus(rotate(f.focus, 1, fieldCount))
	case toPrevious:
		f.setFocus(rotate(f.focus, -1, fieldCount))
	case f.focus == titleField:
		typeInto(&f.title, key)
	case f.focus == rationaleField:
		f.rationale, _ = f.rationale.Update(key)
	case f.focus == lastField:
		typeInto(f.lastInput(), key)
	case name == "right" || name == "space":
		f.kind = rotate(f.kind, 1, len(f.kinds))
	case name == "left":
		f.kind = rotate(f.kind, -1, len(f.kinds))
	}
}

// paste sends to the rationale what a one-line field cannot take: the lines after a title's first, or all of a long one.
func (f *form) paste(pasted string) {
	fits := func(input *textinput.Model, line string) bool {
		return utf8.RuneCountInString(input.Value()+line) <= longestPastedLine
	}
	switch {
	case f.focus == lastField && f.trigger != nil:
		typeInto(&f.trigger.input, tea.PasteMsg{Content: text.Line(pasted)})
		return
	case f.focus == lastField && fits(&f.anchors.input, pasted):
		list := strings.ReplaceAll(strings.TrimSpace(pasted), "\n", ", ")
		typeInto(&f.anchors.input, tea.PasteMsg{Content: list})
		return
	case f.focus == titleField:
		first, rest, _ := strings.Cut(strings.TrimLeft(pasted, "\n"), "\n")
		if fits(&f.title, first) {
			typeInto(&f.title, tea.PasteMsg{Content: first})
			pasted = strings.TrimSpace(rest)
		}
	}
	f.addToRationale(pasted)
}

func (f *form) addToRationale(pasted string) {
	f.rationale.InsertString(f.pastes.fold(pasted, len(f.rationale.Value())))
}

func (f *form) setFocus(field int) {
	f.focus = field
	f.title.Blur()
	f.rationale.Blur()
	f.lastInput().Blur()
	switch f.focus {
	case lastField:
		f.lastInput().Focus()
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
	f.rationale.SetHeight(max(1, min(10, body.height-7-shownCompletions)))
	t.dress(f.lastInput(), max(1, body.width-3-labelWidth))
	if f.trigger != nil {
		// The trigger and its replay take some of that room.
		f.rationale.SetHeight(max(1, min(5, body.height-12)))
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
	lines = append(lines, withLead(f.label(rationaleField, "Why"), strings.Split(f.pastes.marked(f.rationale.View(), t.paste), "\n"))...)
	if legend := f.pastes.legend(f.rationale.Value(), t.paste); legend != "" {
		lines = append(lines, indent([]string{t.cut(t.dim.Render(legend), max(1, f.m.size.width-2-labelWidth))}, labelWidth)...)
	}
	if f.focus == lastField {
		cursor = shifted(f.lastInput().Cursor(), 1+labelWidth, len(lines))
	}
	if f.trigger != nil {
		outcome := f.trigger.outcome(max(1, f.m.size.width-2-labelWidth))
		lines = append(lines, t.fill(f.label(lastField, "Trigger")+f.trigger.input.View(), f.m.size.width-1))
		lines = append(lines, indent(outcome, labelWidth)...)
	} else {
		lines = append(lines, t.fill(f.label(lastField, "Anchors")+f.anchors.input.View(), f.m.size.width-1))
	}
	if f.isCompleting() {
		lines = append(lines, indent(f.anchors.rows(max(1, f.m.size.width-2-labelWidth)), labelWidth)...)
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
