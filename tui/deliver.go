package tui

import (
	"fmt"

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

// insertable names what the Insert key would give.
func insertable(entry *seeds.Entry) string {
	if entry.Expanded && entry.OffersPlan() {
		return "the seed or its last plan"
	}
	return "the seed"
}

func (m *model) box() expand.Box {
	return expand.Box{Draft: m.draft, Root: m.Project.Root, Dir: m.Conversation.Dir, Unbounded: m.PromptFile == ""}
}

func (m *model) takePlan(plan *expand.Plan) tea.Cmd {
	box := m.box()
	return m.deliver(func() (string, *expand.Plan, error) { return plan.Insertion(box), plan, nil })
}

func (m *model) insertSeed(entry *seeds.Entry) tea.Cmd {
	store, box := m.Store, m.box()
	return m.deliver(func() (string, *expand.Plan, error) {
		seed, err := entry.Load()
		if err != nil {
			return "", nil, err
		}
		return expand.AsItIs(store, seed, box)
	})
}

// rescue keeps a text that has no other home, and only then goes on.
func (m *model) rescue(text string, then func() tea.Cmd) tea.Cmd {
	drafts := m.prompt.Drafts
	var path string
	return m.do(func() (err error) { path, err = drafts.Rescue(text); return err }, func() tea.Cmd {
		if m.direct() || !drafts.Holds(path) {
			return tea.Batch(then(), m.fail(fmt.Errorf("not saved; the text is in %s", path)))
		}
		return tea.Batch(then(), m.say("Not saved; the text is among the drafts in "+m.keys.label(actMenu)))
	})
}

// deliver puts a text in the prompt and leaves. On failure the agent and the screen stay.
func (m *model) deliver(compose func() (string, *expand.Plan, error)) tea.Cmd {
	store, dirs, prompt, session := m.Store, m.Dirs, m.prompt, m.session
	var chosen string
	return m.do(func() error {
		insertion, plan, err := compose()
		isRewrite := plan != nil && plan.Original != ""
		switch {
		case err != nil || prompt.Path == "":
		case isRewrite:
			err = prompt.Replace(insertion)
		default:
			err = prompt.Append(insertion)
		}
		if err != nil {
			return err
		}
		chosen = insertion
		if session != nil {
			// A revision that arrives this late has not been seen, so it keeps waiting.
			if last := session.run.Stop().Plan; last != nil && plan != nil && last.Text != plan.Text {
				return nil
			}
		}
		if plan != nil && !isRewrite {
			// The text is delivered; a store that refuses only leaves the plan marked as waiting.
			_, _ = store.MarkPlan(plan.SeedID, seeds.PlanInserted)
			_ = expand.ClearJob(dirs, plan.SeedID)
		}
		return nil
	}, func() tea.Cmd {
		m.chosen, m.exitErr = chosen, nil
		return m.quit()
	})
}
