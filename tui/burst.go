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
type burst struct {
	open bool
	text strings.Builder
}

// gatherBursts is the program's filter. A key that it keeps costs no update and no frame.
func (m *model) gatherBursts(_ tea.Model, msg tea.Msg) tea.Msg {
	f, inForm := m.top().(*form)
	if !inForm || !f.burst.open {
		return msg
	}
	if key, isPress := msg.(tea.KeyPressMsg); isPress && f.textOf(key) != "" {
		f.burst.text.WriteString(f.textOf(key))
		return nil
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

// startBurst returns a command whose message ends the burst, if no other has by then.
func (f *form) startBurst() tea.Cmd {
	f.burst.open = true
	return after(burstTime, doNothing)
}

func (f *form) endBurst() {
	typed := f.burst.text.String()
	f.burst = burst{}
	switch {
	case typed == "":
	case f.focus == titleField:
		f.title, _ = f.title.Update(tea.PasteMsg{Content: typed})
	default:
		f.addToRationale(typed)
	}
}
