package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"mull/editor"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/seeds"
)

// seedChange is a store method that changes one seed.
type seedChange func(id string) (seeds.Seed, error)

func (change seedChange) of(id string) func() error {
	return func() error {
		_, err := change(id)
		return err
	}
}

// about names a seed in a notice, leaving room for the rest of the line.
func (m *model) about(verb, title string) string {
	return fmt.Sprintf(`%s "%s"`, verb, m.theme.cut(text.Line(title), max(8, min(50, m.size.width-len(verb)-22))))
}

func (m *model) changeSeed(entry *seeds.Entry, verb string, change seedChange, undone string, revert seedChange) tea.Cmd {
	return m.do(change.of(entry.ID), func() tea.Cmd {
		return m.did(m.about(verb, entry.Title), undo{entry.ID, m.about(undone, entry.Title), revert.of(entry.ID)})
	})
}

func (m *model) toggleArchived(entry *seeds.Entry) tea.Cmd {
	if entry.Archived {
		return m.changeSeed(entry, "Unarchived", m.Store.Unarchive, "Archived", m.Store.Archive)
	}
	return m.changeSeed(entry, "Archived", m.Store.Archive, "Unarchived", m.Store.Unarchive)
}

func (m *model) deleteSeed(entry *seeds.Entry) tea.Cmd {
	return m.changeSeed(entry, "Deleted", m.Store.Delete, "Restored", m.Store.Restore)
}

func (m *model) restoreSeed(entry *seeds.Entry) tea.Cmd {
	return m.changeSeed(entry, "Restored", m.Store.Restore, "Deleted", m.Store.Delete)
}

func (m *model) wakeSeed(entry *seeds.Entry) tea.Cmd {
	return m.do(seedChange(m.Store.Wake).of(entry.ID), func() tea.Cmd { return m.say(m.about("Woke", entry.Title)) })
}

func (m *model) sweep(verb string, sweep seeds.Sweep) tea.Cmd {
	store, scope := m.Store, m.Scope
	var ids []string
	var sweepErr error
	return m.do(func() error {
		// A sweep that stops halfway can still be undone.
		ids, sweepErr = store.Sweep(scope, sweep)
		return nil
	}, func() tea.Cmd {
		count := text.Count(len(ids), "seed")
		cmd := m.did(verb+" "+count, undo{done: "Brought back " + count, revert: func() error { return store.Unsweep(sweep, ids) }})
		if sweepErr != nil {
			return m.fail(sweepErr)
		}
		return cmd
	})
}

func (m *model) editSeed(entry *seeds.Entry) tea.Cmd {
	store, scope, drafts := m.Store, m.Scope, m.prompt.Drafts
	var before seeds.Seed
	changed := false
	return m.doInEditor(entry.Path, func(command editor.Command) (err error) {
		if before, err = entry.Load(); err != nil {
			return err
		}
		changed, err = command.Revise(drafts, "seed", before.Content().Text(), func(edited []byte) error {
			_, err := store.EditAsText(scope, before.ID, edited)
			return err
		})
		return err
	}, func() tea.Cmd {
		if !changed {
			return m.say("The seed is unchanged")
		}
		return m.did("Saved the seed", undo{entry.ID, "Took back the edit", func() error {
			_, err := store.Edit(scope, before.ID, before.Content())
			return err
		}})
	})
}

func (m *model) editDraft() tea.Cmd {
	return m.doInEditor(m.PromptFile, m.prompt.Edit, m.quit)
}

func (m *model) parkDraft() tea.Cmd {
	store, scope, prompt, draft, ttl := m.Store, m.Scope, m.prompt, m.draft, m.Config.Number(config.TTLHours)
	var seed seeds.Seed
	var isNew bool
	return m.do(func() (err error) {
		if seed, isNew, err = store.Park(scope, draft, ttl); err != nil {
			return hint.Add(err, "your draft is unchanged")
		}
		return prompt.Replace("")
	}, func() tea.Cmd {
		m.draft = ""
		return tea.Batch(m.list.reveal(seed.ID), m.did("Parked the draft", undo{done: "The draft is back", revert: func() error {
			if err := prompt.Replace(draft); err != nil || !isNew {
				return err
			}
			return seedChange(store.Delete).of(seed.ID)()
		}}))
	})
}

func (m *model) restoreDraft(draft string) tea.Cmd {
	if m.PromptFile == "" {
		m.chosen = draft
		return m.quit()
	}
	prompt := m.prompt
	return m.do(func() error { return prompt.Replace(draft) }, m.quit)
}

func newSeedForm(m *model, title string) *form {
	f := newForm(m, formWords{"New seed", "Title", "What is worth a look later?", "Kind", "What you saw, and the artifact it should become"}, title, append([]string{""}, seeds.Kinds()...))
	f.save = func(title, kind, rationale string) tea.Cmd {
		store, scope, ttl := m.Store, m.Scope, m.Config.Number(config.TTLHours)
		var seed seeds.Seed
		return m.do(func() (err error) {
			seed, err = store.Write(scope, seeds.Content{Title: title, Kind: kind, Rationale: rationale}, ttl)
			return err
		}, func() tea.Cmd {
			m.pop()
			return tea.Batch(m.list.reveal(seed.ID), m.say(m.about("Saved", seed.Title)))
		})
	}
	return f
}
