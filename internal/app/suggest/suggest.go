// Package suggest turns what recurs in history into seeds. It offers few, and each only once.
package suggest

import (
	"context"
	"errors"
	"slices"
	"time"

	"mull/internal/app/relapse"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/project/decisions"
	"mull/internal/system/clock"
	"mull/seeds"
)

// mostWaiting is for each project.
const mostWaiting = 3

// Suggester suggests the seeds of one project.
type Suggester struct {
	Project  project.Project
	Config   config.Config
	Seeds    *seeds.Store
	History  *history.Store
	Lessons  *lessons.Store
	Relapses relapse.Tracker
	Clock    clock.Clock
}

// Refresh fills the project's free places, and returns the new seeds.
func (s Suggester) Refresh(ctx context.Context) (written []seeds.Seed, err error) {
	if !s.Config.Bool(config.Suggestions) || !s.Config.Bool(config.Enabled) {
		return nil, nil
	}
	err = safefile.Locked(s.History.DerivedLock(), func() (err error) { written, err = s.fill(ctx); return err })
	return written, err
}

func (s Suggester) fill(ctx context.Context) (written []seeds.Seed, err error) {
	listing, err := s.Seeds.Scan()
	if err != nil {
		return nil, err
	}
	scope, free := s.Seeds.Scope(s.Project, ""), mostWaiting
	var shown []seeds.Source
	for _, entry := range listing.Select(scope, seeds.FilterAll, time.Now()) {
		if entry.Undecided() {
			seed, _ := entry.Load() // one that cannot be read still takes its place
			free, shown = free-1, append(shown, seed.Sources()...)
		}
	}
	if free <= 0 {
		return nil, nil
	}
	rules, _ := s.Relapses.Find(ctx, s.Lessons.Scan()) // mull stats reports what cannot be read
	var candidates []candidate
	if err := s.History.Read(ctx, func(ix *history.Index) error {
		candidates = find(ix, s.Project.Identity, rules)
		return nil
	}); err != nil || len(candidates) == 0 {
		return nil, err
	}
	var offered offered
	if err := s.Lessons.Decisions().Read(decisions.Dismissed, &offered); err != nil {
		return nil, err
	}
	var chosen []candidate
	for _, c := range candidates {
		// One that rests on the evidence of another waits until that is decided.
		if len(chosen) < free && !offered.has(c) && !slices.ContainsFunc(chosen, c.sharesAMark) && !c.restsOn(shown) {
			chosen, shown = append(chosen, c), append(shown, c.sources...)
		}
	}
	// The best last, since the browser lists the newest first.
	for _, c := range slices.Backward(chosen) {
		seed, err := s.Seeds.Write(scope, c.content.Citing(c.sources, true), s.Config.Number(config.TTLHours))
		if err == nil {
			written = append(written, seed)
		} else if !errors.Is(err, seeds.ErrDuplicate) {
			return written, err
		}
		offered = append(offered, c.marks...)
		if err := s.Lessons.Decisions().Write(decisions.Dismissed, offered); err != nil {
			return written, err
		}
	}
	return written, nil
}

// offered are the marks of all that has been suggested. They are kept outside the index
// and the store, so that neither a rebuild nor an emptied trash brings a suggestion back.
type offered []string

func (o offered) has(c candidate) bool {
	return slices.ContainsFunc(c.marks, func(mark string) bool { return slices.Contains(o, mark) })
}
