package app

import (
	"mull/editor"
	"mull/internal/project/config"
	"mull/internal/text/hint"
	"mull/seeds"
)

// Drafts returns the texts that mull has replaced, parked or failed to deliver.
func (a *App) Drafts() editor.Drafts { return editor.OpenDrafts(a.Dirs.State) }

// ParkDraft keeps the prompt's draft as a seed, and only then empties the prompt.
// Its Undo puts the draft back, and deletes the seed unless the same draft had been parked before.
func (a *App) ParkDraft(scope seeds.Scope, prompt editor.Prompt, draft string) (seeds.Seed, Undo, error) {
	seed, isNew, err := a.Seeds.Park(scope, draft, a.Config.Number(config.TTLHours))
	if err != nil {
		return seeds.Seed{}, nil, hint.Add(err, "your draft is unchanged")
	}
	undo := func() error {
		if err := prompt.Replace(draft); err != nil {
			return err
		}
		if !isNew {
			return nil
		}
		_, err := a.Seeds.Delete(seed.ID)
		return err
	}
	if err := prompt.Replace(""); err != nil {
		return seeds.Seed{}, nil, err
	}
	return seed, undo, nil
}
