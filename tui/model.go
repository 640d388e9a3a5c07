package tui

import (
	"cmp"
	"context"
	"image/color"
	"slices"
	"strings"
	"time"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"mull/editor"
	"mull/expand"
	"mull/internal/app"
	"mull/internal/project/config"
	"mull/internal/text/hint"
)

// screen is one view of the browser.
type screen interface {
	// commands are what works now, in the order of the footer.
	commands() []command
	// input takes the keys, pastes and mouse events that are no command.
	// Mouse positions are relative to the body.
	input(msg tea.Msg) tea.Cmd
	// arrange fits the screen to the space between header and footer. It follows every update.
	arrange(body size) tea.Cmd
	view() (lines []string, cursor *tea.Cursor)
}

// typist is a screen with a text field. While it is typing, characters are never commands.
type typist interface{ typing() bool }

type model struct {
	Options
	ctx      context.Context
	terminal *terminal
	now      func() time.Time
	prompt   editor.Prompt
	draft    string

	size      size
	backdrop  color.Color // the terminal's background, once it has said
	theme     *theme
	keys      keymap
	keyFaults []error
	notice    notice

	list    *seedList
	lessons *lessonsTab
	history *historyTab
	stats   *statsTab
	tabs    []tab
	stack   []screen
	session *session // the running agent, if any
	undos   []undo
	// background is the background runs by seed id, as of backgroundAt or later.
	background   map[string]expand.Job
	backgroundAt time.Time

	worker worker
	loader loader
	// held is the input that arrived during a job. Replaying it afterwards keeps
	// two quick presses of Delete from meaning the same seed.
	held       []tea.Msg
	jobs       int
	leaving    bool
	interrupts int

	chosen  string
	exitErr error
}

func newModel(ctx context.Context, options Options, terminal *terminal) (*model, error) {
	m := &model{
		Options: options, ctx: ctx, terminal: terminal, now: time.Now,
		prompt: editor.Prompt{Path: options.PromptFile, Drafts: editor.OpenDrafts(options.Dirs.State)},
		theme:  newTheme(options.Config, nil), notice: notice{text: options.Welcome},
	}
	m.background, m.draft = expand.Jobs(m.Dirs.State), options.Enhance
	m.keys, m.keyFaults = newKeymap(m.Config.Keys())
	if m.PromptFile != "" {
		var err error
		if m.draft, err = m.prompt.Draft(); err != nil {
			return nil, err
		}
	}
	m.loader.ctx, m.loader.stop = context.WithCancel(ctx)
	m.list, m.lessons, m.history = newSeedList(m), &lessonsTab{splitView: newSplitView(m)}, newHistoryTab(m)
	m.stats = &statsTab{m: m, scroller: newScroller()}
	m.tabs = []tab{m.list, m.lessons, m.history, m.stats}
	m.stack = []screen{m.list}
	if m.direct() {
		m.stack = []screen{&page{m: m, render: func(int) []string { return nil }}}
	}
	return m, nil
}

func (m *model) stores() *app.App {
	return app.Of(m.Dirs, m.Config, m.Project, m.Store, m.History, m.now)
}

// direct is set when mull was started for one run, with no list to come back to.
func (m *model) direct() bool { return m.Expand != nil || m.Enhance != "" }

func (m *model) top() screen { return m.stack[len(m.stack)-1] }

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

// home goes back to the tab, or leaves if there is none.
func (m *model) home() tea.Cmd {
	if m.direct() {
		return m.quit()
	}
	m.stack = m.stack[:1]
	return nil
}

func (m *model) quit() tea.Cmd {
	m.leaving = true
	stop := m.endSession()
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
	if m.PromptFile == "" {
		return m.quit()
	}
	m.leaving = true
	m.interrupts++
	count := m.interrupts
	return tea.Tick(doublePress, func(time.Time) tea.Msg {
		return event(func() tea.Cmd {
			if m.interrupts != count {
				return nil
			}
			m.interrupts = 0
			return m.quit()
		})
	})
}

// close runs after the program has ended, for whatever reason.
func (m *model) close() {
	m.worker.close()
	m.loader.close()
	if !m.direct() {
		_ = m.Store.MarkSeen(m.Scope) // failing costs one line at the next session's start
	}
	for _, s := range m.stack {
		if f, ok := s.(*form); ok {
			_, _ = m.prompt.Drafts.Rescue(f.unsaved())
		}
	}
}

func (m *model) Init() tea.Cmd {
	if m.direct() {
		return tea.Batch(tea.RequestBackgroundColor, m.startAgent(cmp.Or(m.Expand, theDraft), nil, true))
	}
	return tea.Batch(tea.RequestBackgroundColor, m.list.start(), m.lessons.reload(), m.followJobs(), m.top().arrange(m.bodySize()))
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := m.route(msg)
	return m, tea.Batch(cmd, m.top().arrange(m.bodySize()))
}

// event is a command's result: it knows how to apply itself to the model.
type event func() tea.Cmd

func (m *model) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case event:
		return msg()
	case tea.WindowSizeMsg:
		m.resize(msg.Width, msg.Height)
	case tea.BackgroundColorMsg:
		m.backdrop = msg.Color
		m.theme = newTheme(m.Config, m.backdrop)
	case spinner.TickMsg:
		return m.session.tick(msg)
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseMsg:
		return m.input(msg)
	}
	return nil
}

// resize arranges at once, for the first frame; Init repeats it for the commands.
func (m *model) resize(width, height int) {
	m.size = size{width, height}
	m.list.fit(m.bodySize())
	m.session.resize(m.paneSize())
}

func (m *model) input(msg tea.Msg) tea.Cmd {
	switch {
	case m.leaving:
		if key, ok := msg.(tea.KeyPressMsg); ok && m.interrupts > 0 && m.keys.matches(key, actQuit) {
			return m.interrupt()
		}
		return nil
	case m.jobs > 0:
		m.held = append(m.held, msg)
		return nil
	}
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		m.notice = notice{}
		if field, ok := m.top().(typist); ok && field.typing() && msg.Text != "" {
			break
		}
		for _, c := range m.commands() {
			if m.keys.matches(msg, c.action) {
				return c.run()
			}
		}
	case tea.MouseMsg:
		if click, ok := msg.(tea.MouseClickMsg); ok && click.Y == 0 && m.onTab() {
			return m.clickHeader(click.X)
		}
		return m.top().input(moved(msg, -len(m.header())))
	}
	return m.top().input(msg)
}

func (m *model) commands() []command {
	commands := m.top().commands()
	if _, inPane := m.top().(*agentPane); inPane {
		return commands
	}
	return append(commands, command{action: actQuit, run: m.interrupt})
}

func moved(msg tea.MouseMsg, rows int) tea.MouseMsg {
	mouse := msg.Mouse()
	mouse.Y += rows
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

func (m *model) bodySize() size {
	return size{m.size.width, max(1, m.size.height-len(m.header())-len(m.footer()))}
}

func (m *model) View() tea.View {
	header, footer := m.header(), m.footer()
	body, cursor := m.top().view()
	lines := slices.Concat(header, rows(body, m.size.height-len(header)-len(footer)), footer)
	lines = lines[:min(len(lines), m.size.height)]
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, m.size.width, "")
	}
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	view.MouseMode = tea.MouseModeCellMotion
	if pane, ok := m.top().(*agentPane); ok && pane.wantsHover() {
		view.MouseMode = tea.MouseModeAllMotion
	}
	if cursor = shifted(cursor, 0, len(header)); cursor != nil && cursor.Y < len(lines) && cursor.X < m.size.width {
		view.Cursor = cursor
	}
	return view
}

// set changes a setting on screen at once, and saves it.
func (m *model) set(name, value string) tea.Cmd {
	m.Config = m.Config.With(name, value)
	switch name {
	case config.Icons, config.Theme:
		m.theme = newTheme(m.Config, m.backdrop)
	case config.Filter:
		m.list.refilter()
	}
	settings := m.Config
	return m.do(func() error {
		if err := settings.Save(name, value); err != nil {
			return hint.Add(err, "the change holds until you leave, but was not saved")
		}
		return nil
	}, nil)
}

func (m *model) cycle(name string) func() tea.Cmd {
	return func() tea.Cmd { return m.set(name, m.Config.Next(name)) }
}
