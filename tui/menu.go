package tui

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"mull/editor"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/seeds"
)

// newMainMenu offers the settings, and by name all that the screen below it can do.
func newMainMenu(m *model) *picker {
	below := m.top()
	return newPicker(m, "Menu", "", func() []choice {
		var actions []choice
		for _, c := range below.commands() {
			if c.title != "" {
				actions = append(actions, choice{title: c.title, note: m.keys.label(c.action), run: c.run})
			}
		}
		if _, isTab := below.(tab); !isTab {
			return actions
		} else if below != screen(m.list) {
			return slices.Concat(m.problemChoices(), actions, m.browserSettings())
		}
		return slices.Concat(m.problemChoices(), m.agentSettings(), actions, m.sweepChoices(), m.recoveryChoices(), m.browserSettings())
	})
}

func (m *model) problemChoices() []choice {
	count := len(m.problems())
	if count == 0 {
		return nil
	}
	return []choice{{title: "Show " + text.Count(count, "problem"), run: func() tea.Cmd { return m.push(newProblemsPage(m)) }}}
}

func (m *model) setting(title, name string) choice {
	setting, _ := config.Lookup(name)
	value := text.Line(m.Config.Get(name))
	value = cmp.Or(map[string]string{"true": "on", "false": "off"}[value], value)
	return choice{title: title, value: value, about: setting.About, stays: true, run: m.cycle(name)}
}

func (m *model) agentSettings() []choice {
	return []choice{
		m.setting("Mode", config.Mode), m.setting("Model", config.Model), m.setting("Filter", config.Filter),
		m.setting("Context turns", config.ContextTurns), m.permissionsChoice(),
	}
}

func (m *model) permissionsChoice() choice {
	c := choice{title: "Permissions", value: "skipped", about: "The agent may run any command and edit any file, unasked.", stays: true}
	if m.Config.Bool(config.SkipPermissions) {
		c.run = m.cycle(config.SkipPermissions)
		return c
	}
	c.value, c.about = "checked", "The agent may read the project and write its plan, nothing else."
	if m.Config.SkipUnconfirmed {
		c.about = "cc-reflection's config says to skip them. That counts once you confirm it here."
	}
	answer := func(value string) func() tea.Cmd {
		return func() tea.Cmd { return tea.Batch(m.pop(), m.set(config.SkipPermissions, value)) }
	}
	c.run = func() tea.Cmd {
		return m.push(newPicker(m, "Skip permissions?", "", func() []choice {
			return []choice{
				{title: "No, keep the checks", about: c.about, stays: true, run: answer("false")},
				{title: "Yes, skip them", about: "The agent could then run any command and edit any file, unasked.", stays: true, run: answer("true")},
			}
		}))
	}
	return c
}

func (m *model) browserSettings() []choice {
	choose := choice{
		title: "Editor", value: cmp.Or(text.Line(m.Config.Get(config.Editor)), "automatic"), stays: true,
		about: "The editor behind " + m.keys.way(actEditDraft), run: func() tea.Cmd { return m.push(newEditorPicker(m)) },
	}
	return []choice{
		choose, m.setting("Open the editor first", config.EditDraftFirst),
		m.setting("Nudge", config.Nudge), m.setting("Suggested seeds", config.Suggestions), m.setting("Briefing", config.Briefing),
		m.setting("Preview", config.Preview), m.setting("Icons", config.Icons), m.setting("Theme", config.Theme),
	}
}

func newEditorPicker(m *model) *picker {
	var choices []choice
	automatic := editor.Choice{Title: "Automatic: VISUAL, EDITOR, or one on PATH"}
	for _, found := range append(editor.Installed(), automatic) {
		c := choice{title: found.Title, stays: true, run: func() tea.Cmd { return tea.Batch(m.pop(), m.set(config.Editor, found.Setting)) }}
		if found.Setting == m.Config.Get(config.Editor) {
			c.value = m.theme.done
		}
		c.about = "For any other: mull config set editor COMMAND"
		choices = append(choices, c)
	}
	return newPicker(m, "Editor", "", func() []choice { return choices })
}

func (m *model) sweepChoices() []choice {
	var choices []choice
	for _, bulk := range []struct {
		title, verb string
		sweep       seeds.Sweep
	}{
		{"Archive all active seeds", "Archived", seeds.ArchiveActive()},
		{"Archive outdated seeds", "Archived", seeds.ArchiveAsleep()},
		{"Delete archived seeds", "Deleted", seeds.DeleteArchived()},
		{"Clean up: delete all outdated seeds", "Deleted", seeds.DeleteOutdated()},
	} {
		if count := len(bulk.sweep.Targets(m.list.listing, m.Scope, m.now())); count > 0 {
			choices = append(choices, choice{
				title: bulk.title, note: text.Count(count, "seed"), about: m.keys.way(actUndo) + " undoes it.",
				run: func() tea.Cmd { return m.sweep(bulk.verb, bulk.sweep) },
			})
		}
	}
	return choices
}

func (m *model) recoveryChoices() []choice {
	return []choice{
		{title: "Get back an earlier draft", about: "Drafts that mull changed or parked, and text that it could not save.", run: m.pickDraft},
		{title: "Restore a deleted seed", about: "Deleted seeds wait 30 days in the trash.", run: m.pickFromTrash},
	}
}

func (m *model) pickDraft() tea.Cmd {
	drafts := m.prompt.Drafts
	var kept []editor.Draft
	return m.do(func() error { kept = drafts.List(); return nil }, func() tea.Cmd {
		choices := make([]choice, len(kept))
		for i, draft := range kept {
			start := text.Clip(draft.Text, 4000)
			choices[i] = choice{
				title: text.Clip(text.Line(start), 200), note: text.Age(m.now().Sub(draft.Kept)), about: start,
				run: func() tea.Cmd { return m.restoreDraft(draft.Text) },
			}
		}
		return m.push(newPicker(m, "Drafts", "None yet. A draft is kept here whenever mull changes or parks it.", func() []choice { return choices }))
	})
}

func (m *model) pickFromTrash() tea.Cmd {
	store := m.Store
	var trash seeds.Listing
	return m.do(func() (err error) { trash, err = store.Trash(); return err }, func() tea.Cmd {
		var choices []choice
		for _, entry := range trash.Select(m.Scope, seeds.FilterAll, m.now()) {
			choices = append(choices, choice{
				title: text.Line(entry.Title), note: text.Age(entry.Age(m.now())),
				run: func() tea.Cmd { return m.restoreSeed(entry) },
			})
		}
		return m.push(newPicker(m, "Trash", "No seed of this project is in the trash.", func() []choice { return choices }))
	})
}

// confirm asks before what cannot be undone. Enter alone says no.
func (m *model) confirm(question, yes, about string, run func() tea.Cmd) tea.Cmd {
	return m.push(newPicker(m, question, "", func() []choice {
		return []choice{{title: "No", about: about, run: func() tea.Cmd { return nil }}, {title: yes, about: about, run: run}}
	}))
}

func (m *model) menuCommand() command {
	return command{action: actMenu, brief: "more", run: func() tea.Cmd { return m.push(newMainMenu(m)) }}
}
