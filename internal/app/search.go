package app

import (
	"context"
	"errors"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/lessons"
	"mull/seeds"
)

// Search looks through lessons, seeds, sessions and commits with one ranking, and returns the best hits first.
// It does not read new history. If the seeds or lessons cannot be brought up to date, that is in stale.
func (a *App) Search(ctx context.Context, query history.Query) (hits []history.Hit, stale, err error) {
	defer a.tellOfRepair()
	stale = a.mirrorLessons(ctx, query.Scope)
	if len(query.Kinds) == 0 || slices.Contains(query.Kinds, history.SeedHit) {
		stale = errors.Join(stale, a.mirrorSeeds(ctx, query.Scope))
	}
	err = a.History.Read(ctx, func(ix *history.Index) error {
		hits = ix.Search(query)
		return nil
	})
	return hits, stale, err
}

// mirrorLessons brings the index's searchable copies of the lessons up to date.
func (a *App) mirrorLessons(ctx context.Context, scope history.Scope) error {
	projects, listErr := a.Each(ctx, scope.All)
	versions := map[string]int64{}
	byID := map[string]lessons.Lesson{}
	for _, each := range projects {
		for _, lesson := range each.Lessons.Scan().Lessons {
			sum := fnv.New64a()
			_, _ = sum.Write([]byte(lesson.Version))
			versions[lesson.ID] = int64(sum.Sum64())
			byID[lesson.ID] = lesson
		}
	}
	err := a.History.Mirror(ctx, history.LessonHit, scope, versions, func(id string) (history.Document, bool) {
		page, err := a.Lessons.Read(byID[id])
		return lessonDocument(page), err == nil
	})
	return errors.Join(listErr, err)
}

func lessonDocument(page lessons.Page) history.Document {
	title := page.Title
	if title != "" && (!page.Open() || page.AwaitsReview()) {
		title += " (" + page.Standing() + ")"
	}
	parts := slices.Concat([]string{page.Prose()}, page.Tags, page.Paths)
	return history.Document{Title: title, Text: strings.Join(parts, "\n"), Time: page.Evidenced().Time()}
}

// mirrorSeeds does the same for the seeds.
func (a *App) mirrorSeeds(ctx context.Context, scope history.Scope) error {
	listing, err := a.Seeds.Scan()
	if err != nil {
		return err
	}
	versions := map[string]int64{}
	byID := map[string]*seeds.Entry{}
	for _, entry := range listing.Select(a.SeedScope(scope.All), seeds.FilterAll, a.Clock.Now()) {
		versions[entry.ID] = int64(entry.Version)
		byID[entry.ID] = entry
	}
	return a.History.Mirror(ctx, history.SeedHit, scope, versions, func(id string) (history.Document, bool) {
		if byID[id] == nil {
			return history.Document{}, false
		}
		seed, err := byID[id].Load()
		return seedDocument(seed), err == nil
	})
}

func seedDocument(seed seeds.Seed) history.Document {
	parts := []string{seed.Rationale, seed.OptionsHint}
	for _, expansion := range seed.Expansions {
		parts = append(parts, expansion.Conclusion)
	}
	for _, anchor := range seed.Anchors {
		parts = append(parts, anchor.Path)
	}
	return history.Document{Title: seed.Title, Text: strings.Join(parts, "\n"), Time: time.UnixMilli(seed.Since)}
}
