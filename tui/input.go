package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

// command is something that the user can do right now.
type command struct {
	action action
	// brief is its word in the footer, and title its line in the menu. Either may be empty.
	brief, title string
	run          func() tea.Cmd
}

// on returns what runs an action on one subject, such as the selected seed.
func on[T any](subject T, run func(T) tea.Cmd) func() tea.Cmd {
	return func() tea.Cmd { return run(subject) }
}

func doNothing() tea.Cmd { return nil }

// indexOfAction returns the place of an action among commands, or -1.
func indexOfAction(commands []command, a action) int {
	return slices.IndexFunc(commands, func(c command) bool { return c.action == a })
}

// commands returns all that works now. In the agent's pane, Ctrl+C is the agent's.
func (m *model) commands() []command {
	commands := m.top().commands()
	if _, inPane := m.top().(*agentPane); inPane {
		return commands
	}
	return slices.Concat(commands, m.helpCommands(), []command{{action: actQuit, run: m.interrupt}})
}

// typist is a screen with a text field. While it is typing, characters are never commands.
type typist interface{ typing() bool }

// input gives a key, a paste or a mouse event to a command, or else to the screen.
func (m *model) input(msg tea.Msg) tea.Cmd {
	if m.leaving {
		key, isPress := msg.(tea.KeyPressMsg)
		if isPress && m.interrupts > 0 && m.keys.matches(key, actQuit) {
			return m.interrupt()
		}
		return nil
	}
	if m.pending > 0 {
		if key, isPress := msg.(tea.KeyPressMsg); isPress && m.quits(key) {
			m.abandonHeld()
			return m.interrupt()
		}
		m.held = append(m.held, msg)
		return nil
	}
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return m.press(msg)
	case tea.MouseMsg:
		if click, ok := msg.(tea.MouseClickMsg); ok && click.Y == 0 && m.onTab() {
			return m.clickHeader(click.X)
		}
		return m.top().input(movedUp(msg, len(m.header())))
	}
	return m.top().input(msg)
}

// quits reports whether a key leaves the browser, which it does without waiting for a change or for earlier input.
func (m *model) quits(key tea.KeyPressMsg) bool {
	return key.Text == "" && m.keys.matches(key, actQuit) && indexOfAction(m.commands(), actQuit) >= 0
}

// abandonHeld drops the input that waits, but keeps its pastes to be rescued.
func (m *model) abandonHeld() {
	for _, msg := range m.held {
		if paste, ok := msg.(tea.PasteMsg); ok {
			m.abandoned = append(m.abandoned, paste.Content)
		}
	}
	m.held = nil
}

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	m.notice = notice{}
	if field, ok := m.top().(typist); ok && field.typing() && key.Text != "" {
		return m.top().input(key)
	}
	for _, c := range m.commands() {
		if m.keys.matches(key, c.action) {
			return c.run()
		}
	}
	return m.top().input(key)
}

func movedUp(msg tea.MouseMsg, rows int) tea.MouseMsg {
	mouse := msg.Mouse()
	mouse.Y -= rows
	switch msg.(type) {
	case tea.MouseClickMsg:
		return tea.MouseClickMsg(mouse)
	case tea.MouseReleaseMsg:
		return tea.MouseReleaseMsg(mouse)
	case tea.MouseWheelMsg:
		return tea.MouseWheelMsg(mouse)
	}
	return tea.MouseMotionMsg(mouse)
}

// wheelStep returns -1 or 1 for a turn of the wheel, or 0.
func wheelStep(msg tea.MouseWheelMsg) int {
	switch msg.Button {
	case tea.MouseWheelUp:
		return -1
	case tea.MouseWheelDown:
		return 1
	}
	return 0
}
