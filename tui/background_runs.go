package tui

import (
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"

	"mull/expand"
	"mull/internal/text/hint"
	"mull/seeds"
)

// jobsPoll is a poll and not a watch, because a worker that is killed changes no file.
const jobsPoll = 500 * time.Millisecond

// followJobs keeps the background runs up to date for as long as the browser is open.
func (m *model) followJobs() tea.Cmd { return after(jobsPoll, m.readJobs) }

func (m *model) readJobs() tea.Cmd {
	stateDir := m.app.Dirs.State
	changesBefore := m.backgroundChanges
	return func() tea.Msg {
		jobs := expand.Jobs(stateDir)
		return event(func() tea.Cmd {
			// A change that ended meanwhile has brought a newer list.
			if m.backgroundChanges == changesBefore {
				m.background = jobs
			}
			return m.followJobs()
		})
	}
}

// changeJobs is do for work that starts or ends a background run.
func (m *model) changeJobs(work func() error, then func() tea.Cmd) tea.Cmd {
	stateDir := m.app.Dirs.State
	changeAndRead := func() (map[string]expand.Job, error) {
		err := work()
		return expand.Jobs(stateDir), err
	}
	return doWithResult(m, changeAndRead, func(jobs map[string]expand.Job) tea.Cmd {
		m.background = jobs
		m.backgroundChanges++
		return then()
	})
}

func (m *model) sentToBackground() tea.Cmd {
	cmd := tea.Batch(m.home(), m.say("Expanding in the background; you can leave, and the plan will wait here"))
	// The folder of a conversation that pressed Ctrl+G is trusted.
	if unused := m.app.UnusedSettings(); unused != nil && m.conversation.Dir == "" {
		m.notice = notice{text: "Expanding in the background, but " + unused.Error(), next: hint.Of(unused), isError: true}
	}
	return cmd
}

func (m *model) expandInBackground(entry *seeds.Entry) tea.Cmd {
	a := m.app
	request := m.request()
	withOffer := m.insertOffer(entry)
	return m.changeJobs(func() error {
		seed, err := entry.Load()
		if err != nil {
			return withOffer(err)
		}
		request.Seed = seed
		return withOffer(a.StartBackgroundRun(request))
	}, m.sentToBackground)
}

// detach sends the running auto expansion to the background.
func (r *agentRun) detach(remote *expand.Remote) tea.Cmd {
	m := r.m
	// Its events end when it goes, which must not look like a run that has failed.
	r.detaching = true
	var refusal error
	return m.changeJobs(func() error {
		refusal = remote.Detach()
		return nil
	}, func() tea.Cmd {
		r.detaching = false
		switch {
		case refusal == nil:
			m.agent = nil
			return m.sentToBackground()
		case r.endedWhileDetaching:
			return r.ended()
		}
		return m.fail(refusal)
	})
}

func (m *model) cancelJob(entry *seeds.Entry) tea.Cmd {
	a := m.app
	message := "Cancelled the background run"
	return m.changeJobs(func() error {
		err := a.CancelBackgroundRun(entry.ID)
		if errors.Is(err, expand.ErrNoJob) {
			message = "It had just ended"
			return nil
		}
		return err
	}, func() tea.Cmd { return m.say(message) })
}

// askAboutJob is Enter on a seed that is still being expanded.
func (m *model) askAboutJob(entry *seeds.Entry) tea.Cmd {
	return m.pick("Still running", "", []choice{
		{title: "Let it run", about: "Its plan will wait on the seed.", run: doNothing},
		{title: "Cancel it", about: "A plan that it has written by now is kept.", run: on(entry, m.cancelJob)},
	})
}
