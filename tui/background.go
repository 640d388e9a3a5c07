package tui

import (
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"

	"mull/expand"
	"mull/seeds"
)

// jobsPoll is a poll and not a watch, because a worker that is killed changes no file.
const jobsPoll = 500 * time.Millisecond

func (m *model) followJobs() tea.Cmd {
	stateDir := m.Dirs.State
	return tea.Tick(jobsPoll, func(time.Time) tea.Msg {
		asked := time.Now()
		jobs := expand.Jobs(stateDir)
		return event(func() tea.Cmd {
			if asked.After(m.backgroundAt) {
				m.background = jobs
			}
			return m.followJobs()
		})
	})
}

// changeJobs is do for work that starts or ends a background run.
func (m *model) changeJobs(work func() error, then func() tea.Cmd) tea.Cmd {
	stateDir := m.Dirs.State
	var jobs map[string]expand.Job
	return m.do(func() error {
		err := work()
		jobs = expand.Jobs(stateDir)
		return err
	}, func() tea.Cmd {
		m.background, m.backgroundAt = jobs, time.Now()
		return then()
	})
}

func (m *model) sentToBackground() tea.Cmd {
	return tea.Batch(m.home(), m.say("Expanding in the background; you can leave, and the plan will wait here"))
}

func (m *model) expandInBackground(entry *seeds.Entry) tea.Cmd {
	request, offer := m.request(), m.insertOffer(entry)
	return m.changeJobs(func() (err error) {
		if request.Seed, err = entry.Load(); err == nil {
			err = expand.StartInBackground(request)
		}
		return offer(err)
	}, m.sentToBackground)
}

// detach sends the running auto expansion to the background.
func (s *session) detach(remote *expand.Remote) tea.Cmd {
	m := s.m
	// Its events end when it goes, which must not look like a run that has failed.
	s.detaching = true
	var refusal error
	return m.changeJobs(func() error { refusal = remote.Detach(); return nil }, func() tea.Cmd {
		if s.detaching = false; refusal == nil {
			m.session = nil
			return m.sentToBackground()
		} else if s.over {
			return s.ended(m.endSession()())
		}
		return m.fail(refusal)
	})
}

func (m *model) cancelJob(entry *seeds.Entry) tea.Cmd {
	stateDir := m.Dirs.State
	message := "Cancelled the background run"
	return m.changeJobs(func() error {
		err := expand.CancelJob(stateDir, entry.ID)
		if errors.Is(err, expand.ErrNoJob) {
			message, err = "It had just ended", nil
		}
		return err
	}, func() tea.Cmd { return m.say(message) })
}

// askAboutJob is Enter on a seed that is still being expanded.
func (m *model) askAboutJob(entry *seeds.Entry) tea.Cmd {
	return m.push(newPicker(m, "Still running", "", func() []choice {
		return []choice{
			{title: "Let it run", about: "Its plan will wait on the seed.", run: func() tea.Cmd { return nil }},
			{title: "Cancel it", about: "A plan that it has written by now is kept.", run: func() tea.Cmd { return m.cancelJob(entry) }},
		}
	}))
}
