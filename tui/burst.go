package tui

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
)

// burstTime is shorter than any gap between two keys that a person types.
const burstTime = 20 * time.Millisecond

// burst is the text that follows a key faster than anyone types, as a paste does where the terminal does not mark it.
// A form takes it in one step, since a frame for each of its keys would keep Ctrl+C waiting for minutes.
type burst struct{ text strings.Builder }

// burstStarted arrives once the frame for a burst's first key is drawn, and burstOver a burstTime after that.
// Timed from the key, a burst would be over before a slow frame had let any other key in.
type (
	burstStarted struct{ *burst }
	burstOver    struct{ *burst }
)

// gatherBursts is the program's filter. A message that it keeps costs no update and no frame.
func (m *model) gatherBursts(_ tea.Model, msg tea.Msg) tea.Msg {
	f, inForm := m.top().(*form)
	if !inForm {
		return msg
	}
	switch msg := msg.(type) {
	case burstStarted:
		return tea.BatchMsg{tea.Tick(burstTime, func(time.Time) tea.Msg { return burstOver(msg) })}
	case burstOver:
		if msg.burst != f.burst {
			return nil
		}
	case tea.KeyPressMsg:
		if typed := f.textOf(msg); f.burst != nil && typed != "" {
			f.burst.text.WriteString(typed)
			return nil
		}
	}
	f.endBurst()
	return msg
}

// textOf returns what a key would add to the title or the rationale, or "".
func (f *form) textOf(key tea.KeyPressMsg) string {
	switch {
	case f.focus == rationaleField && key.String() == "enter":
		return "\n"
	case f.focus == rationaleField || f.focus == titleField:
		return key.Text
	}
	return ""
}

func (f *form) startBurst() tea.Cmd {
	f.burst = &burst{}
	started := burstStarted{f.burst}
	return func() tea.Msg { return started }
}

func (f *form) endBurst() {
	if f.burst == nil {
		return
	}
	typed := f.burst.text.String()
	f.burst = nil
	switch {
	case typed == "":
	case f.focus == titleField:
		f.title, _ = f.title.Update(tea.PasteMsg{Content: typed})
	default:
		f.addToRationale(typed)
	}
}
