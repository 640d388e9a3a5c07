package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"mull/internal/project/config"
	"mull/seeds"
)

func (s *seedsTab) commands() []command {
	var commands []command
	var open func() tea.Cmd
	if entry := s.selected(); entry != nil {
		commands = slices.Concat(s.m.planCommands(entry), s.m.seedCommands(entry))
		open = on(entry, s.m.openSeed)
	}
	commands = append(commands, s.m.offerCommands()...)
	commands = append(commands,
		command{actFilter, "filter", "", on(config.Filter, s.m.cycle)},
		command{actNew, "new", "Write a new seed", s.write},
	)
	return append(commands, s.frameCommands(open, s.clearSearch)...)
}

// write opens the form. A search that found nothing is offered as the title.
func (s *seedsTab) write() tea.Cmd {
	title := ""
	if len(s.hits) == 0 {
		title = s.search.Value()
	}
	return s.m.push(newSeedForm(s.m, title))
}

func (m *model) openSeed(entry *seeds.Entry) tea.Cmd {
	render := func(width int) []string { return m.seedSheet(width).render(entry) }
	return m.push(&page{m: m, title: "Seed", render: render})
}

// planCommands are the ways from a seed to a plan, and to the prompt.
func (m *model) planCommands(entry *seeds.Entry) []command {
	verb := m.deliveryVerb()
	running := m.background[entry.ID].Running
	var commands []command
	switch {
	case running:
		commands = []command{
			{actAccept, "running", "", on(entry, m.askAboutJob)},
			{actCancelJob, "", "Cancel the background run", on(entry, m.cancelJob)},
		}
	case entry.Standing() != "":
		// A plan that has been paid for is never made again by Enter.
		commands = []command{
			{actAccept, "review", "Review the plan", on(entry, m.openPlan)},
			{actExpandAgain, "", "Expand the seed again", on(entry, m.expandSeed)},
		}
	case m.withoutAgent:
		commands = []command{{actAccept, verb + " (no " + string(m.app.Host.Name()) + ")", "", on(entry, m.insertSeed)}}
	default:
		commands = []command{{actAccept, "expand", "Expand the seed", on(entry, m.expandSeed)}}
	}
	if entry.Expanded && entry.Standing() == "" {
		commands = append(commands, command{actOpenPlan, "", "Review the last plan", on(entry, m.openPlan)})
	}
	insert := command{actInsert, verb, "Insert the seed or its plan as it is", on(entry, m.insertSeed)}
	commands = append(commands, insert)
	if !running && !m.withoutAgent {
		background := command{actBackground, "background", "Expand in the background", on(entry, m.expandInBackground)}
		commands = append(commands, background)
	}
	return commands
}

// seedCommands are the changes that can be made to a seed.
func (m *model) seedCommands(entry *seeds.Entry) []command {
	var commands []command
	if entry.Freshness(m.now()) == seeds.Asleep {
		commands = append(commands, command{actWake, "wake", "Wake the seed", on(entry, m.wakeSeed)})
	}
	archive := command{actArchive, "archive", "Archive the seed", on(entry, m.archiveSeed)}
	if entry.Archived {
		archive = command{actArchive, "unarchive", "Unarchive the seed", on(entry, m.unarchiveSeed)}
	}
	makeLesson := func() tea.Cmd { return m.lessons.addFromSeed(entry, "") }
	return append(commands,
		archive,
		command{actDelete, "delete", "Delete the seed", on(entry, m.deleteSeed)},
		command{actLearn, "lesson", "Make a lesson of the seed", makeLesson},
		command{actEdit, "", "Edit the seed", on(entry, m.editSeed)},
	)
}
