package tui

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"

	"mull/expand"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/seeds"
)

// running is an agent at work, in this process or another.
type running interface {
	Events() <-chan expand.Event
	Stop() expand.Outcome
}

// theDraft stands where a seed would while the draft is being enhanced.
var theDraft = &seeds.Entry{Title: "Enhancing your draft"}

// session is the browser's view of a running agent. Some methods accept a nil session.
type session struct {
	m       *model
	run     running
	entry   *seeds.Entry
	started time.Time
	spinner spinner.Model
	pane    *agentPane // nil in auto mode

	steps   []expand.Event
	costUSD float64
	idle    bool
	fixing  bool
	plan    *expand.Plan
	// unseen is set while the plan has not been shown.
	unseen bool
	// over is set if the events ended while the run was detaching.
	detaching, over bool
}

func (m *model) expandSeed(entry *seeds.Entry) tea.Cmd {
	return m.startAgent(entry, nil, m.Config.Get(config.Mode) == config.Interactive)
}

// paneSize is the screen less the status bar.
func (m *model) paneSize() size { return size{m.size.width, m.size.height - 1} }

func (m *model) request() expand.Request {
	area := m.paneSize()
	return expand.Request{
		Store: m.Store, Project: m.Project, Dirs: m.Dirs, Config: m.Config, Conversation: m.Conversation, Draft: m.draft,
		Width: area.width, Height: area.height, Background: m.backdrop,
	}
}

func (m *model) startAgent(entry *seeds.Entry, revise *expand.Plan, interactive bool) tea.Cmd {
	ctx, worker, request, offer := m.ctx, &m.worker, m.request(), m.insertOffer(entry)
	request.Revise, request.Interactive, request.Enhance = revise, interactive, entry == theDraft
	var run running
	var local *expand.Run
	return m.changeJobs(func() (err error) {
		if !request.Enhance {
			if request.Seed, err = entry.Load(); err != nil {
				return err
			}
		}
		if interactive || request.Enhance {
			local, err = expand.Start(ctx, request)
			run = local
		} else {
			run, err = expand.StartRemote(ctx, request)
		}
		if err != nil {
			return offer(err)
		}
		worker.runs = append(worker.runs, run)
		return nil
	}, func() tea.Cmd {
		s := &session{m: m, run: run, entry: entry, plan: revise, started: m.now(), spinner: spinner.New(spinner.WithSpinner(m.theme.spinner))}
		m.session = s
		if !interactive {
			m.show(&agentSteps{session: s})
			return tea.Batch(s.listen(), s.spinner.Tick)
		}
		s.pane = &agentPane{session: s, local: local}
		s.resize(m.paneSize())
		m.show(s.pane)
		return tea.Batch(s.listen(), s.spinner.Tick, s.pane.follow())
	})
}

// insertOffer returns a function that adds, to a failure of the agent, what still works.
func (m *model) insertOffer(entry *seeds.Entry) func(error) error {
	if m.direct() {
		return func(err error) error { return err }
	}
	if entry == theDraft {
		return func(err error) error { return hint.Add(err, "%s", cmp.Or(hint.Of(err), "your draft is unchanged")) }
	}
	offer := fmt.Sprintf("%s %ss %s as it is, with no model", m.keys.way(actInsert), m.deliveryVerb(), insertable(entry))
	return func(err error) error {
		if next := hint.Of(err); next != "" {
			return hint.Add(err, "%s; or %s", offer, next)
		}
		return hint.Add(err, "%s", offer)
	}
}

// endSession forgets the running agent. The returned function stops it, and may take a moment.
func (m *model) endSession() func() expand.Outcome {
	s := m.session
	if m.session = nil; s == nil {
		return func() expand.Outcome { return expand.Outcome{} }
	}
	return s.run.Stop
}

// stopAgent ends the agent at the user's wish.
func (m *model) stopAgent() tea.Cmd {
	entry := m.session.entry
	stop := m.endSession()
	var outcome expand.Outcome
	return m.do(func() error { outcome = stop(); return nil }, func() tea.Cmd {
		if outcome.Plan != nil {
			return tea.Batch(m.home(), m.say("Stopped the agent; what it had written is "+m.keptWhere(entry)))
		}
		m.stack = m.stack[:1]
		return m.fail(m.insertOffer(entry)(errStopped))
	})
}

var errStopped = errors.New("you stopped the agent before it had a plan")

func (s *session) listen() tea.Cmd {
	return func() tea.Msg {
		step, open := <-s.run.Events()
		return event(func() tea.Cmd {
			switch {
			case s.m.session != s:
				return nil
			case !open && s.detaching:
				s.over = true
				return nil
			case !open:
				return s.ended(s.m.endSession()())
			}
			return tea.Batch(s.apply(step), s.listen())
		})
	}
}

func (s *session) apply(step expand.Event) tea.Cmd {
	switch step.Kind {
	case expand.Spent:
		s.costUSD = step.CostUSD
	case expand.Answered:
		s.pane.unsent = 0 // a choice is made without Enter
		fallthrough
	case expand.Working:
		s.idle = false
		return s.spinner.Tick
	case expand.Idle:
		s.idle, s.fixing = true, false
	case expand.PlanReady:
		s.plan, s.unseen = step.Plan, true
		// Never under the user's fingers: their next Enter would take a plan that they have not read.
		shown, inReview := s.m.top().(*review)
		if inReview && shown.plan == nil || s.pane != nil && s.m.top() == screen(s.pane) && s.pane.unsent == 0 {
			s.review()
		}
	default:
		s.fixing = s.fixing || step.Kind == expand.SentBack
		s.steps = append(s.steps, step)
	}
	return nil
}

func (s *session) review() {
	s.unseen = false
	s.m.show(&review{m: s.m, entry: s.entry, plan: s.plan, spent: s.spent()})
}

func (s *session) ended(outcome expand.Outcome) tea.Cmd {
	m := s.m
	s.plan, s.costUSD = outcome.Plan, outcome.CostUSD
	switch {
	case s.plan != nil && outcome.Err != nil:
		s.review()
		return m.fail(hint.Add(outcome.Err, "the agent has stopped; this is the last plan that it wrote"))
	case s.plan != nil:
		s.review()
		return nil
	}
	m.stack = m.stack[:1]
	return m.fail(m.insertOffer(s.entry)(outcome.Err))
}

func (s *session) tick(msg spinner.TickMsg) tea.Cmd {
	if s == nil || s.idle {
		return nil
	}
	var cmd tea.Cmd
	s.spinner, cmd = s.spinner.Update(msg)
	return cmd
}

func (s *session) resize(area size) {
	if s != nil && s.pane != nil && s.pane.size != area {
		s.pane.size = area
		s.pane.local.Pane().Resize(area.width, area.height)
	}
}

// spent is the time and, once known, the cost so far.
func (s *session) spent() string {
	elapsed := s.m.now().Sub(s.started)
	parts := []string{fmt.Sprintf("%d:%02d", int(elapsed.Minutes()), int(elapsed.Seconds())%60)}
	if s.costUSD > 0 {
		parts = append(parts, text.Dollars(s.costUSD))
	}
	return strings.Join(parts, s.m.theme.dot)
}

func (m *model) keptWhere(entry *seeds.Entry) string {
	if entry == theDraft {
		return "among the drafts in " + m.keys.label(actMenu)
	}
	return "kept on its seed"
}
