package tui

import (
	tea "charm.land/bubbletea/v2"

	"mull/editor"
	"mull/internal/app"
	"mull/internal/text"
	"mull/seeds"
)

// changeSeed makes a change that can be undone. verb reports the change, and undoneVerb its undoing.
func (m *model) changeSeed(entry *seeds.Entry, change app.SeedChange, verb, undoneVerb string) tea.Cmd {
	a := m.app
	work := func() (app.Undo, error) {
		_, revert, err := a.ChangeSeed(entry.ID, change)
		return revert, err
	}
	return doWithResult(m, work, func(revert app.Undo) tea.Cmd {
		takeBack := undo{revert: revert, done: m.withTitle(undoneVerb, entry.Title), seedID: entry.ID}
		return m.did(m.withTitle(verb, entry.Title), takeBack)
	})
}

func (m *model) archiveSeed(entry *seeds.Entry) tea.Cmd {
	return m.changeSeed(entry, app.ArchiveSeed, "Archived", "Unarchived")
}

func (m *model) unarchiveSeed(entry *seeds.Entry) tea.Cmd {
	return m.changeSeed(entry, app.UnarchiveSeed, "Unarchived", "Archived")
}

func (m *model) deleteSeed(entry *seeds.Entry) tea.Cmd {
	return m.changeSeed(entry, app.DeleteSeed, "Deleted", "Restored")
}

func (m *model) restoreSeed(entry *seeds.Entry) tea.Cmd {
	return m.changeSeed(entry, app.RestoreSeed, "Restored", "Deleted")
}

func (m *model) wakeSeed(entry *seeds.Entry) tea.Cmd {
	a := m.app
	return m.do(func() error {
		_, _, err := a.ChangeSeed(entry.ID, app.WakeSeed)
		return err
	}, func() tea.Cmd { return m.say(m.withTitle("Woke", entry.Title)) })
}

// sweep changes many seeds at once.
func (m *model) sweep(verb string, sweep seeds.Sweep) tea.Cmd {
	a := m.app
	var swept int
	var revert app.Undo
	var sweepErr error
	return m.do(func() error {
		// The error is shown later, so that a sweep that stops halfway can still be undone.
		swept, revert, sweepErr = a.SweepSeeds(m.scope, sweep)
		return nil
	}, func() tea.Cmd {
		count := text.Count(swept, "seed")
		said := m.did(verb+" "+count, undo{revert: revert, done: "Brought back " + count})
		if sweepErr != nil {
			return m.fail(sweepErr)
		}
		return said
	})
}

// pickFromTrash offers the project's deleted seeds.
func (m *model) pickFromTrash() tea.Cmd {
	return doWithResult(m, m.app.Seeds.Trash, func(trash seeds.Listing) tea.Cmd {
		var choices []choice
		for _, entry := range trash.Select(m.scope, seeds.FilterAll, m.now()) {
			choices = append(choices, choice{
				title: text.Line(entry.Title),
				note:  text.Age(entry.Age(m.now())),
				run:   on(entry, m.restoreSeed),
			})
		}
		return m.pick("Trash", "No seed of this project is in the trash.", choices)
	})
}

func (m *model) editSeed(entry *seeds.Entry) tea.Cmd {
	a := m.app
	var revert app.Undo
	return m.doInEditor(entry.Path, func(command editor.Command) (err error) {
		_, revert, err = a.ReviseSeed(command, m.scope, entry)
		return err
	}, func() tea.Cmd {
		if revert == nil {
			return m.say("The seed is unchanged")
		}
		return m.did("Saved the seed", undo{revert: revert, done: "Took back the edit", seedID: entry.ID})
	})
}

var seedFormWords = formWords{
	name:          "New seed",
	titleLabel:    "Title",
	titleHint:     "What is worth a look later?",
	kindLabel:     "Kind",
	rationaleHint: "What you saw, and the artifact it should become",
}

func newSeedForm(m *model, title string) *form {
	kinds := append([]string{""}, seeds.Kinds()...)
	f := newForm(m, seedFormWords, title, kinds)
	f.anchors = newAnchorField(m)
	f.save = func(title, kind, rationale string) tea.Cmd {
		return m.saveNewSeed(seeds.Content{Title: title, Kind: kind, Rationale: rationale}, f.anchors.listed())
	}
	return f
}

func (m *model) saveNewSeed(content seeds.Content, anchors []string) tea.Cmd {
	a := m.app
	write := func() (seeds.Seed, error) { return a.WriteAnchoredSeed(m.scope, content, anchors) }
	return doWithResult(m, write, func(seed seeds.Seed) tea.Cmd {
		m.pop()
		reveal := m.seeds.reveal(seed.ID)
		return tea.Batch(reveal, m.say(m.withTitle("Saved", seed.Title)))
	})
}
