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

// Search returns the best hits first. If the seeds or lessons cannot be brought up to date, that is in stale.
func (s *App) Search(ctx context.Context, query history.Query) (hits []history.Hit, stale, err error) {
	if stale = s.mirrorLessons(ctx, query.Scope); len(query.Kinds) == 0 || slices.Contains(query.Kinds, history.SeedHit) {
		stale = errors.Join(stale, s.mirrorSeeds(ctx, query.Scope))
	}
	err = s.History.Read(ctx, func(ix *history.Index) error {
		hits = ix.Search(query)
		return nil
	})
	return hits, stale, err
}

func (s *App) mirrorLessons(ctx context.Context, where history.Scope) error {
	projects, err := s.Each(ctx, where.All)
	versions, found := map[string]int64{}, map[string]lessons.Lesson{}
	for _, each := range projects {
		for _, l := range each.Lessons.Scan().Lessons {
			sum := fnv.New64a()
			_, _ = sum.Write([]byte(l.Version))
			versions[l.ID], found[l.ID] = int64(sum.Sum64()), l
		}
	}
	return errors.Join(err, s.History.Mirror(ctx, history.LessonHit, where, versions, func(id string) (history.Document, bool) {
		page, err := s.Lessons.Read(found[id])
		if page.Title != "" && !page.Open() {
			page.Title += " (" + string(page.Status) + ")"
		}
		return history.Document{Title: page.Title, Text: strings.Join(slices.Concat([]string{page.Prose()}, page.Tags, page.Paths), "\n"), Time: page.Evidenced().Time()}, err == nil
	}))
}

func (s *App) mirrorSeeds(ctx context.Context, where history.Scope) error {
	scope := s.Seeds.Scope(s.Project, "")
	scope.All = where.All
	listing, err := s.Seeds.Scan()
	if err != nil {
		return err
	}
	versions, entries := map[string]int64{}, map[string]*seeds.Entry{}
	for _, entry := range listing.Select(scope, seeds.FilterAll, time.Now()) {
		versions[entry.ID], entries[entry.ID] = int64(entry.Version), entry
	}
	return s.History.Mirror(ctx, history.SeedHit, where, versions, func(id string) (history.Document, bool) {
		if entries[id] == nil {
			return history.Document{}, false
		}
		seed, err := entries[id].Load()
		parts := []string{seed.Rationale, seed.OptionsHint}
		for _, expansion := range seed.Expansions {
			parts = append(parts, expansion.Conclusion)
		}
		for _, anchor := range seed.Anchors {
			parts = append(parts, anchor.Path)
		}
		return history.Document{Title: seed.Title, Text: strings.Join(parts, "\n"), Time: time.UnixMilli(seed.Since)}, err == nil
	})
}
