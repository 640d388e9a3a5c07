package tui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"mull/internal/app"
	"mull/internal/history"
	"mull/internal/recall"
	"mull/seeds"
)

const sessionHeading = "Session"

func (h *historyTab) commands() []command {
	m := h.m
	var commands []command
	var open func() tea.Cmd
	if session, ok := h.selected(); ok {
		open = on(session, m.openSession)
		commands = append(commands, command{actAccept, "open", "Read the session's story", open})
		commands = append(commands, m.sessionCommands(session)...)
	}
	const filterTitle = "Show all sessions, those with friction, or the unfinished"
	commands = append(commands, command{actFilter, "filter", filterTitle, h.cycleFilter})
	commands = append(commands, h.frameCommands(open, h.clearSearch)...)
	// On a visit from the Stats tab, going back returns there.
	if h.only != nil && !h.typing() {
		commands[indexOfAction(commands, actBack)].run = func() tea.Cmd { return m.showTab(m.stats) }
	}
	return commands
}

func (m *model) sessionCommands(session history.Session) []command {
	commands := []command{{actNew, "seed", "Make a seed of the session", on(session, m.seedFromSession)}}
	if session.Resume != "" {
		copyResume := command{actCopy, "copy resume", "Copy the command that resumes it", on(session, m.copyResume)}
		commands = append(commands, copyResume)
	}
	for _, outcome := range []history.Outcome{history.Passed, history.Failed} {
		commands = append(commands, command{
			title: "Record that its last task " + outcome.Word(),
			run:   func() tea.Cmd { return m.declareOutcome(session, outcome) },
		})
	}
	return append(commands,
		command{actInsert, m.deliveryVerb(), "Insert a summary of the session", on(session, m.insertSession)},
		command{actDelete, "forget", "Forget the session for good", on(session, m.askToForget)},
	)
}

func (m *model) openSession(session history.Session) tea.Cmd {
	a := m.app
	read := func() (history.Story, error) { return a.IndexedStory(m.ctx, session.ID) }
	return doWithResult(m, read, func(story history.Story) tea.Cmd {
		render := func(width int) []string { return m.storySheet(width).render(story, "", nil) }
		return m.push(&page{m: m, title: sessionHeading, actions: m.sessionCommands(story.Session), render: render})
	})
}

func (m *model) seedFromSession(session history.Session) tea.Cmd {
	a := m.app
	write := func() (seeds.Seed, error) { return a.SeedFromSession(m.ctx, m.scope, session.ID) }
	return doWithResult(m, write, func(seed seeds.Seed) tea.Cmd {
		m.popAll()
		reveal := m.seeds.reveal(seed.ID)
		revert := func() error {
			_, _, err := a.ChangeSeed(seed.ID, app.DeleteSeed)
			return err
		}
		takeBack := undo{revert: revert, done: "Took the seed back"}
		return tea.Batch(reveal, m.did("Made a seed of the session", takeBack))
	})
}

func (m *model) declareOutcome(session history.Session, outcome history.Outcome) tea.Cmd {
	a := m.app.In(session.Project)
	return m.do(func() error {
		lastTask := recall.Which{Session: session.ID}
		_, err := a.DeclareOutcome(context.Background(), lastTask, history.Declaration{Outcome: outcome})
		return err
	}, func() tea.Cmd {
		m.popAll()
		return m.history.reload(on("Recorded that it "+outcome.Word(), m.say))
	})
}

func (m *model) copyResume(session history.Session) tea.Cmd {
	return tea.Batch(tea.SetClipboard(session.Resume), m.say("Sent to the terminal's clipboard: "+session.Resume))
}

func (m *model) askToForget(session history.Session) tea.Cmd {
	const about = "It goes from the index with the seeds and lessons that mull made of it, and is never read again. " +
		"Its transcript stays. This cannot be undone."
	return m.confirm(m.withTitle("Forget", session.Title)+"?", "Yes, forget it", about, on(session, m.forget))
}

func (m *model) forget(session history.Session) tea.Cmd {
	a := m.app
	return m.do(func() error {
		_, err := a.Forget(context.Background(), app.ForgetTarget{Session: session.ID})
		return err
	}, func() tea.Cmd {
		m.popAll()
		return m.history.reload(on(m.withTitle("Forgot", session.Title), m.say))
	})
}
