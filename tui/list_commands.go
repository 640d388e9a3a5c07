package tui

import (
	tea "charm.land/bubbletea/v2"

	"mull/internal/project/config"
	"mull/seeds"
)

func (l *seedList) commands() []command {
	m := l.m
	var commands []command
	var open func() tea.Cmd
	if entry := l.selected(); entry != nil {
		commands = l.seedCommands(entry)
		open = func() tea.Cmd {
			return m.push(&page{m: m, title: "Seed", render: func(width int) []string { return m.seedSheet(width).render(entry) }})
		}
	}
	commands = append(commands, command{actFilter, "filter", "", m.cycle(config.Filter)},
		command{actNew, "new", "Write a new seed", func() tea.Cmd { return m.push(newSeedForm(m, l.titleFromSearch())) }})
	return append(commands, l.frameCommands(open, func() tea.Cmd { l.clearSearch(); return nil })...)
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
		command{actLearn, "lesson", "Make a lesson of the seed", func() tea.Cmd { return m.lessons.fromSeed(entry, "") }},
		command{actEdit, "", "Edit the seed", on(m.editSeed)})
}
