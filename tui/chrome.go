package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
)

const (
	noticeTime = 4 * time.Second
	// roomyHeight is the height from which blank lines separate the parts.
	roomyHeight = 16
)

// notice is the line above the footer. A confirmation fades; an error stays until the next key.
type notice struct {
	text, next string
	isError    bool
	posted     time.Time
}

func (m *model) say(message string) tea.Cmd {
	posted := notice{text: message, posted: time.Now()}
	m.notice = posted
	return tea.Tick(noticeTime, func(time.Time) tea.Msg {
		return event(func() tea.Cmd {
			if m.notice == posted {
				m.notice = notice{}
			}
			return nil
		})
	})
}

func (m *model) fail(err error) tea.Cmd {
	m.notice = notice{text: err.Error(), next: hint.Of(err), isError: true}
	if m.direct() && (len(m.stack) == 1 || m.leaving) {
		m.exitErr = err
		return m.quit()
	}
	return nil
}

// titled is a screen that names itself in the header.
type titled interface{ heading() string }

func (m *model) header() []string {
	t, width := m.theme, m.size.width-2
	if pane, ok := m.top().(*agentPane); ok {
		return []string{pane.statusBar()}
	}
	left := m.brand()
	if m.onTab() {
		bar, _ := m.tabBar(width - ansi.StringWidth(left))
		left += bar
	} else if s, ok := m.top().(titled); ok && s.heading() != "" {
		left += tabGap + t.bold.Render(s.heading())
	}
	warnings := m.warnings()
	var lines []string
	room := width - ansi.StringWidth(left) - 2
	settings := t.dim.Render(m.settingsSummary(room))
	if s, ok := m.top().(titled); ok && strings.HasPrefix(s.heading(), tuneHeading) {
		settings = "" // they are the thought agent's, and tune has a model of its own
	}
	switch {
	case warnings != "" && ansi.StringWidth(warnings+settings)+3 <= room:
		lines = []string{t.spread(left, warnings+"   "+settings, width)}
	case ansi.StringWidth(settings) <= room:
		lines = []string{t.spread(left, settings, width)}
	default:
		lines = []string{t.cut(left, width)}
	}
	if !strings.Contains(lines[0], warnings) {
		lines = append(lines, strings.Split(ansi.Wrap(warnings, max(1, width), ""), "\n")...)
	}
	if draft := m.draftLine(width); draft != "" && m.onTab() {
		lines = append(lines, draft)
	}
	if m.size.height >= roomyHeight {
		lines = append(lines, "")
	}
	return indent(lines, 1)
}

func (m *model) brand() string {
	t := m.theme
	return t.title.Render("mull") + t.dim.Render(t.dot) + t.cut(text.Line(m.Project.Name()), (m.size.width-2)/3)
}

// settingsSummary leaves out the turns, and then the mode, to fit.
func (m *model) settingsSummary(room int) string {
	parts := []string{text.Line(m.Config.Get(config.Model)), m.Config.Get(config.Mode), text.Count(int(m.Config.Number(config.ContextTurns)), "turn")}
	for len(parts) > 1 && ansi.StringWidth(strings.Join(parts, m.theme.dot)) > room {
		parts = parts[:len(parts)-1]
	}
	return strings.Join(parts, m.theme.dot)
}

func (m *model) warnings() string {
	var warnings []string
	if m.Conversation.MidTurn() {
		paused := "Claude Code is paused mid-turn"
		if m.size.width < 60 {
			paused = "Claude paused"
		}
		warnings = append(warnings, m.theme.warning.Render(paused))
	}
	if m.Config.Bool(config.SkipPermissions) {
		warnings = append(warnings, m.theme.bad.Render("permissions skipped"))
	}
	return strings.Join(warnings, m.theme.dim.Render(m.theme.dot))
}

func (m *model) hasDraft() bool { return strings.TrimSpace(m.draft) != "" }

func (m *model) draftLine(width int) string {
	if !m.hasDraft() {
		return ""
	}
	t, keys := m.theme, ""
	if width >= 60 {
		keys = "  " + m.hints([]command{{action: actEditDraft, brief: "edit"}, {action: actEnhance, brief: "enhance"}, {action: actPark, brief: "park"}}, width)
	}
	const enoughBytes = 2000
	start := strings.TrimSpace(m.draft)
	start = strings.ToValidUTF8(start[:min(len(start), enoughBytes)], "")
	return t.spread(t.dim.Render("draft  ")+text.Line(start), keys, width)
}

func (m *model) footer() []string {
	if _, inPane := m.top().(*agentPane); inPane {
		return nil
	}
	width := m.size.width - 2
	lines := m.noticeLines(width)
	if len(lines) == 0 && m.size.height >= roomyHeight {
		lines = []string{""}
	}
	return indent(append(lines, m.hints(m.commands(), width)), 1)
}

func (m *model) noticeLines(width int) []string {
	t := m.theme
	switch {
	case m.notice.isError:
		// The next step is short and matters most, so it is the cause that gets cut.
		var next []string
		if m.notice.next != "" {
			next = indent(wrap(t.plain, m.notice.next, width-2), 2)
		}
		cause := hanging(t.bad.Render(t.warn+" "), t.bad, m.notice.text, width)
		lines := slices.Concat(cause[:min(len(cause), max(2, m.size.height/2-len(next)))], next)
		return lines[:min(len(lines), max(1, m.size.height-4))]
	case m.notice.text != "":
		return []string{t.accent.Render(t.cut(text.Line(m.notice.text), width))}
	case !m.onTab():
		if r, ok := m.top().(*review); ok && r.caution() != "" {
			return []string{t.warning.Render(t.cut(r.caution(), width))}
		}
		return nil
	}
	problems := m.problems()
	if len(problems) == 0 {
		return nil
	}
	details := m.keys.label(actMenu) + " details"
	if len(problems) > 1 {
		details = fmt.Sprintf("%s all %d", m.keys.label(actMenu), len(problems))
	}
	shorten := strings.NewReplacer(m.Dirs.Store+"/", "", m.Project.Root+"/", "").Replace
	lines := hanging(t.warning.Render(t.warn+" "), t.warning, shorten(problems[0].Error())+" ("+details+")", width)
	return lines[:min(len(lines), max(1, m.size.height/8))]
}

// problems are the files and settings that mull is working around.
func (m *model) problems() []error {
	problems := slices.Concat(m.Config.Problems, m.keyFaults, m.list.listing.Damaged, m.lessons.listing.Problems, m.history.problems)
	if m.list.scanErr != nil {
		return append([]error{m.list.scanErr}, problems...)
	}
	return problems
}

// hints lists keys, dropping whole entries from the middle until they fit. The ways
// to find everything else, and the way out, go last.
func (m *model) hints(commands []command, width int) string {
	t := m.theme
	commands = slices.DeleteFunc(slices.Clone(commands), func(c command) bool { return c.brief == "" || m.keys.label(c.action) == "" })
	for {
		entries := make([]string, len(commands))
		for i, c := range commands {
			entries[i] = t.keyName.Render(m.keys.label(c.action)) + " " + t.dim.Render(c.brief)
		}
		line := strings.Join(entries, t.rule.Render(t.dot))
		if ansi.StringWidth(line) <= width || len(commands) <= 1 {
			return line
		}
		drop := len(commands) - 1
		if at := slices.IndexFunc(commands, func(c command) bool { return c.action == actBack }); at > 0 {
			drop = at
		}
		for i, c := range commands {
			if i > 0 && c.action != actMenu && c.action != actHelp && c.action != actBack {
				drop = i
			}
		}
		commands = slices.Delete(commands, drop, drop+1)
	}
}
