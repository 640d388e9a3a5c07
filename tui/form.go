package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textarea"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"mull/internal/config"
	"mull/internal/text"
	"mull/seeds"
)

const (
	titleField = iota
	kindField
	rationaleField
	fieldCount

	labelWidth = len("Title  ")
)

// seedForm writes a new seed. A title and Enter are enough.
type seedForm struct {
	m         *model
	focus     int
	title     textinput.Model
	kind      int // index into kinds
	kinds     []string
	rationale textarea.Model
}

func newSeedForm(m *model, title string) *seedForm {
	f := &seedForm{m: m, title: newInput("", "What is worth a look later?", 0), rationale: textarea.New()}
	f.kinds = append([]string{""}, seeds.Kinds()...)
	f.title.SetWidth(1) // or the whole title counts as visible from here on
	f.title.SetValue(title)
	f.rationale.Placeholder = "What you saw, and the artifact it should become"
	f.rationale.Prompt, f.rationale.ShowLineNumbers = "", false
	f.rationale.CharLimit, f.rationale.MaxHeight = 0, 0
	f.rationale.SetVirtualCursor(false)
	f.rationale.KeyMap.Paste.SetEnabled(false)
	return f
}

func (f *seedForm) heading() string { return "New seed" }
func (f *seedForm) typing() bool    { return true }

func (f *seedForm) commands() []command {
	save := []command{{action: actAccept, brief: "save", run: f.save}, {action: actPark, run: f.save}}
	if f.focus == rationaleField { // where Enter is a line break
		save = []command{{action: actPark, brief: "save", run: f.save}}
	}
	return append(save, command{action: actBack, brief: "cancel", run: f.cancel})
}

func (f *seedForm) content() seeds.Content {
	return seeds.Content{Title: f.title.Value(), Kind: f.kinds[f.kind], Rationale: strings.TrimSpace(f.rationale.Value())}
}

func (f *seedForm) save() tea.Cmd {
	m := f.m
	store, scope, content, ttl := m.Store, m.Scope, f.content(), m.Config.Number(config.TTLHours)
	var seed seeds.Seed
	return m.do(func() (err error) { seed, err = store.Write(scope, content, ttl); return err }, func() tea.Cmd {
		m.pop()
		return tea.Batch(m.list.reveal(seed.ID), m.say(m.about("Saved", seed.Title)))
	})
}

func (f *seedForm) unsaved() string {
	return strings.TrimSpace(f.title.Value() + "\n\n" + f.rationale.Value())
}

func (f *seedForm) cancel() tea.Cmd {
	if f.unsaved() == "" {
		return f.m.pop()
	}
	return f.m.rescue(f.unsaved(), f.m.pop)
}

func (f *seedForm) input(msg tea.Msg) tea.Cmd {
	var pressed string
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		pressed = msg.String()
	case tea.PasteMsg:
		f.paste(text.Printable(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(msg.Content)))
		return nil
	default:
		return nil
	}
	switch {
	case pressed == "tab" || pressed == "down" && f.focus != rationaleField:
		f.setFocus(f.focus + 1)
	case pressed == "shift+tab" || pressed == "up" && f.focus == kindField:
		f.setFocus(f.focus + fieldCount - 1)
	case f.focus == titleField:
		typeInto(&f.title, msg)
	case f.focus == rationaleField:
		f.rationale, _ = f.rationale.Update(msg)
	default:
		f.kind = (f.kind + map[string]int{"right": 1, "space": 1, "left": len(f.kinds) - 1}[pressed]) % len(f.kinds)
	}
	return nil
}

// paste sends the lines after the first to the rationale, since a title has only one.
func (f *seedForm) paste(pasted string) {
	if f.focus == titleField {
		var first string
		first, pasted, _ = strings.Cut(strings.TrimLeft(pasted, "\n"), "\n")
		typeInto(&f.title, tea.PasteMsg{Content: first})
		pasted = strings.TrimSpace(pasted)
	}
	f.rationale.InsertString(pasted)
}

func (f *seedForm) setFocus(field int) {
	f.focus = field % fieldCount
	f.title.Blur()
	f.rationale.Blur()
	switch f.focus {
	case titleField:
		f.title.Focus()
	case rationaleField:
		f.rationale.Focus()
	}
}

func (f *seedForm) arrange(body size) tea.Cmd {
	t, width := f.m.theme, max(1, min(maxProseWidth, body.width-2-labelWidth))
	t.dress(&f.title, width)
	state := textarea.StyleState{Placeholder: t.dim}
	f.rationale.SetStyles(textarea.Styles{Focused: state, Blurred: state, Cursor: textarea.CursorStyle{Blink: true}})
	f.rationale.SetWidth(width)
	f.rationale.SetHeight(max(1, min(10, body.height-4)))
	return nil
}

func (f *seedForm) view() ([]string, *tea.Cursor) {
	t := f.m.theme
	label := func(field int, name string) string {
		if field == f.focus {
			return t.fill(t.title.Render(name), labelWidth)
		}
		return t.fill(t.dim.Render(name), labelWidth)
	}
	kinds := slices.Clone(f.kinds)
	kinds[0] = "none"
	for i, kind := range kinds {
		if kinds[i] = t.dim.Render(kind); i == f.kind {
			kinds[i] = "[" + kind + "]"
		}
	}
	if f.m.size.width < 50 {
		kinds = kinds[f.kind : f.kind+1]
	}
	rationale := indent(strings.Split(f.rationale.View(), "\n"), labelWidth)
	rationale[0] = label(rationaleField, "Why") + rationale[0][labelWidth:]
	lines := slices.Concat(
		[]string{t.fill(label(titleField, "Title")+f.title.View(), f.m.size.width-1), label(kindField, "Kind") + strings.Join(kinds, " "), ""},
		rationale, []string{t.dim.Render("tab: next field" + t.dot + "left, right: kind")})

	cursor := shifted(f.title.Cursor(), 1+labelWidth, 0)
	if f.focus == rationaleField {
		cursor = shifted(f.rationale.Cursor(), 1+labelWidth, 3)
	}
	return indent(lines, 1), cursor
}
