package tui

import (
	tea "charm.land/bubbletea/v2"

	"mull/internal/config"
	"mull/seeds"
)

func (l *seedList) commands() []command {
	m := l.m
	var commands []command
	add := func(a action, brief, title string, run func() tea.Cmd) {
		commands = append(commands, command{a, brief, title, run})
	}
	if entry := l.selected(); entry != nil {
		commands = l.seedCommands(entry)
	}
	add(actFilter, "filter", "", m.cycle(config.Filter))
	add(actNew, "new", "Write a new seed", func() tea.Cmd { return m.push(newSeedForm(m, l.titleFromSearch())) })
	if len(m.undos) > 0 {
		add(actUndo, "", "Undo", m.undoLast)
	}
	if m.PromptFile != "" {
		// With a draft, its own line shows these keys.
		brief := "editor"
		if m.hasDraft() {
			brief = ""
			add(actEnhance, "", "Enhance the draft", func() tea.Cmd { return m.expandSeed(theDraft) })
			add(actPark, "", "Park the draft as a seed", m.parkDraft)
		}
		add(actEditDraft, brief, "Edit the draft in your editor", m.editDraft)
	}
	add(actPreview, "", "", l.togglePreview)
	for a, distance := range map[action]int{actScrollUp: -3, actScrollDown: 3} {
		add(a, "", "", func() tea.Cmd { l.preview.scroll(distance); return nil })
	}
	commands = append(commands, m.menuCommand())
	add(actHelp, "keys", "Show all keys", func() tea.Cmd { return m.push(newHelpPage(m)) })
	if l.typing() {
		commands[len(commands)-1].brief = ""
		add(actBack, "clear", "", func() tea.Cmd { l.clearSearch(); return nil })
	} else {
		add(actBack, "back", "", m.quit)
	}
	return commands
}

// togglePreview gives the preview the whole screen where it cannot fit beside the list.
func (l *seedList) togglePreview() tea.Cmd {
	m, entry, body := l.m, l.selected(), l.regions.body
	if entry == nil || body.width >= sideBySideWidth || body.height >= stackedHeight {
		return m.cycle(config.Preview)()
	}
	return m.push(&page{m: m, title: "Seed", render: func(width int) []string { return m.seedSheet(width).render(entry) }})
}

// titleFromSearch offers a search that found nothing as the title of a new seed.
func (l *seedList) titleFromSearch() string {
	if len(l.hits) > 0 {
		return ""
	}
	return l.search.Value()
}

func (l *seedList) seedCommands(entry *seeds.Entry) []command {
	m := l.m
	on := func(run func(*seeds.Entry) tea.Cmd) func() tea.Cmd {
		return func() tea.Cmd { return run(entry) }
	}
	verb := m.deliveryVerb()
	var commands []command
	running := m.background[entry.ID].Running
	switch {
	case running:
		commands = []command{{actAccept, "running", "", on(m.askAboutJob)}, {actCancelJob, "", "Cancel the background run", on(m.cancelJob)}}
	case entry.PlanWaiting:
		commands = []command{
			{actAccept, "review", "Review the waiting plan", on(m.openPlan)},
			{actExpandAgain, "", "Expand the seed again", on(m.expandSeed)},
		}
	case m.WithoutAgent:
		commands = []command{{actAccept, verb + " (no claude)", "", on(m.insertSeed)}}
	default:
		commands = []command{{actAccept, "expand", "Expand the seed", on(m.expandSeed)}}
	}
	if entry.Expanded && !entry.PlanWaiting {
		commands = append(commands, command{actOpenPlan, "", "Review the last plan", on(m.openPlan)})
	}
	commands = append(commands, command{actInsert, verb, "Insert the seed or its plan as it is", on(m.insertSeed)})
	if !running && !m.WithoutAgent {
		commands = append(commands, command{actBackground, "background", "Expand in the background", on(m.expandInBackground)})
	}
	if entry.Freshness(m.now()) == seeds.Asleep {
		commands = append(commands, command{actWake, "wake", "Wake the seed", on(m.wakeSeed)})
	}
	archive := command{actArchive, "archive", "Archive the seed", on(m.toggleArchived)}
	if entry.Archived {
		archive.brief, archive.title = "unarchive", "Unarchive the seed"
	}
	return append(commands, archive,
		command{actDelete, "delete", "Delete the seed", on(m.deleteSeed)},
		command{actEdit, "", "Edit the seed", on(m.editSeed)})
}
