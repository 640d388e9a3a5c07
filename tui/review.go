package tui

import (
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"mull/editor"
	"mull/expand"
	"mull/internal/text"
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
	spent string
}

func (m *model) openPlan(entry *seeds.Entry) tea.Cmd {
	store, root := m.Store, m.Project.Root
	var plan *expand.Plan
	return m.do(func() error {
		seed, err := entry.Load()
		if err == nil {
			plan, err = expand.SavedPlan(store, seed, root)
		}
		if errors.Is(err, seeds.ErrNoPlan) && entry.PlanWaiting {
			// Its file was removed by hand; without this, Enter would fail for ever.
			_, _ = store.MarkPlan(entry.ID, seeds.PlanDismissed)
		}
		return err
	}, func() tea.Cmd {
		m.show(&review{m: m, entry: entry, plan: plan})
		if job := m.background[entry.ID]; job.Partial {
			return m.fail(hint.Add(errors.New("the background run was cut short: "+job.Failure), "this is the last plan that it wrote, and may be unfinished"))
		}
		return nil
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
	menu := m.menuCommand()
	take := func() tea.Cmd { return m.takePlan(r.plan) }
	if r.plan == nil {
		commands := []command{{actSwitch, "back to the agent", "Go back to the agent", r.steer}}
		if r.entry != theDraft {
			commands = append(commands, command{actInsert, m.deliveryVerb() + " " + insertable(r.entry), "Insert " + insertable(r.entry), func() tea.Cmd { return m.insertSeed(r.entry) }})
		}
		return append(commands, command{actBack, "stop it", "Stop the agent", m.stopAgent}, menu)
	}
	commands := []command{{actAccept, m.deliveryVerb(), "Take the plan", take}, {actSwitch, "steer", "Steer the agent", r.steer}}
	if s := m.session; s != nil && s.unseen {
		commands[1] = command{actSwitch, "newer plan", "Show the newer plan", func() tea.Cmd { s.review(); return nil }}
	}
	// An edit now would overwrite the revision that is on its way.
	if r.caution() == "" {
		commands = append(commands, command{actEdit, "edit", "Edit the plan", r.edit})
	}
	if r.entry == theDraft {
		if m.PromptFile != "" {
			commands[0].brief = "replace the draft"
		}
		return append(commands, command{actBack, "keep mine", "Keep my own draft", r.keep}, menu)
	}
	return append(commands,
		command{actDelete, "dismiss", "Dismiss the plan", r.dismiss},
		command{actLearn, "lesson", "Make a lesson of the plan's conclusion", func() tea.Cmd { return m.lessons.fromSeed(r.entry, r.plan.Conclusion) }},
		command{actBack, "keep for later", "Keep the plan for later", r.keep},
		command{action: actInsert, run: take}, menu)
}

// caution says why the plan on screen may not be the last word.
func (r *review) caution() string {
	switch s := r.m.session; {
	case s == nil || r.plan == nil:
		return ""
	case s.unseen:
		return "A newer plan is ready: " + r.m.keys.way(actSwitch) + " shows it"
	case !s.idle:
		return "The agent is still working; this plan may change"
	}
	return ""
}

func (r *review) steer() tea.Cmd {
	if s := r.m.session; s != nil {
		r.m.show(s.pane)
		return nil
	}
	return r.m.startAgent(r.entry, r.plan, true)
}

func (r *review) edit() tea.Cmd {
	m, plan := r.m, r.plan
	store, root, drafts := m.Store, m.Project.Root, m.prompt.Drafts
	return m.doInEditor(plan.Path, func(command editor.Command) error {
		_, err := command.Revise(drafts, "plan", plan.Text+"\n", func(edited []byte) (err error) {
			plan, err = plan.Edited(store, drafts, edited, root)
			return err
		})
		return err
	}, func() tea.Cmd {
		if s := m.session; s != nil && plan != r.plan {
			s.plan = plan
			s.pane.local.Adopt(plan)
		}
		m.show(&review{m: m, entry: r.entry, plan: plan, spent: r.spent})
		return nil
	})
}

func (r *review) keep() tea.Cmd {
	m, plan, stop := r.m, r.plan, r.m.endSession()
	return m.do(func() error { stop(); return nil }, func() tea.Cmd {
		if plan.SaveErr != nil {
			return m.rescue(plan.Text, m.home)
		}
		return tea.Batch(m.home(), m.say("The plan is "+m.keptWhere(r.entry)))
	})
}

func (r *review) dismiss() tea.Cmd {
	m, store, id, stop := r.m, r.m.Store, r.entry.ID, r.m.endSession()
	mark := func(status seeds.PlanStatus) error {
		_, err := store.MarkPlan(id, status)
		return err
	}
	return m.do(func() error { stop(); return mark(seeds.PlanDismissed) }, func() tea.Cmd {
		return tea.Batch(m.home(), m.did("Dismissed the plan", undo{id, "The plan is waiting again", func() error { return mark(seeds.PlanWaiting) }}))
	})
}

func (r *review) input(msg tea.Msg) tea.Cmd {
	r.scroller.input(r.m.keys, msg)
	return nil
}

func (r *review) arrange(body size) tea.Cmd {
	r.document.arrange(r.m.theme, body, r.render)
	return nil
}

func (r *review) render(width int) []string {
	t := r.m.theme
	title := wrap(t.bold, text.Line(r.entry.Title), width)
	if r.plan == nil {
		return slices.Concat(title, []string{""}, wrap(t.dim, "No plan yet. The agent is still running, and its plan will appear here.", width))
	}
	if r.entry == theDraft {
		return r.beforeAndAfter(width)
	}
	return slices.Concat(title, r.verdict(width), []string{""}, t.markdown(r.plan.Text, width))
}

// beforeAndAfter cuts a long draft short, since the user knows it and has yet to read the rewrite.
func (r *review) beforeAndAfter(width int) []string {
	const mostLines = 8
	t := r.m.theme
	before := wrap(t.dim, text.Clip(strings.TrimSpace(r.plan.Original), maxRendered), width)
	if len(before) > mostLines {
		before = append(before[:mostLines-1], t.dim.Render(t.more+" and "+text.Count(len(before)-mostLines+1, "line")))
	}
	return slices.Concat(r.verdict(width), wrap(t.plain, r.plan.Conclusion, width),
		[]string{"", t.title.Render("Before")}, before, []string{"", t.title.Render("After")}, t.markdown(r.plan.Rewrite(), width))
}

func (r *review) verdict(width int) []string {
	t, plan := r.m.theme, r.plan
	facts := []string{text.Count(plan.Verified, "reference") + " verified"}
	if r.spent != "" {
		facts = append(facts, r.spent)
	}
	mark, outcome := t.accent.Render(t.done+" "), "Checked: "
	if len(plan.Faults) > 0 {
		mark, outcome = "", text.Count(len(plan.Faults), "fault")+" left; "
	}
	lines := hanging(mark, t.dim, outcome+strings.Join(facts, t.dot), width)
	for _, fault := range plan.Faults {
		lines = append(lines, hanging(t.warning.Render(t.warn+" "), t.warning, fault.Text, width)...)
	}
	if plan.SaveErr != nil {
		lines = append(lines, hanging(t.bad.Render(t.warn+" "), t.bad, plan.SaveErr.Error()+". You can still take it.", width)...)
	}
	return lines
}
