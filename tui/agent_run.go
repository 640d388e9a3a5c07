package tui

import (
	"fmt"
	"time"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"

	"mull/expand"
	"mull/internal/app"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/seeds"
)

// agentRun is what the browser knows of a running agent.
type agentRun struct {
	m       *model
	run     app.Run
	entry   *seeds.Entry
	started time.Time
	spinner spinner.Model
	// pane is nil in auto mode.
	pane *agentPane

	steps   []expand.Event
	costUSD float64
	tokens  int64
	// idle is set while it is the user's turn, and fixing while the agent mends a plan that the checks sent back.
	idle   bool
	fixing bool

	plan *expand.Plan
	// unseen is set until the plan has been shown.
	unseen bool

	detaching           bool
	endedWhileDetaching bool
}

// show puts a run that has just started on the screen, and follows it.
func (r *agentRun) show(interactive bool) tea.Cmd {
	local, isLocal := r.run.(*expand.Run)
	if !interactive || !isLocal {
		r.m.show(&agentSteps{agentRun: r})
		return tea.Batch(r.listen(), r.spinner.Tick)
	}
	r.pane = &agentPane{agentRun: r, local: local}
	r.resize(r.m.paneSize())
	r.m.show(r.pane)
	return tea.Batch(r.listen(), r.spinner.Tick, r.pane.follow())
}

// listen waits for the run's next step.
func (r *agentRun) listen() tea.Cmd {
	return func() tea.Msg {
		step, open := <-r.run.Events()
		return event(func() tea.Cmd {
			switch {
			case r.m.agent != r: // The user has stopped or left it.
				return nil
			case open:
				return tea.Batch(r.apply(step), r.listen())
			case r.detaching:
				r.endedWhileDetaching = true
				return nil
			}
			return r.ended()
		})
	}
}

func (r *agentRun) apply(step expand.Event) tea.Cmd {
	switch step.Kind {
	case expand.Spent:
		r.costUSD = step.CostUSD
		r.tokens = step.Tokens
	case expand.Answered:
		r.pane.unsent = 0 // A choice is made without Enter.
		return r.resume()
	case expand.Working:
		return r.resume()
	case expand.Idle:
		r.pause()
	case expand.PlanReady:
		r.plan = step.Plan
		r.unseen = true
		if r.mayShowPlan() {
			r.review()
		}
	case expand.SentBack:
		r.fixing = true
		r.steps = append(r.steps, step)
	default:
		r.steps = append(r.steps, step)
	}
	return nil
}

func (r *agentRun) resume() tea.Cmd {
	r.idle = false
	return r.spinner.Tick
}

func (r *agentRun) pause() {
	r.idle = true
	r.fixing = false
}

// mayShowPlan reports whether a new plan may take the screen. It must not while the user is typing
// or reading another, since their next Enter would take a plan that they have not read.
func (r *agentRun) mayShowPlan() bool {
	switch shown := r.m.top().(type) {
	case *review:
		return shown.plan == nil
	case *agentPane:
		return shown == r.pane && shown.unsent == 0
	}
	return false
}

// review shows the latest plan. It returns a command so that it can be an action.
func (r *agentRun) review() tea.Cmd {
	r.unseen = false
	r.m.show(&review{m: r.m, entry: r.entry, plan: r.plan, spent: r.spent()})
	return nil
}

// ended follows the end of the run's events, so stopping it takes no time.
func (r *agentRun) ended() tea.Cmd {
	stop := r.m.releaseAgent()
	outcome := stop()
	r.plan = outcome.Plan
	r.costUSD = outcome.CostUSD
	r.tokens = outcome.Tokens
	if r.plan == nil {
		return r.m.failWithoutPlan(r.entry, outcome.Err)
	}
	r.review()
	if outcome.Err != nil {
		return r.m.fail(hint.Add(outcome.Err, "the agent has stopped; this is the last plan that it wrote"))
	}
	return nil
}

func (r *agentRun) tick(msg spinner.TickMsg) tea.Cmd {
	if r.idle {
		return nil
	}
	var cmd tea.Cmd
	r.spinner, cmd = r.spinner.Update(msg)
	return cmd
}

func (r *agentRun) resize(area size) {
	if r.pane != nil && r.pane.size != area {
		r.pane.size = area
		r.pane.local.Pane().Resize(area.width, area.height)
	}
}

// spent is the time and, once known, the cost so far.
func (r *agentRun) spent() string {
	elapsed := r.m.now().Sub(r.started)
	spent := fmt.Sprintf("%d:%02d", int(elapsed.Minutes()), int(elapsed.Seconds())%60)
	if r.costUSD > 0 || r.tokens > 0 {
		spent += r.m.theme.dot + text.Spent(r.costUSD, r.tokens)
	}
	return spent
}
