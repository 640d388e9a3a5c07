package tui

import (
	"fmt"
	"slices"
	"strings"

	"mull/internal/text"
)

func (m *model) footer() []string {
	if _, inPane := m.top().(*agentPane); inPane {
		return nil
	}
	width := m.size.width - 2
	lines := m.noticeLines(width)
	if len(lines) == 0 && m.size.height >= roomyHeight {
		lines = []string{""}
	}
	lines = append(lines, m.hints(m.hintsForScreen(), width))
	return indent(lines, 1)
}

// noticeLines returns the most urgent thing that there is to say above the keys.
func (m *model) noticeLines(width int) []string {
	t := m.theme
	switch {
	case m.notice.isError:
		return m.errorLines(width)
	case m.notice.text != "":
		return []string{t.accent.Render(t.cut(text.Line(m.notice.text), width))}
	case m.onTab() && len(m.problems()) > 0:
		return m.firstProblemLines(width)
	case m.onTab():
		return m.offerLines(width)
	}
	if r, ok := m.top().(*review); ok && r.caution() != "" {
		return []string{t.warning.Render(t.cut(r.caution(), width))}
	}
	return nil
}

// errorLines takes up to half the screen. The next step is short and matters most, so it is the cause that gets cut.
func (m *model) errorLines(width int) []string {
	t := m.theme
	var next []string
	if m.notice.next != "" {
		next = indent(wrap(t.plain, m.notice.next, width-2), 2)
	}
	cause := firstLines(t.failureLines(m.notice.text, width), max(2, m.size.height/2-len(next)))
	return firstLines(slices.Concat(cause, next), max(1, m.size.height-4))
}

func (m *model) firstProblemLines(width int) []string {
	problems := m.problems()
	details := m.keys.label(actMenu) + " details"
	if len(problems) > 1 {
		details = fmt.Sprintf("%s all %d", m.keys.label(actMenu), len(problems))
	}
	shortPaths := strings.NewReplacer(m.app.Dirs.Store+"/", "", m.app.Project.Root+"/", "")
	message := shortPaths.Replace(problems[0].Error()) + " (" + details + ")"
	return firstLines(m.theme.warningLines(message, width), max(1, m.size.height/8))
}
