package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

// top returns the screen that is shown.
func (m *model) top() screen { return m.stack[len(m.stack)-1] }

// push shows a screen over the current one. Like pop and home, it returns a command so that it can end an action.
func (m *model) push(s screen) tea.Cmd {
	m.stack = append(m.stack, s)
	return nil
}

func (m *model) pop() tea.Cmd {
	m.stack = m.stack[:max(1, len(m.stack)-1)]
	return nil
}

// show replaces whatever is over the tab with s.
func (m *model) show(s screen) { m.stack = []screen{m.stack[0], s} }

// popAll closes whatever is over the tab.
func (m *model) popAll() { m.stack = m.stack[:1] }

// home goes back to the tab, or leaves if there is none.
func (m *model) home() tea.Cmd {
	if m.isOneRun() {
		return m.quit()
	}
	m.popAll()
	return nil
}

func (m *model) quit() tea.Cmd {
	m.leaving = true
	stop := m.releaseAgent()
	// Stopping inside the program keeps it reading, so impatient keys do not reach Claude Code.
	return func() tea.Msg {
		stop()
		return tea.Quit()
	}
}

// interrupt leaves once Ctrl+C has stopped coming. People press it twice, and a
// second one that reached Claude Code would clear their draft.
func (m *model) interrupt() tea.Cmd {
	const doublePress = 300 * time.Millisecond
	if !m.hasPrompt() {
		return m.quit()
	}
	m.leaving = true
	m.interrupts++
	count := m.interrupts
	return after(doublePress, func() tea.Cmd {
		if m.interrupts != count {
			return nil
		}
		m.interrupts = 0
		return m.quit()
	})
}

// close runs after the program has ended, for whatever reason.
func (m *model) close() {
	m.worker.close()
	m.loader.close()
	if !m.isOneRun() {
		m.app.ClearNews(m.scope)
	}
	for _, s := range m.stack {
		if f, ok := s.(*form); ok {
			_, _ = m.prompt.Drafts.Rescue(f.unsaved())
		}
	}
	for _, paste := range m.abandoned {
		_, _ = m.prompt.Drafts.Rescue(paste)
	}
}
