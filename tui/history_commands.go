package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"mull/expand"
	"mull/internal/app"
	"mull/internal/app/suggest"
	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/project/config"
	"mull/internal/recall"
	"mull/seeds"
)

func (h *historyTab) commands() (commands []command) {
	var open func() tea.Cmd
	if session, ok := h.selected(); ok {
		open = func() tea.Cmd { return h.m.openSession(session.ID) }
		commands = append([]command{{actAccept, "open", "Read the session's story", open}}, h.m.sessionCommands(session)...)
	}
	commands = append(commands, command{actFilter, "filter", "Show all sessions, those with friction, or the unfinished", h.cycleFilter})
	commands = append(commands, h.frameCommands(open, h.clearSearch)...)
	if at := slices.IndexFunc(commands, func(c command) bool { return c.action == actBack }); h.only != nil && !h.typing() {
		commands[at].run = func() tea.Cmd { return h.m.showTab(h.m.stats) }
	}
	return commands
}

func (m *model) sessionCommands(session history.Session) []command {
	on := func(run func(history.Session) tea.Cmd) func() tea.Cmd {
		return func() tea.Cmd { return run(session) }
	}
	commands := []command{{actNew, "seed", "Make a seed of the session", on(m.seedFromSession)}}
	if session.Resume != "" {
		commands = append(commands, command{actCopy, "copy resume", "Copy the command that resumes it", on(m.copyResume)})
	}
	for _, outcome := range []history.Outcome{history.Passed, history.Failed} {
		commands = append(commands, command{title: "Record that its last task " + outcome.Word(), run: func() tea.Cmd { return m.declareOutcome(session, outcome) }})
	}
	return append(commands, command{actInsert, m.deliveryVerb(), "Insert a summary of the session", on(m.insertSession)},
		command{actDelete, "forget", "Forget the session for good", on(m.forgetSession)})
}

func readStory(ctx context.Context, store *history.Store, id string) (story history.Story, err error) {
	err = store.Read(ctx, func(ix *history.Index) error {
		session, err := ix.Session(id)
		story = ix.Story(session)
		return err
	})
	return story, err
}

func (m *model) openSession(id string) tea.Cmd {
	ctx, store := m.ctx, m.History
	var story history.Story
	return m.do(func() (err error) { story, err = readStory(ctx, store, id); return err }, func() tea.Cmd {
		return m.push(&page{m: m, title: "Session", actions: m.sessionCommands(story.Session), render: func(width int) []string {
			return m.storySheet(width).render(story, "", nil)
		}})
	})
}

func (m *model) seedFromSession(session history.Session) tea.Cmd {
	ctx, past, store, scope, ttl := m.ctx, m.History, m.Store, m.Scope, m.Config.Number(config.TTLHours)
	var seed seeds.Seed
	return m.do(func() error {
		story, err := readStory(ctx, past, session.ID)
		if err == nil {
			seed, err = store.Write(scope, suggest.FromSession(story), ttl)
		}
		return err
	}, func() tea.Cmd {
		m.home()
		return tea.Batch(m.list.reveal(seed.ID), m.did("Made a seed of the session", undo{done: "Took the seed back", revert: seedChange(store.Delete).of(seed.ID)}))
	})
}

func (m *model) insertSession(session history.Session) tea.Cmd {
	ctx, past, box := m.ctx, m.History, m.box()
	return m.deliver(func() (string, *expand.Plan, error) {
		story, err := readStory(ctx, past, session.ID)
		return box.Note(host.SessionLead+story.Title, suggest.FromSession(story).Rationale), nil, err
	})
}

func (m *model) declareOutcome(session history.Session, outcome history.Outcome) tea.Cmd {
	set := m.stores().In(session.Project)
	return m.do(func() error {
		_, err := set.Recall().Declare(context.Background(), recall.Which{Session: session.ID}, history.Declaration{Outcome: outcome})
		return err
	}, func() tea.Cmd {
		m.home()
		return m.history.reload(func() tea.Cmd { return m.say("Recorded that it " + outcome.Word()) })
	})
}

func (m *model) copyResume(session history.Session) tea.Cmd {
	return tea.Batch(tea.SetClipboard(session.Resume), m.say("Sent to the terminal's clipboard: "+session.Resume))
}

func (m *model) forgetSession(session history.Session) tea.Cmd {
	set := m.stores()
	const about = "It goes from the index with the seeds and lessons that mull made of it, and is never read again. Its transcript stays. This cannot be undone."
	return m.confirm(m.about("Forget", session.Title)+"?", "Yes, forget it", about, func() tea.Cmd {
		return m.do(func() error {
			_, err := set.Forget(context.Background(), app.ForgetTarget{Session: session.ID})
			return err
		}, func() tea.Cmd {
			m.home()
			return m.history.reload(func() tea.Cmd { return m.say(m.about("Forgot", session.Title)) })
		})
	})
}
