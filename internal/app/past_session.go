package app

import (
	"cmp"
	"context"

	"mull/internal/app/suggest"
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/seeds"
)

// IndexedStory returns all that the index has of a session. Unlike Story, it reads no new history.
func (a *App) IndexedStory(ctx context.Context, id string) (history.Story, error) {
	var story history.Story
	err := a.History.Read(ctx, func(ix *history.Index) error {
		session, err := ix.Session(id)
		story = ix.Story(session)
		return err
	})
	return story, err
}

// SeedFromSession saves a summary of a past session as a seed.
func (a *App) SeedFromSession(ctx context.Context, scope seeds.Scope, id string) (seeds.Seed, error) {
	story, err := a.IndexedStory(ctx, id)
	if err != nil {
		return seeds.Seed{}, err
	}
	return a.WriteSeedByHand(scope, suggest.FromSession(story))
}

// QuoteSources returns what history has at each of a lesson's sources: a commit's subject, or what
// was said in a session. Without the index the quotes are empty, and the citations stand alone.
func (a *App) QuoteSources(ctx context.Context, sources []lessons.Source) []string {
	quotes := make([]string, len(sources))
	if !a.History.Exists() {
		return quotes
	}
	_ = a.History.Read(ctx, func(ix *history.Index) error {
		for i, source := range sources {
			switch source.Kind {
			case lessons.Commit:
				quotes[i] = ix.Subject(source.Ref)
			case lessons.Session:
				quotes[i] = cmp.Or(ix.Quote(source.Ref, source.Line), "not on this machine")
			}
		}
		return nil
	})
	return quotes
}
