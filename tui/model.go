package tui

import (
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
	"mull/internal/host"
	"mull/internal/system/clock"
	"mull/seeds"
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

// event is the result of work done in the background. It applies itself to the model.
type event func() tea.Cmd

// model is the whole state of the browser.
type model struct {
	// app is replaced when a setting changes, and never changed, so work in the background may keep it.
	app      *app.App
	ctx      context.Context
	terminal *terminal

	scope        seeds.Scope
	conversation host.Session
	prompt       editor.Prompt
	draft        string
	withoutAgent bool
	// pin is the model that the user has set in their agent.
	pin host.Pin
	// onlyRun is the seed, or theDraft, if mull was started for one run with no list to come back to.
	onlyRun *seeds.Entry

	size size
	// terminalBackground is nil until the terminal has said what its colour is.
	terminalBackground color.Color
	theme              *theme
	keys               keymap
	keyProblems        []error
	notice             notice
	// offer is nil unless a model's reading of the user's messages is on offer.
	offer *app.ReadingOffer

	seeds   *seedsTab
	lessons *lessonsTab
	history *historyTab
	stats   *statsTab
	tabs    []tab
	// stack has the current tab first, and the screen that is shown last.
	stack []screen
	undos []undo

	// agent is nil unless an agent is at work in the foreground.
	agent *agentRun
	// background has the background runs by seed id. backgroundChanges counts the browser's own changes to them.
	background        map[string]expand.Job
	backgroundChanges int

	worker worker
	loader loader
	// pending counts the changes that are under way, and held is the input that has arrived meanwhile.
	// Replaying it afterwards keeps two quick presses of Delete from meaning the same seed.
	pending int
	held    []tea.Msg
	// abandoned are the pastes among the held input that was dropped.
	abandoned []string
	leaving   bool
	// interrupts counts the presses of Ctrl+C that have followed each other closely.
	interrupts int

	// chosen and exitErr are what Run returns.
	chosen  string
	exitErr error
}

func newModel(ctx context.Context, options Options, terminal *terminal, now clock.Clock) (*model, error) {
	m := &model{
		app:          app.Of(options.Dirs, options.Config, options.Project, options.Store, options.History, now),
		ctx:          ctx,
		terminal:     terminal,
		scope:        options.Scope,
		conversation: options.Conversation,
		draft:        options.Enhance,
		withoutAgent: options.WithoutAgent,
		onlyRun:      options.Expand,
		theme:        newTheme(options.Config, nil),
		notice:       notice{text: options.Welcome},
		background:   expand.Jobs(options.Dirs.State),
	}
	m.pin = m.app.ModelPin()
	m.keys, m.keyProblems = newKeymap(options.Config.Keys())
	if m.onlyRun == nil && options.Enhance != "" {
		m.onlyRun = theDraft
	}
	m.prompt = editor.Prompt{Path: options.PromptFile, Drafts: m.app.Drafts()}
	if m.hasPrompt() {
		draft, err := m.prompt.Draft()
		if err != nil {
			return nil, err
		}
		m.draft = draft
	}
	m.loader.ctx, m.loader.stop = context.WithCancel(ctx)

	m.seeds = newSeedsTab(m)
	m.lessons = &lessonsTab{splitView: newSplitView(m)}
	m.history = &historyTab{splitView: newSplitView(m), scope: m.app.HistoryScope(m.scope.All)}
	m.stats = &statsTab{m: m, scroller: newScroller()}
	m.tabs = []tab{m.seeds, m.lessons, m.history, m.stats}
	m.stack = []screen{m.seeds}
	if m.isOneRun() {
		blank := &page{m: m, render: func(int) []string { return nil }}
		m.stack = []screen{blank}
	}
	return m, nil
}

func (m *model) now() time.Time { return m.app.Clock.Now() }

// isOneRun reports whether mull was started for one run, with no list to come back to.
func (m *model) isOneRun() bool { return m.onlyRun != nil }

// hasPrompt reports whether there is a prompt file. Without one, what the user chooses is printed.
func (m *model) hasPrompt() bool { return m.prompt.Path != "" }

func (m *model) hasDraft() bool { return strings.TrimSpace(m.draft) != "" }

func (m *model) Init() tea.Cmd {
	if m.isOneRun() {
		return tea.Batch(tea.RequestBackgroundColor, m.startAgent(m.onlyRun, nil, true))
	}
	// Bubble Tea draws at its first tick, 8 ms from now, so reading the seeds here costs a small store nothing.
	m.seeds.glance()
	return tea.Batch(
		tea.RequestBackgroundColor,
		m.seeds.follow(),
		m.lessons.reload(),
		m.openOnAnnounced(),
		m.loadOffer(),
		m.followJobs(),
		m.arrange(),
	)
}

// openOnAnnounced selects what a notice has told the user of. It does so before the first key, which may be meant for it.
func (m *model) openOnAnnounced() tea.Cmd {
	subject := m.app.TakeAnnounced()
	switch {
	case subject.Seed != "":
		return m.seeds.openOn(subject.Seed)
	case subject.Lesson != "":
		m.lessons.show(viewLessons(m.app), subject.Lesson)
		if selected, found := m.lessons.selected(); found && selected.ID == subject.Lesson {
			m.stack[0] = m.lessons
		}
	}
	return nil
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := m.route(msg)
	return m, tea.Batch(cmd, m.arrange())
}

func (m *model) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case event:
		return msg()
	case tea.WindowSizeMsg:
		m.resize(msg.Width, msg.Height)
	case tea.BackgroundColorMsg:
		m.terminalBackground = msg.Color
		m.restyle()
	case spinner.TickMsg:
		if m.agent != nil {
			return m.agent.tick(msg)
		}
	case tea.KeyPressMsg:
		return m.input(inLatin(msg))
	case tea.PasteMsg, tea.MouseMsg:
		return m.input(msg)
	}
	return nil
}

func (m *model) restyle() { m.theme = newTheme(m.app.Config, m.terminalBackground) }

func (m *model) resize(width, height int) {
	m.size = size{width, height}
	if m.agent != nil {
		m.agent.resize(m.paneSize())
	}
}

// arrange fits the screen that is shown to the space that it has now.
func (m *model) arrange() tea.Cmd { return m.top().arrange(m.bodySize()) }

func (m *model) bodySize() size {
	return size{m.size.width, max(1, m.size.height-len(m.header())-len(m.footer()))}
}

func (m *model) View() tea.View {
	header := m.header()
	footer := m.footer()
	body, cursor := m.top().view()
	lines := slices.Concat(header, rows(body, m.size.height-len(header)-len(footer)), footer)
	// Screens fit themselves, so these two cuts matter only on an absurdly small terminal.
	lines = firstLines(lines, m.size.height)
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, m.size.width, "")
	}

	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen = true
	view.KeyboardEnhancements.ReportAlternateKeys = true
	view.MouseMode = tea.MouseModeCellMotion
	if pane, ok := m.top().(*agentPane); ok && pane.wantsHover() {
		view.MouseMode = tea.MouseModeAllMotion
	}
	cursor = shifted(cursor, 0, len(header))
	if cursor != nil && cursor.Y < len(lines) && cursor.X < m.size.width {
		view.Cursor = cursor
	}
	return view
}
