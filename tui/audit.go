package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"mull/internal/app"
	"mull/internal/host"
	"mull/internal/instructions/audit"
	"mull/internal/instructions/tune"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/match"
	"mull/seeds"
)

// auditScreen lists the files, the findings and the memory's entries, each with the one thing to do about it.
type auditScreen struct {
	splitView
	rows, shown []auditRow
	// waiting says what is being worked out, and is "" once it is there.
	waiting string
	// loads counts the audits that were started, so that a late one is dropped.
	loads int
	// stop ends the audit that is under way.
	stop context.CancelFunc
}

// auditRow has either a finding or a memory. The first row has neither, and stands for the files.
type auditRow struct {
	title, label string
	// paragraphs are its preview, and table is laid out as it is.
	paragraphs, table []string
	finding           *audit.Finding
	// mend is the finding's edit, if it can be made.
	mend   *tune.Proposal
	memory *audit.Memory
}

func (m *model) auditCommand() command {
	open := func() tea.Cmd {
		s := &auditScreen{splitView: newSplitView(m), stop: func() {}}
		m.push(s)
		return s.reload()
	}
	return command{actAudit, "audit", "Audit all that the agent is told", open}
}

func (s *auditScreen) heading() string { return "Audit" }

func (s *auditScreen) reload() tea.Cmd {
	return s.run("Reading the instructions", app.AuditRequest{LastReading: true})
}

func (s *auditScreen) run(waiting string, request app.AuditRequest) tea.Cmd {
	a := s.m.app
	s.stop()
	ctx, stop := context.WithCancel(s.m.loader.ctx)
	s.stop = stop
	s.waiting = waiting
	s.loads++
	load := s.loads
	return s.m.load(func(context.Context) event {
		defer stop()
		report, err := a.Audit(ctx, request)
		rows := auditRows(a, report)
		return func() tea.Cmd {
			if load != s.loads {
				return nil
			}
			s.waiting = ""
			s.rows = rows
			s.find()
			if err != nil {
				return s.m.fail(err)
			}
			return nil
		}
	})
}

func (s *auditScreen) find() {
	items := make([]match.Item, len(s.rows))
	for i, row := range s.rows {
		items[i] = match.Item{Title: match.Fold(row.title), Body: match.Fold(row.label + " " + strings.Join(row.paragraphs, " "))}
	}
	s.shown = nil
	for _, hit := range match.NewIndex(items).Find(s.query()) {
		s.shown = append(s.shown, s.rows[hit.Index])
	}
	s.setCount(len(s.shown))
}

func (s *auditScreen) selected() (auditRow, bool) {
	if s.waiting != "" || len(s.shown) == 0 {
		return auditRow{}, false
	}
	return s.shown[s.window.selected], true
}

func (s *auditScreen) commands() []command {
	var commands []command
	if row, ok := s.selected(); ok {
		commands = append(s.rowCommands(row),
			command{actFindRepeats, "ask a model", "Have a model find ignored and contradicting rules", s.offerReading},
			command{action: actPreview, run: on(row, s.open)},
			command{action: actScrollUp, run: on(-scrollLines, s.scrollPreview)},
			command{action: actScrollDown, run: on(scrollLines, s.scrollPreview)},
		)
	}
	if len(s.m.undos) > 0 {
		commands = append(commands, command{actUndo, "", "Undo", func() tea.Cmd { return s.m.undoLastAnd(s.reload) }})
	}
	return append(commands, s.m.menuCommand(), command{actBack, "back", "", s.back})
}

func (s *auditScreen) rowCommands(row auditRow) []command {
	switch {
	case row.memory != nil:
		keep := on(app.DraftFromMemory(*row.memory), s.m.lessons.openForm)
		return []command{
			{actAccept, "keep as a lesson", "Keep this memory as a lesson", keep},
			{action: actLearn, run: keep},
			{actDelete, "remove", "Remove this memory, with a backup", on(*row.memory, s.removeMemory)},
		}
	case row.finding == nil:
		return []command{{actAccept, "open", "", on(row, s.open)}}
	}
	seed := on(*row.finding, s.writeSeed)
	alsoSeed := command{actNew, "seed", "Make a seed of this finding", seed}
	switch {
	case row.finding.Trigger != "":
		form := on(app.DraftFromFinding(*row.finding), s.m.lessons.openForm)
		return []command{{actAccept, "trigger", "Try this trigger, and turn it on", form}, alsoSeed}
	case row.mend != nil:
		return []command{{actAccept, "review the edit", "Review the edit that mends it", on(row.mend, s.review)}, alsoSeed}
	}
	return []command{{actAccept, "make a seed", alsoSeed.title, seed}, {action: actNew, run: seed}}
}

func (s *auditScreen) back() tea.Cmd {
	if s.typing() {
		s.search.Reset()
		s.find()
		return nil
	}
	s.loads++
	s.stop()
	return s.m.pop()
}

func (s *auditScreen) open(row auditRow) tea.Cmd {
	render := func(width int) []string { return row.render(s.m.theme, width) }
	return s.m.push(&page{m: s.m, title: s.heading(), render: render})
}

// offerReading says what the request may cost, and calls no model until the user chooses it.
func (s *auditScreen) offerReading() tea.Cmd {
	a := s.m.app
	model := func() (string, error) { return a.ModelConfig().Get(config.TuneModel), nil }
	return doWithResult(s.m, model, func(name string) tea.Cmd {
		const about = "One request, for up to %s, turns rules into triggers and names those that contradict each other. " +
			"Each trigger is tried on your history, and none is turned on."
		return s.m.pick(s.heading(), "", []choice{{
			title: "Have " + host.ModelInWords(name) + " read the instructions",
			about: fmt.Sprintf(about, text.Dollars(a.Config.Number(config.TuneCost))),
			run:   func() tea.Cmd { return s.run("Asking the model", app.AuditRequest{Model: name}) },
		}})
	})
}

func (s *auditScreen) review(proposal *tune.Proposal) tea.Cmd {
	leave := func() tea.Cmd { return tea.Batch(s.m.pop(), s.reload()) }
	return s.m.reviewEdits(proposal, leave)
}

func (s *auditScreen) writeSeed(finding audit.Finding) tea.Cmd {
	m := s.m
	a := m.app
	write := func() (seeds.Seed, error) { return a.SeedFromFinding(m.scope, finding) }
	return doWithResult(m, write, func(seed seeds.Seed) tea.Cmd {
		remove := func() error {
			_, _, err := a.ChangeSeed(seed.ID, app.DeleteSeed)
			return err
		}
		return m.did("It waits in the Seeds tab", undo{revert: remove, done: "Took it back"})
	})
}

func (s *auditScreen) removeMemory(memory audit.Memory) tea.Cmd {
	a := s.m.app
	return doWithResult(s.m, func() (app.Undo, error) { return a.RemoveMemory(memory) }, func(restore app.Undo) tea.Cmd {
		s.rows = slices.DeleteFunc(s.rows, func(row auditRow) bool { return row.memory != nil && row.memory.Path == memory.Path })
		s.find()
		return s.m.did("Removed, with a backup", undo{revert: restore, done: "The memory is back"})
	})
}

func (s *auditScreen) input(msg tea.Msg) tea.Cmd {
	searchChanged := s.navigate(msg)
	if searchChanged {
		s.find()
	}
	return nil
}
