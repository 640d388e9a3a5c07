package tui

import (
	tea "charm.land/bubbletea/v2"

	"mull/expand"
	"mull/internal/app"
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/seeds"
)

// deliveryVerb says what happens to a chosen text.
func (m *model) deliveryVerb() string {
	if m.hasPrompt() {
		return "insert"
	}
	return "print"
}

// insertable names what the Insert key would give.
func insertable(entry *seeds.Entry) string {
	if entry.Expanded && entry.OffersPlan() {
		return "the seed or its last plan"
	}
	return "the seed"
}

// insertCommand is the Insert key on a screen of the agent, where the footer must say what it would give.
func (m *model) insertCommand(entry *seeds.Entry) command {
	what := insertable(entry)
	return command{actInsert, m.deliveryVerb() + " " + what, "Insert " + what, on(entry, m.insertSeed)}
}

func (m *model) takePlan(plan *expand.Plan) tea.Cmd {
	return m.deliver(func(_ *app.App, box expand.Box) (app.Insertion, error) {
		return app.PlanInsertion(plan, box), nil
	})
}

func (m *model) insertSeed(entry *seeds.Entry) tea.Cmd {
	return m.deliver(func(a *app.App, box expand.Box) (app.Insertion, error) {
		return a.SeedInsertion(entry, box)
	})
}

func (m *model) insertLesson(lesson lessons.Lesson) tea.Cmd {
	return m.deliver(func(a *app.App, box expand.Box) (app.Insertion, error) {
		return a.LessonInsertion(lesson, box)
	})
}

func (m *model) insertSession(session history.Session) tea.Cmd {
	return m.deliver(func(a *app.App, box expand.Box) (app.Insertion, error) {
		return a.SessionInsertion(m.ctx, session.ID, box)
	})
}

// deliver puts a text in the prompt and leaves. On a failure the agent and the screen stay.
func (m *model) deliver(compose func(*app.App, expand.Box) (app.Insertion, error)) tea.Cmd {
	a := m.app
	box := expand.Box{Draft: m.draft, Root: a.Project.Root, Dir: m.conversation.Dir, Unbounded: !m.hasPrompt()}
	var stopAgent func() expand.Outcome
	if m.agent != nil {
		stopAgent = m.agent.run.Stop
	}
	work := func() (string, error) {
		insertion, err := compose(a, box)
		if err != nil {
			return "", err
		}
		err = a.Deliver(m.prompt, insertion, stopAgent)
		return insertion.Text, err
	}
	return doWithResult(m, work, func(chosen string) tea.Cmd {
		m.chosen = chosen
		m.exitErr = nil
		return m.quit()
	})
}
