package tui

import (
	"cmp"
	"errors"
	"fmt"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"

	"mull/expand"
	"mull/internal/app"
	"mull/internal/project/config"
	"mull/internal/text/hint"
	"mull/seeds"
)

// theDraft stands where a seed would while the draft is being enhanced.
var theDraft = &seeds.Entry{Title: "Enhancing your draft"}

// expandSeed starts the agent in the mode that the settings give.
func (m *model) expandSeed(entry *seeds.Entry) tea.Cmd {
	interactive := m.app.Config.Get(config.Mode) == config.Interactive
	return m.startAgent(entry, nil, interactive)
}

// paneSize is the screen less the status bar.
func (m *model) paneSize() size { return size{m.size.width, m.size.height - 1} }

// request returns what every run is told, whatever its seed.
func (m *model) request() expand.Request {
	area := m.paneSize()
	return expand.Request{
		Conversation: m.conversation,
		Draft:        m.draft,
		Width:        area.width,
		Height:       area.height,
		Background:   m.terminalBackground,
	}
}

// startAgent starts a run on a seed or theDraft, and shows it. revise, if not nil, is a plan to start from.
func (m *model) startAgent(entry *seeds.Entry, revise *expand.Plan, interactive bool) tea.Cmd {
	a := m.app
	request := m.request()
	request.Revise = revise
	interactive = interactive && a.Host.HasSafePane()
	request.Interactive = interactive
	request.Enhance = entry == theDraft
	withOffer := m.insertOffer(entry)

	var run app.Run
	return m.changeJobs(func() (err error) {
		if !request.Enhance {
			request.Seed, err = entry.Load()
			if err != nil {
				return err
			}
		}
		run, err = a.StartDetachableRun(m.ctx, request)
		if err != nil {
			return withOffer(err)
		}
		m.worker.agents = append(m.worker.agents, run)
		return nil
	}, func() tea.Cmd {
		m.agent = &agentRun{
			m:       m,
			run:     run,
			entry:   entry,
			plan:    revise,
			started: m.now(),
			spinner: spinner.New(spinner.WithSpinner(m.theme.spinner)),
		}
		return m.agent.show(interactive)
	})
}

// insertOffer returns a function that adds, to a failure of the agent, what still works.
// The function does not read the model, so work in the background may call it.
func (m *model) insertOffer(entry *seeds.Entry) func(error) error {
	if m.isOneRun() {
		return func(err error) error { return err }
	}
	if entry == theDraft {
		return func(err error) error { return hint.Add(err, "%s", cmp.Or(hint.Of(err), "your draft is unchanged")) }
	}
	key := m.keys.keyOrMenu(actInsert)
	offer := fmt.Sprintf("%s %ss %s as it is, with no model", key, m.deliveryVerb(), insertable(entry))
	return func(err error) error {
		if next := hint.Of(err); next != "" {
			return hint.Add(err, "%s; or %s", offer, next)
		}
		return hint.Add(err, "%s", offer)
	}
}

// releaseAgent forgets the running agent, if there is one. The returned function stops it, and may take a moment.
func (m *model) releaseAgent() (stop func() expand.Outcome) {
	if m.agent == nil {
		return func() expand.Outcome { return expand.Outcome{} }
	}
	stop = m.agent.run.Stop
	m.agent = nil
	return stop
}

// stopAgentThen stops the agent, if there is one, while input waits.
func (m *model) stopAgentThen(then func(expand.Outcome) tea.Cmd) tea.Cmd {
	stop := m.releaseAgent()
	return doWithResult(m, func() (expand.Outcome, error) { return stop(), nil }, then)
}

var errStopped = errors.New("you stopped the agent before it had a plan")

// stopAgent ends the agent at the user's wish.
func (m *model) stopAgent() tea.Cmd {
	entry := m.agent.entry
	return m.stopAgentThen(func(outcome expand.Outcome) tea.Cmd {
		if outcome.Plan == nil {
			return m.failWithoutPlan(entry, errStopped)
		}
		return tea.Batch(m.home(), m.say("Stopped the agent; what it had written is "+m.keptWhere(entry)))
	})
}

// failWithoutPlan goes back to the tab, and says why the run gave nothing and what still works.
func (m *model) failWithoutPlan(entry *seeds.Entry, cause error) tea.Cmd {
	m.popAll()
	withOffer := m.insertOffer(entry)
	return m.fail(withOffer(cause))
}

// keptWhere says where the user will find a plan that they have not taken.
func (m *model) keptWhere(entry *seeds.Entry) string {
	if entry == theDraft {
		return "among the drafts in " + m.keys.label(actMenu)
	}
	return "kept on its seed"
}
