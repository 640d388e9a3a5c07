package tui

import (
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"mull/expand"
	"mull/internal/text"
)

// agentPane shows an interactive agent under a status bar.
type agentPane struct {
	*agentRun
	local *expand.Run
	size  size
	// unsent estimates the characters in the agent's input box. While there are
	// any, a new plan does not take the screen.
	unsent  int
	lastKey string
}

// follow has the pane drawn again whenever the agent writes to it.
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
		return p.review()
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
		mouse := uv.Mouse(msg.Mouse())
		if mouse.Y >= 0 { // Above that is the status bar.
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
	return uv.MouseClickEvent(mouse) // The wheel is encoded as buttons.
}

// track guesses from a key what is in the agent's input box, and whether the agent has been interrupted.
func (p *agentPane) track(key tea.KeyPressMsg) {
	afterBackslash := p.lastKey == `\`
	p.lastKey = key.String()
	switch key.String() {
	case "enter":
		// After a backslash, Enter is a line break and sends nothing.
		if !afterBackslash {
			p.unsent = 0
		}
	case "ctrl+c", "ctrl+u":
		p.unsent = 0
	case "esc":
		// An interrupt fires no hook. If the guess is wrong, the next tool call corrects it.
		p.pause()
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

// statusBar has the seed's title at the left, and the run's state and the way out at the right.
func (p *agentPane) statusBar() string {
	const (
		gap           = "   "
		leastForTitle = 20
	)
	t := p.m.theme
	width := p.m.size.width - 2
	state := p.state()
	wayOut := p.wayOut()
	right := state + gap + wayOut
	warnings := p.m.warnings()
	if warnings != "" && ansi.StringWidth(warnings+state+wayOut)+leastForTitle <= width {
		right = warnings + gap + right
	}
	room := width - ansi.StringWidth(right) - 2
	left := t.cut(t.title.Render("mull")+t.dim.Render(t.dot)+text.Line(p.entry.Title), room)
	// The rule sets the bar off from the agent's own screen.
	return " " + left + " " + t.horizontalRule(room-ansi.StringWidth(left)) + " " + right
}

func (p *agentPane) state() string {
	t := p.m.theme
	progress := t.dim.Render(p.spinner.View() + " " + p.spent())
	switch {
	case p.unseen:
		return t.title.Render("plan ready")
	case p.fixing:
		return t.warning.Render("fixing the plan") + " " + progress
	case p.idle && p.costUSD > 0:
		return t.dim.Render("your turn" + t.dot + text.Dollars(p.costUSD))
	case p.idle:
		return t.dim.Render("your turn")
	}
	return progress
}

func (p *agentPane) wayOut() string {
	word := "stop"
	if p.plan != nil {
		word = "review"
	}
	return p.m.keys.label(actSwitch) + " " + p.m.theme.dim.Render(word)
}
