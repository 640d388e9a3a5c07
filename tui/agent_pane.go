package tui

import (
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"mull/expand"
	"mull/internal/text"
)

// agentPane shows an interactive agent under a status bar.
type agentPane struct {
	*session
	local *expand.Run
	size  size
	// unsent estimates the characters in the agent's input box. While there are
	// any, a new plan does not take the screen.
	unsent  int
	lastKey string
}

func (p *agentPane) follow() tea.Cmd {
	return func() tea.Msg {
		if _, open := <-p.local.Pane().Changed(); !open {
			return nil
		}
		return event(p.follow)
	}
}

func (p *agentPane) commands() []command {
	return []command{{action: actSwitch, run: func() tea.Cmd {
		p.local.Collect()
		p.review()
		return nil
	}}}
}

func (p *agentPane) input(msg tea.Msg) tea.Cmd {
	terminal := p.local.Pane()
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		// Ctrl+Z would suspend claude with no shell to resume it.
		if msg.String() != "ctrl+z" {
			p.track(msg)
			terminal.Key(uv.Key(msg.Key()))
		}
	case tea.PasteMsg:
		p.unsent++
		terminal.Paste(msg.Content)
	case tea.MouseMsg:
		if mouse := uv.Mouse(msg.Mouse()); mouse.Y >= 0 {
			terminal.Mouse(paneMouseEvent(msg, mouse))
		}
	}
	return nil
}

func paneMouseEvent(kind tea.MouseMsg, mouse uv.Mouse) uv.MouseEvent {
	switch kind.(type) {
	case tea.MouseReleaseMsg:
		return uv.MouseReleaseEvent(mouse)
	case tea.MouseMotionMsg:
		return uv.MouseMotionEvent(mouse)
	}
	return uv.MouseClickEvent(mouse) // the wheel is encoded as buttons
}

func (p *agentPane) track(key tea.KeyPressMsg) {
	previous := p.lastKey
	switch p.lastKey = key.String(); p.lastKey {
	case "enter":
		if previous != `\` { // which makes it a line break
			p.unsent = 0
		}
	case "ctrl+c", "ctrl+u":
		p.unsent = 0
	case "esc": // an interrupt fires no hook; the next tool call corrects a wrong guess
		p.idle, p.fixing = true, false
	case "backspace":
		p.unsent = max(0, p.unsent-1)
	default:
		p.unsent += utf8.RuneCountInString(key.Text)
	}
}

func (p *agentPane) wantsHover() bool { return p.local.Pane().ModeSet(ansi.ModeMouseAnyEvent) }

func (p *agentPane) arrange(size) tea.Cmd { return nil }

func (p *agentPane) view() ([]string, *tea.Cursor) {
	frame := p.local.Pane().Frame()
	if frame.Cursor == nil {
		return frame.Lines, nil
	}
	return frame.Lines, tea.NewCursor(frame.Cursor.X, frame.Cursor.Y)
}

func (p *agentPane) statusBar() string {
	m, t := p.m, p.m.theme
	key := m.keys.label(actSwitch)
	state, exit := t.dim.Render(p.spinner.View()+" "+p.spent()), key+" "+t.dim.Render("stop")
	switch {
	case p.unseen:
		state = t.title.Render("plan ready")
	case p.fixing:
		state = t.warning.Render("fixing the plan") + " " + state
	case p.idle && p.costUSD > 0:
		state = t.dim.Render("your turn" + t.dot + text.Dollars(p.costUSD))
	case p.idle:
		state = t.dim.Render("your turn")
	}
	if p.plan != nil {
		exit = key + " " + t.dim.Render("review")
	}
	parts := []string{state, exit}
	width := m.size.width - 2
	if warnings := m.warnings(); warnings != "" && ansi.StringWidth(warnings+state+exit)+20 <= width {
		parts = []string{warnings, state, exit}
	}
	right := strings.Join(parts, "   ")
	room := width - ansi.StringWidth(right) - 2
	left := t.cut(t.title.Render("mull")+t.dim.Render(t.dot)+text.Line(p.entry.Title), room)
	// The rule sets the bar off from the agent's own screen.
	return " " + left + " " + t.rule.Render(strings.Repeat(t.horizontal, max(0, room-ansi.StringWidth(left)))) + " " + right
}
