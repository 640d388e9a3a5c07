package tui

import (
	"cmp"

	tea "charm.land/bubbletea/v2"

	"mull/editor"
	"mull/internal/app"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// set changes a setting on screen at once, and saves it.
func (m *model) set(name, value string) tea.Cmd {
	changed := *m.app
	changed.Config = m.app.Config.With(name, value)
	m.app = &changed

	switch name {
	case config.Icons, config.Theme:
		m.restyle()
	case config.Filter:
		m.seeds.refilter()
	}
	return m.do(func() error {
		err := changed.Config.Save(name, value)
		return hint.Add(err, "the change holds until you leave, but was not saved")
	}, doNothing)
}

// agentModel returns the model that a run would ask.
func (m *model) agentModel() string { return app.ModelFor(config.Model, m.app.Config, m.pin) }

// cycle gives a setting its next value.
func (m *model) cycle(name string) tea.Cmd { return m.set(name, m.app.Config.Next(name)) }

// setAndGoBack returns what a picker runs when it is there to choose one setting's value.
func (m *model) setAndGoBack(name, value string) func() tea.Cmd {
	return func() tea.Cmd {
		m.pop()
		return m.set(name, value)
	}
}

// setting returns the menu's row for a setting whose values come in turn.
func (m *model) setting(title, name string) choice {
	setting, _ := config.Lookup(name)
	value := text.Line(m.app.Config.Get(name))
	switch value {
	case "true":
		value = "on"
	case "false":
		value = "off"
	}
	return choice{title: title, value: value, about: setting.About, stays: true, run: on(name, m.cycle)}
}

func (m *model) agentSettings() []choice {
	return []choice{
		m.modeChoice(),
		m.modelChoice(),
		m.setting("Filter", config.Filter),
		m.setting("Context turns", config.ContextTurns),
		m.permissionsChoice(),
	}
}

// modeChoice cannot be changed from an agent that has only one mode, since the setting is the other agents' too.
func (m *model) modeChoice() choice {
	row := m.setting("Mode", config.Mode)
	if !m.app.Host.HasSafePane() {
		row.value = config.Auto
		row.about = "This agent can be kept read-only only when it runs on its own."
		row.run = doNothing
	}
	return row
}

// modelChoice goes through the short names only in an agent that knows them.
func (m *model) modelChoice() choice {
	row := m.setting("Model", config.Model)
	row.value = text.Line(m.agentModel())
	if m.pin.Setting != "" {
		row.about = "To choose another: mull config set " + m.pin.Setting + " NAME"
		row.run = doNothing
	}
	return row
}

func (m *model) browserSettings() []choice {
	return []choice{
		m.editorChoice(),
		m.setting("Open the editor first", config.EditDraftFirst),
		m.setting("Nudge", config.Nudge),
		m.setting("Suggested seeds", config.Suggestions),
		m.setting("Briefing", config.Briefing),
		m.setting("Preview", config.Preview),
		m.setting("Icons", config.Icons),
		m.setting("Theme", config.Theme),
	}
}

// permissionsChoice turns the checks on at once, and asks before it turns them off.
func (m *model) permissionsChoice() choice {
	if m.app.Config.Bool(config.SkipPermissions) {
		return choice{
			title: "Permissions",
			value: "skipped",
			about: "The agent may run any command and edit any file, unasked.",
			stays: true,
			run:   on(config.SkipPermissions, m.cycle),
		}
	}
	about := "The agent may read the project and write its plan, nothing else."
	if m.app.Config.SkipUnconfirmed {
		about = "cc-reflection's config says to skip them. That counts once you confirm it here."
	}
	return choice{title: "Permissions", value: "checked", about: about, stays: true, run: on(about, m.askToSkip)}
}

func (m *model) askToSkip(aboutChecks string) tea.Cmd {
	return m.pick("Skip permissions?", "", []choice{
		{
			title: "No, keep the checks",
			about: aboutChecks,
			stays: true,
			run:   m.setAndGoBack(config.SkipPermissions, "false"),
		},
		{
			title: "Yes, skip them",
			about: "The agent could then run any command and edit any file, unasked.",
			stays: true,
			run:   m.setAndGoBack(config.SkipPermissions, "true"),
		},
	})
}

func (m *model) editorChoice() choice {
	return choice{
		title: "Editor",
		value: cmp.Or(text.Line(m.app.Config.Get(config.Editor)), "automatic"),
		about: "The editor behind " + m.keys.keyOrMenu(actEditDraft),
		stays: true,
		run:   m.pickEditor,
	}
}

func (m *model) pickEditor() tea.Cmd {
	automatic := editor.Choice{Title: "Automatic: VISUAL, EDITOR, or one on PATH"}
	var choices []choice
	for _, found := range append(editor.Installed(), automatic) {
		c := choice{
			title: found.Title,
			about: "For any other: mull config set editor COMMAND",
			stays: true,
			run:   m.setAndGoBack(config.Editor, found.Setting),
		}
		if found.Setting == m.app.Config.Get(config.Editor) {
			c.value = m.theme.done
		}
		choices = append(choices, c)
	}
	return m.pick("Editor", "", choices)
}
