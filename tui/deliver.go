package tui

import (
	tea "charm.land/bubbletea/v2"

	"mull/expand"
	"mull/seeds"
)

// deliveryVerb says what happens to a chosen text.
func (m *model) deliveryVerb() string {
	if m.PromptFile == "" {
		return "print"
	}
	return "insert"
}

func (m *model) takePlan(plan *expand.Plan) tea.Cmd {
	draft, root := m.draft, m.Project.Root
	return m.deliver(func() (string, *expand.Plan, error) { return plan.Insertion(draft, root), plan, nil })
}

// insertSeed takes a seed's saved plan if it has one, and otherwise the seed itself.
func (m *model) insertSeed(entry *seeds.Entry) tea.Cmd {
	store, draft, root := m.Store, m.draft, m.Project.Root
	return m.deliver(func() (string, *expand.Plan, error) {
		seed, err := entry.Load()
		if err != nil {
			return "", nil, err
		}
		return expand.AsItIs(store, seed, draft, root)
	})
}

// deliver puts a text in the prompt and leaves. On failure the agent and the screen stay.
func (m *model) deliver(compose func() (string, *expand.Plan, error)) tea.Cmd {
	store, root, prompt, session := m.Store, m.Project.Root, m.prompt, m.session
	var chosen string
	return m.do(func() error {
		insertion, plan, err := compose()
		if err == nil && prompt.Path != "" {
			err = prompt.Append(insertion)
		}
		if err != nil {
			return err
		}
		if chosen = insertion; plan != nil && prompt.Path == "" {
			chosen = plan.Whole(root) // printed, with no box to fit
		}
		if session != nil {
			// A revision that arrives this late has not been seen, so it keeps waiting.
			if last := session.run.Stop().Plan; last != nil && plan != nil && last.Text != plan.Text {
				return nil
			}
		}
		if plan != nil {
			// The text is delivered; a store that refuses only leaves the plan marked as waiting.
			_, _ = store.SetPlanWaiting(plan.SeedID, false)
		}
		return nil
	}, func() tea.Cmd {
		m.chosen, m.exitErr = chosen, nil
		return m.quit()
	})
}
