package tui

import (
	tea "charm.land/bubbletea/v2"

	"mull/internal/app"
)

// undo takes back one change.
type undo struct {
	revert app.Undo
	// done is the notice that follows it.
	done string
	// seedID, if set, is the seed to select afterwards.
	seedID string
}

// did reports a change and makes it the next one to undo.
func (m *model) did(message string, u undo) tea.Cmd {
	m.undos = append(m.undos, u)
	return m.say(message + m.theme.dot + m.keys.keyOrMenu(actUndo) + " undoes it")
}

func (m *model) undoLast() tea.Cmd { return m.undoLastAnd(doNothing) }

// undoLastAnd is for a screen that must be reloaded afterwards.
func (m *model) undoLastAnd(reload func() tea.Cmd) tea.Cmd {
	last := m.undos[len(m.undos)-1]
	m.undos = m.undos[:len(m.undos)-1]
	prompt := m.prompt
	draftBefore := m.draft
	// The draft is read again, since taking back a change may have put it back.
	revert := func() (draft string, err error) {
		if err := last.revert(); err != nil {
			return "", err
		}
		if prompt.Path == "" {
			return draftBefore, nil
		}
		return prompt.Draft()
	}
	return doWithResult(m, revert, func(draft string) tea.Cmd {
		m.draft = draft
		m.seeds.selectID(last.seedID)
		return tea.Batch(m.lessons.reload(), reload(), m.say(last.done))
	})
}
