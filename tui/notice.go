package tui

import (
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"mull/internal/text"
	"mull/internal/text/hint"
)

const noticeTime = 4 * time.Second

// notice is the line above the footer. A confirmation fades; an error stays until the next key.
type notice struct {
	text    string
	isError bool
	// next is the step that the user can take after an error.
	next string
	// posted tells a confirmation from an earlier one with the same words.
	posted time.Time
}

// say shows a confirmation for a few seconds.
func (m *model) say(message string) tea.Cmd {
	posted := notice{text: message, posted: m.now()}
	m.notice = posted
	return after(noticeTime, func() tea.Cmd {
		if m.notice == posted {
			m.notice = notice{}
		}
		return nil
	})
}

// fail shows an error. If there is no screen left to show it on, mull leaves with it.
func (m *model) fail(err error) tea.Cmd {
	m.notice = notice{text: err.Error(), next: hint.Of(err), isError: true}
	if m.isOneRun() && (len(m.stack) == 1 || m.leaving) {
		m.exitErr = err
		return m.quit()
	}
	return nil
}

// withTitle quotes a title after a verb, short enough to leave room for the rest of a notice.
func (m *model) withTitle(verb, title string) string {
	const (
		shortest = 8
		longest  = 50
		theRest  = 22
	)
	room := max(shortest, min(longest, m.size.width-len(verb)-theRest))
	return fmt.Sprintf(`%s "%s"`, verb, m.theme.cut(text.Line(title), room))
}
