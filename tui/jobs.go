package tui

import (
	"context"
	"sync"

	tea "charm.land/bubbletea/v2"

	"mull/editor"
	"mull/internal/project/config"
)

// worker runs the browser's changes one at a time, and sees them to their end when it closes.
type worker struct {
	mu     sync.Mutex
	closed bool
	runs   []running
}

func (w *worker) run(work func() error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return nil
	}
	return work()
}

func (w *worker) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	for _, run := range w.runs {
		run.Stop()
	}
}

// loader runs the reading that input need not wait for, and ends it when the browser closes.
type loader struct {
	ctx   context.Context
	stop  context.CancelFunc
	group sync.WaitGroup
}

func (l *loader) close() {
	l.stop()
	l.group.Wait()
}

// load runs work off the UI's goroutine, and then the event that it returns on it.
func (m *model) load(work func(context.Context) event) tea.Cmd {
	result := make(chan event, 1)
	m.loader.group.Go(func() { result <- work(m.loader.ctx) })
	return func() tea.Msg { return <-result }
}

// do runs work off the UI's goroutine; it must not touch the model. then, if not
// nil, follows on success, and an error is shown. Input waits meanwhile.
func (m *model) do(work func() error, then func() tea.Cmd) tea.Cmd {
	m.jobs++
	return func() tea.Msg { return m.finished(m.worker.run(work), then) }
}

// doInEditor is do for work that takes the terminal to run the real editor on file.
func (m *model) doInEditor(file string, work func(editor.Command) error, then func() tea.Cmd) tea.Cmd {
	command, err := editor.Find(m.Config.Get(config.Editor), file)
	if err != nil {
		return m.fail(err)
	}
	m.jobs++
	run := func() error { return work(command) }
	return tea.Exec(cookedCommand{m.terminal, run}, func(err error) tea.Msg { return m.finished(err, then) })
}

func (m *model) finished(err error, then func() tea.Cmd) event {
	return func() tea.Cmd {
		m.jobs--
		cmds := []tea.Cmd{m.list.reload()}
		if err != nil {
			// Keys typed ahead were meant for a screen that did not come, and would clear the message.
			m.held = nil
			cmds = append(cmds, m.fail(err))
		} else if then != nil {
			cmds = append(cmds, then())
		}
		for len(m.held) > 0 && m.jobs == 0 {
			next := m.held[0]
			m.held = m.held[1:]
			cmds = append(cmds, m.top().arrange(m.bodySize()), m.input(next))
		}
		return tea.Batch(cmds...)
	}
}

// undo takes back one change.
type undo struct {
	seedID string // to select afterwards
	done   string
	revert func() error
}

// did reports a change and makes it the next one to undo.
func (m *model) did(message string, u undo) tea.Cmd {
	m.undos = append(m.undos, u)
	return m.say(message + m.theme.dot + m.keys.way(actUndo) + " undoes it")
}

func (m *model) undoLast() tea.Cmd {
	last, prompt, draft := m.undos[len(m.undos)-1], m.prompt, m.draft
	m.undos = m.undos[:len(m.undos)-1]
	return m.do(func() (err error) {
		if err = last.revert(); err == nil && prompt.Path != "" {
			draft, err = prompt.Draft()
		}
		return err
	}, func() tea.Cmd {
		m.draft = draft
		m.list.selectID(last.seedID)
		return tea.Batch(m.lessons.reload(), m.say(last.done))
	})
}
