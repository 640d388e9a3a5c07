package tui

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"mull/editor"
	"mull/expand"
	"mull/internal/app"
	"mull/internal/text/hint"
	"mull/seeds"
)

// review shows a plan and what its checks found. While the agent is still at
// work on its first one, plan is nil.
type review struct {
	document
	m     *model
	entry *seeds.Entry
	plan  *expand.Plan
	// spent is the time and cost of the run, if it was seen.
	spent string
}

// openPlan reviews the plan that is saved on a seed.
func (m *model) openPlan(entry *seeds.Entry) tea.Cmd {
	a := m.app
	open := func() (*expand.Plan, error) { return a.OpenPlan(entry) }
	return doWithResult(m, open, func(plan *expand.Plan) tea.Cmd {
		m.show(&review{m: m, entry: entry, plan: plan})
		job := m.background[entry.ID]
		if !job.Partial {
			return nil
		}
		err := errors.New("the background run was cut short: " + job.Failure)
		return m.fail(hint.Add(err, "this is the last plan that it wrote, and may be unfinished"))
	})
}

func (r *review) heading() string {
	if r.entry == theDraft {
		return "Enhanced draft"
	}
	return "Plan"
}

func (r *review) commands() []command {
	m := r.m
	if r.plan == nil {
		return r.commandsWithoutPlan()
	}
	take := command{actAccept, m.deliveryVerb(), "Take the plan", on(r.plan, m.takePlan)}
	if r.entry == theDraft && m.hasPrompt() {
		take.brief = "replace the draft"
	}
	steer := command{actSwitch, "steer", "Steer the agent", r.steer}
	if m.agent != nil && m.agent.unseen {
		steer = command{actSwitch, "newer plan", "Show the newer plan", m.agent.review}
	}
	commands := []command{take}
	if m.app.Host.HasSafePane() {
		commands = append(commands, steer)
	}
	if r.plan.Verdict() == "nothing" && r.plan.SaveErr == nil {
		commands[0] = command{actAccept, "archive the seed", "Archive the seed with its conclusion", r.settle}
	}
	// While there is a caution, an edit would overwrite the revision that is on its way.
	if r.caution() == "" {
		commands = append(commands, command{actEdit, "edit", "Edit the plan", r.edit})
	}
	if r.entry == theDraft {
		return append(commands, command{actBack, "keep mine", "Keep my own draft", r.keep}, m.menuCommand())
	}
	return append(commands,
		command{actDelete, "dismiss", "Dismiss the plan", r.dismiss},
		command{actLearn, "lesson", "Make a lesson of the plan's conclusion", r.makeLesson},
		command{actBack, "keep for later", "Keep the plan for later", r.keep},
		command{action: actInsert, run: take.run},
		m.menuCommand(),
	)
}

func (r *review) commandsWithoutPlan() []command {
	commands := []command{{actSwitch, "back to the agent", "Go back to the agent", r.steer}}
	if r.entry != theDraft {
		commands = append(commands, r.m.insertCommand(r.entry))
	}
	return append(commands, command{actBack, "stop it", "Stop the agent", r.m.stopAgent}, r.m.menuCommand())
}

// caution says why the plan on screen may not be the last word.
func (r *review) caution() string {
	agent := r.m.agent
	switch {
	case agent == nil || r.plan == nil:
		return ""
	case agent.unseen:
		return "A newer plan is ready: " + r.m.keys.keyOrMenu(actSwitch) + " shows it"
	case !agent.idle:
		return "The agent is still working; this plan may change"
	}
	return ""
}

// steer goes back to the agent, or starts one on this plan.
func (r *review) steer() tea.Cmd {
	if r.m.agent == nil {
		return r.m.startAgent(r.entry, r.plan, true)
	}
	r.m.show(r.m.agent.pane)
	return nil
}

func (r *review) makeLesson() tea.Cmd { return r.m.lessons.addFromSeed(r.entry, r.plan.Conclusion) }

func (r *review) edit() tea.Cmd {
	m := r.m
	a := m.app
	var revised *expand.Plan
	return m.doInEditor(r.plan.Path, func(command editor.Command) (err error) {
		revised, err = a.RevisePlan(command, r.plan)
		return err
	}, func() tea.Cmd {
		if m.agent != nil && revised != r.plan {
			m.agent.plan = revised
			m.agent.pane.local.Adopt(revised)
		}
		m.show(&review{m: m, entry: r.entry, plan: revised, spent: r.spent})
		return nil
	})
}

// keep leaves the plan for later. One that the store would not take goes among the drafts.
func (r *review) keep() tea.Cmd {
	m := r.m
	return m.stopAgentThen(func(expand.Outcome) tea.Cmd {
		if r.plan.SaveErr != nil {
			return m.rescue(r.plan.Text, m.home)
		}
		return tea.Batch(m.home(), m.say("The plan is "+m.keptWhere(r.entry)))
	})
}

func (r *review) dismiss() tea.Cmd {
	m := r.m
	a := m.app
	stop := m.releaseAgent()
	dismiss := func() (app.Undo, error) {
		stop() // This comes first, or a late revision would be marked as waiting.
		return a.DismissPlan(r.entry.ID)
	}
	return doWithResult(m, dismiss, func(revert app.Undo) tea.Cmd {
		takeBack := undo{revert: revert, done: "The plan is waiting again", seedID: r.entry.ID}
		return tea.Batch(m.home(), m.did("Dismissed the plan", takeBack))
	})
}

func (r *review) input(msg tea.Msg) tea.Cmd {
	r.scroller.input(r.m.keys, msg)
	return nil
}
