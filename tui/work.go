package tui

import (
	"context"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"mull/editor"
	"mull/internal/app"
	"mull/internal/project/config"
)

// The UI's goroutine never waits for the disk. A change goes through do, and input waits for it.
// Reading goes through load, and input does not. Of the model, such work may read only what never
// changes: ctx, scope and prompt. It takes all else, the app included, as it was when it started.

// worker runs the browser's changes one at a time, and sees them to their end when it closes.
type worker struct {
	mu     sync.Mutex
	closed bool
	// agents are all that have been started. Only work that the worker runs may add to them.
	agents []app.Run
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
	for _, agent := range w.agents {
		agent.Stop()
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

// after runs an event once some time has passed.
func after(delay time.Duration, e event) tea.Cmd {
	return tea.Tick(delay, func(time.Time) tea.Msg { return e })
}

// do runs work off the UI's goroutine, while input waits. On success then follows, and an error is shown.
func (m *model) do(work func() error, then func() tea.Cmd) tea.Cmd {
	m.pending++
	return func() tea.Msg { return m.finished(m.worker.run(work), then) }
}

// doWithResult is do for work that has a result for then.
func doWithResult[T any](m *model, work func() (T, error), then func(T) tea.Cmd) tea.Cmd {
	var result T
	keepResult := func() (err error) {
		result, err = work()
		return err
	}
	return m.do(keepResult, func() tea.Cmd { return then(result) })
}

// doInEditor is do for work that takes the terminal to run the real editor on file.
func (m *model) doInEditor(file string, work func(editor.Command) error, then func() tea.Cmd) tea.Cmd {
	command, err := editor.Find(m.app.Config.Get(config.Editor), file)
	if err != nil {
		return m.fail(err)
	}
	m.pending++
	run := func() error { return work(command) }
	return tea.Exec(cookedCommand{m.terminal, run}, func(err error) tea.Msg { return m.finished(err, then) })
}

// finished returns the event that ends a change.
func (m *model) finished(err error, then func() tea.Cmd) event {
	return func() tea.Cmd {
		m.pending--
		reload := m.seeds.reload()
		if err != nil {
			// Keys typed ahead were meant for a screen that did not come, and would clear the message.
			m.abandonHeld()
			return tea.Batch(reload, m.fail(err))
		}
		next := then()
		return tea.Batch(reload, next, m.replayHeld())
	}
}

// replayHeld takes the input that had to wait, until some of it starts another change.
func (m *model) replayHeld() tea.Cmd {
	var cmds []tea.Cmd
	for len(m.held) > 0 && m.pending == 0 {
		next := m.held[0]
		m.held = m.held[1:]
		cmds = append(cmds, m.arrange())
		cmds = append(cmds, m.input(next))
	}
	return tea.Batch(cmds...)
}
