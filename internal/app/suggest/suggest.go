// Package suggest turns what recurs in history into seeds. It offers few, and each only once.
package suggest

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"mull/internal/app/relapse"
	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/project/config"
	"mull/internal/stores"
	"mull/internal/text/hint"
	"mull/seeds"
)

// mostWaiting is for each project.
const mostWaiting = 3

// Refresh fills the project's free places, and returns the new seeds.
func Refresh(ctx context.Context, s stores.Set) (written []seeds.Seed, err error) {
	if !s.Config.Bool(config.Suggestions) || !s.Config.Bool(config.Enabled) {
		return nil, nil
	}
	err = safefile.Locked(s.History.DerivedLock(), func() (err error) { written, err = fill(ctx, s); return err })
	return written, err
}

func fill(ctx context.Context, s stores.Set) (written []seeds.Seed, err error) {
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
	rules, _ := relapse.Find(ctx, s, s.Lessons.Scan()) // mull stats reports what cannot be read
	var candidates []candidate
	if err := s.History.Read(ctx, func(ix *history.Index) error {
		candidates = find(ix, s.Project.Identity, rules)
		return nil
	}); err != nil || len(candidates) == 0 {
		return nil, err
	}
	offered, err := readOffered(s)
	if err != nil {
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
		if err := safefile.Write(offeredPath(s), jsondoc.Marshal(offered)); err != nil {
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

func offeredPath(s stores.Set) string { return filepath.Join(s.Dirs.State, "suggested.json") }

func readOffered(s stores.Set) (marks offered, err error) {
	if err := jsondoc.ReadFile(offeredPath(s), &marks); err != nil {
		return nil, hint.Add(err, "nothing is suggested until you restore that file; removing it lets dismissed suggestions return")
	}
	return marks, nil
}
