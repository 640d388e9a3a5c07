package tui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mull/internal/host"
	"mull/internal/project/config"
	"mull/internal/text"
)

const (
	// roomyHeight is the height from which blank lines separate the parts.
	roomyHeight = 16
	// roomyWidth is the width from which the header spells things out.
	roomyWidth = 60
)

// titled is a screen that names itself in the header.
type titled interface{ heading() string }

// heading returns the name of the screen that is shown, or "".
func (m *model) heading() string {
	if s, ok := m.top().(titled); ok {
		return s.heading()
	}
	return ""
}

func (m *model) header() []string {
	if pane, ok := m.top().(*agentPane); ok {
		return []string{pane.statusBar()}
	}
	width := m.size.width - 2
	lines := m.titleLines(width)
	if m.hasDraft() && m.onTab() {
		lines = append(lines, m.draftLine(width))
	}
	if m.size.height >= roomyHeight {
		lines = append(lines, "")
	}
	return indent(lines, 1)
}

// titleLines has the tabs or the heading at the left, and the warnings and settings at the right.
// The settings are left out if they do not fit, but the warnings then get lines of their own.
func (m *model) titleLines(width int) []string {
	const gap = "   "
	t := m.theme
	left := m.brand()
	if m.onTab() {
		bar, _ := m.tabBar(width - ansi.StringWidth(left))
		left += bar
	} else if heading := m.heading(); heading != "" {
		left += tabGap + t.bold.Render(heading)
	}

	room := width - ansi.StringWidth(left) - 2
	settings := t.dim.Render(m.settingsSummary(room))
	if strings.HasPrefix(m.heading(), tuneHeading) {
		settings = "" // They are the thought agent's, and tune has a model of its own.
	}
	warnings := m.warnings()
	if warnings != "" && ansi.StringWidth(warnings+gap+settings) <= room {
		return []string{t.spread(left, warnings+gap+settings, width)}
	}

	lines := []string{t.cut(left, width)}
	if ansi.StringWidth(settings) <= room {
		lines[0] = t.spread(left, settings, width)
	}
	if warnings != "" {
		lines = append(lines, strings.Split(ansi.Wrap(warnings, max(1, width), ""), "\n")...)
	}
	return lines
}

// brand is mull's name and the project's, which gets at most a third of the line.
func (m *model) brand() string {
	t := m.theme
	name := t.cut(text.Line(m.app.Project.Name()), (m.size.width-2)/3)
	return t.title.Render("mull") + t.dim.Render(t.dot) + name
}

// settingsSummary leaves out the turns, and then the mode, to fit.
func (m *model) settingsSummary(room int) string {
	settings := m.app.Config
	mode := settings.Get(config.Mode)
	if !m.app.Host.HasSafePane() {
		mode = config.Auto
	}
	modelName := text.Line(m.agentModel())
	if modelName == host.DefaultModel {
		modelName = "default model"
	}
	turns := text.Count(int(settings.Number(config.ContextTurns)), "turn")
	if m.conversation.IsHidden {
		turns = "no turns"
	}
	parts := []string{modelName, mode, turns}
	for len(parts) > 1 && ansi.StringWidth(strings.Join(parts, m.theme.dot)) > room {
		parts = parts[:len(parts)-1]
	}
	return strings.Join(parts, m.theme.dot)
}

func (m *model) warnings() string {
	t := m.theme
	var warnings []string
	if m.conversation.MidTurn() {
		paused := "Claude Code is paused mid-turn"
		if m.size.width < roomyWidth {
			paused = "Claude paused"
		}
		warnings = append(warnings, t.warning.Render(paused))
	}
	if m.conversation.WasLeftRunning() {
		warnings = append(warnings, t.warning.Render(m.conversation.Host+" is not paused"))
	}
	if m.app.Config.Bool(config.SkipPermissions) {
		warnings = append(warnings, t.bad.Render("permissions skipped"))
	}
	return strings.Join(warnings, t.dim.Render(t.dot))
}

// draftLine shows the start of the draft, and what can be done with it.
func (m *model) draftLine(width int) string {
	keys := ""
	if width >= roomyWidth {
		keys = "  " + m.hints([]command{
			{action: actEditDraft, brief: "edit"},
			{action: actEnhance, brief: "enhance"},
			{action: actPark, brief: "park"},
		}, width)
	}
	// A draft may be huge, and this is drawn for every frame.
	const enoughBytes = 2000
	start := strings.TrimSpace(m.draft)
	start = strings.ToValidUTF8(start[:min(len(start), enoughBytes)], "")
	return m.theme.spread(m.theme.dim.Render("draft  ")+text.Line(start), keys, width)
}
