package tui

import (
	tea "charm.land/bubbletea/v2"

	"mull/editor"
	"mull/internal/app"
	"mull/internal/text"
	"mull/seeds"
)

// seedChange is a change to one seed, with the word that reports it.
type seedChange struct {
	verb  string
	apply func(store *seeds.Store, id string) (seeds.Seed, error)
}

var (
	archiving   = seedChange{"Archived", (*seeds.Store).Archive}
	unarchiving = seedChange{"Unarchived", (*seeds.Store).Unarchive}
	deleting    = seedChange{"Deleted", (*seeds.Store).Delete}
	restoring   = seedChange{"Restored", (*seeds.Store).Restore}
	waking      = seedChange{"Woke", (*seeds.Store).Wake}
)

// seedWork returns the work that makes a change to the seed with this id.
func (m *model) seedWork(change seedChange, id string) func() error {
	store := m.app.Seeds
	return func() error {
		_, err := change.apply(store, id)
		return err
	}
}

// changeSeed makes a change that its opposite undoes.
func (m *model) changeSeed(entry *seeds.Entry, change, opposite seedChange) tea.Cmd {
	return m.do(m.seedWork(change, entry.ID), func() tea.Cmd {
		return m.did(m.withTitle(change.verb, entry.Title), undo{
			revert: m.seedWork(opposite, entry.ID),
			done:   m.withTitle(opposite.verb, entry.Title),
			seedID: entry.ID,
		})
	})
}

func (m *model) archiveSeed(entry *seeds.Entry) tea.Cmd {
	return m.changeSeed(entry, archiving, unarchiving)
}

func (m *model) unarchiveSeed(entry *seeds.Entry) tea.Cmd {
	return m.changeSeed(entry, unarchiving, archiving)
}

func (m *model) deleteSeed(entry *seeds.Entry) tea.Cmd {
	return m.changeSeed(entry, deleting, restoring)
}

func (m *model) restoreSeed(entry *seeds.Entry) tea.Cmd {
	return m.changeSeed(entry, restoring, deleting)
}

func (m *model) wakeSeed(entry *seeds.Entry) tea.Cmd {
	return m.do(m.seedWork(waking, entry.ID), func() tea.Cmd { return m.say(m.withTitle(waking.verb, entry.Title)) })
}

// sweep changes many seeds at once.
func (m *model) sweep(verb string, sweep seeds.Sweep) tea.Cmd {
	store := m.app.Seeds
	var ids []string
	var sweepErr error
	return m.do(func() error {
		// The error is shown later, so that a sweep that stops halfway can still be undone.
		ids, sweepErr = store.Sweep(m.scope, sweep)
		return nil
	}, func() tea.Cmd {
		count := text.Count(len(ids), "seed")
		revert := func() error { return store.Unsweep(sweep, ids) }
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
		revert, err = a.ReviseSeed(command, m.scope, entry)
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
	f.save = m.saveNewSeed
	return f
}

func (m *model) saveNewSeed(title, kind, rationale string) tea.Cmd {
	a := m.app
	content := seeds.Content{Title: title, Kind: kind, Rationale: rationale}
	write := func() (seeds.Seed, error) { return a.WriteSeedByHand(m.scope, content) }
	return doWithResult(m, write, func(seed seeds.Seed) tea.Cmd {
		m.pop()
		reveal := m.seeds.reveal(seed.ID)
		return tea.Batch(reveal, m.say(m.withTitle("Saved", seed.Title)))
	})
}
