package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"mull/internal/text"
	"mull/seeds"
)

func (m *model) menuCommand() command {
	return command{action: actMenu, brief: "more", run: func() tea.Cmd { return m.push(newMainMenu(m)) }}
}

// newMainMenu offers the settings, and by name all that the screen below it can do.
func newMainMenu(m *model) *picker {
	below := m.top()
	help := choice{title: "Show the keys and marks", note: m.keys.label(actHelp), run: m.showHelp}
	return newPicker(m, "Menu", "", func() []choice {
		actions := append(m.actionChoices(below), help)
		switch below.(type) {
		case *seedsTab:
			return slices.Concat(
				m.problemChoices(),
				m.agentSettings(),
				actions,
				m.sweepChoices(),
				m.recoveryChoices(),
				m.browserSettings(),
			)
		case tab:
			return slices.Concat(m.problemChoices(), actions, m.browserSettings())
		}
		return actions
	})
}

func (m *model) actionChoices(s screen) []choice {
	var choices []choice
	for _, c := range s.commands() {
		if c.title != "" {
			choices = append(choices, choice{title: c.title, note: m.keys.label(c.action), run: c.run})
		}
	}
	return choices
}

func (m *model) problemChoices() []choice {
	count := len(m.problems())
	if count == 0 {
		return nil
	}
	show := func() tea.Cmd { return m.push(newProblemsPage(m)) }
	return []choice{{title: "Show " + text.Count(count, "problem"), run: show}}
}

var sweeps = []struct {
	title, verb string
	sweep       seeds.Sweep
}{
	{"Archive all active seeds", "Archived", seeds.ArchiveActive()},
	{"Archive outdated seeds", "Archived", seeds.ArchiveAsleep()},
	{"Delete archived seeds", "Deleted", seeds.DeleteArchived()},
	{"Clean up: delete all outdated seeds", "Deleted", seeds.DeleteOutdated()},
}

// sweepChoices offers the sweeps that would change something.
func (m *model) sweepChoices() []choice {
	var choices []choice
	for _, each := range sweeps {
		count := len(each.sweep.Targets(m.seeds.listing, m.scope, m.now()))
		if count == 0 {
			continue
		}
		choices = append(choices, choice{
			title: each.title,
			note:  text.Count(count, "seed"),
			about: m.keys.keyOrMenu(actUndo) + " undoes it.",
			run:   func() tea.Cmd { return m.sweep(each.verb, each.sweep) },
		})
	}
	return choices
}

func (m *model) recoveryChoices() []choice {
	return []choice{
		{
			title: "Get back an earlier draft",
			about: "Drafts that mull changed or parked, and text that it could not save.",
			run:   m.pickDraft,
		},
		{
			title: "Restore a deleted seed",
			about: "Deleted seeds wait 30 days in the trash.",
			run:   m.pickFromTrash,
		},
	}
}
