package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

const tabGap = "   "

// tab is a screen at the bottom of the stack. Its heading is its name in the header.
type tab interface {
	screen
	titled
	// enter is called whenever the tab comes to the front.
	enter() tea.Cmd
}

// onTab reports whether a tab is shown, with nothing over it.
func (m *model) onTab() bool { return len(m.stack) == 1 && !m.isOneRun() }

// isCurrent reports whether a tab is the one in front, whatever may be over it.
func (m *model) isCurrent(t tab) bool { return m.stack[0] == t }

func (m *model) showTab(next tab) tea.Cmd {
	m.stack = []screen{next}
	return next.enter()
}

func (m *model) stepTab(distance int) tea.Cmd {
	at := slices.IndexFunc(m.tabs, m.isCurrent)
	return m.showTab(m.tabs[rotate(at, distance, len(m.tabs))])
}

// tabBar names the tabs, and returns the column at which each ends.
// If they do not all fit, it names only the current one and returns no columns.
func (m *model) tabBar(width int) (bar string, ends []int) {
	var current string
	for _, each := range m.tabs {
		name := m.theme.dim.Render(each.heading())
		if m.isCurrent(each) {
			name = m.theme.bold.Render(each.heading())
			current = name
		}
		bar += tabGap + name
		ends = append(ends, ansi.StringWidth(bar))
	}
	if ansi.StringWidth(bar) > width {
		return tabGap + current, nil
	}
	return bar, ends
}

func (m *model) clickHeader(x int) tea.Cmd {
	barStart := 1 + ansi.StringWidth(m.brand())
	if x < barStart {
		return nil
	}
	_, ends := m.tabBar(m.size.width - 1 - barStart)
	for i, end := range ends {
		if x < barStart+end {
			return m.showTab(m.tabs[i])
		}
	}
	return nil
}

// tabCommands are those of every tab. clearSearch is nil unless there is a search to clear.
func (m *model) tabCommands(clearSearch func() tea.Cmd) []command {
	var commands []command
	if len(m.undos) > 0 {
		commands = append(commands, command{actUndo, "", "Undo", m.undoLast})
	}
	commands = append(commands, m.draftCommands()...)

	back := command{actBack, "back", "", m.quit}
	if clearSearch != nil {
		back = command{actBack, "clear", "", clearSearch}
	}
	return append(commands,
		command{actNextTab, "next tab", "Go to the next tab", on(1, m.stepTab)},
		command{actPreviousTab, "", "", on(-1, m.stepTab)},
		m.menuCommand(),
		back,
	)
}
