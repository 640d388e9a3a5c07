package tui

import (
	tea "charm.land/bubbletea/v2"

	"mull/internal/app"
	"mull/internal/lessons"
	"mull/internal/text"
)

// settle ends a seed whose plan found nothing to do, and offers to close the lesson that it disproves.
func (r *review) settle() tea.Cmd {
	m := r.m
	a := m.app
	stop := m.releaseAgent()
	var disproved lessons.Lesson
	var disproves bool
	work := func() (app.Undo, error) {
		stop() // This comes first, or a late revision would be marked as waiting.
		disproved, disproves = a.DisprovedBy(r.plan)
		return a.SettleSeed(r.plan)
	}
	return doWithResult(m, work, func(revert app.Undo) tea.Cmd {
		takeBack := undo{revert: revert, done: "The plan is waiting again", seedID: r.entry.ID}
		said := m.did(m.withTitle("Nothing to do; archived", r.entry.Title), takeBack)
		if !disproves || m.isOneRun() {
			return tea.Batch(m.home(), said)
		}
		m.popAll()
		return tea.Batch(said, m.offerToClose(disproved))
	})
}

func (m *model) offerToClose(l lessons.Lesson) tea.Cmd {
	closeIt := func() tea.Cmd { return m.lessons.change(l, "Closed", app.CloseLesson(lessons.Abandoned)) }
	return m.confirm("The plan disproves a lesson. Close it?", "Close the lesson", text.Line(l.Title), closeIt)
}
