package app

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/places"
	"mull/seeds"
)

// Folder is a path with what mull has filed under it.
type Folder struct {
	Path     string `json:"path"`
	Sessions int    `json:"sessions"`
	Seeds    int    `json:"seeds"`
	Lessons  int    `json:"lessons"`
	// Likely is set if it has a name, a remote or commits in common with the project.
	Likely bool `json:"likely"`
}

func (f Folder) isEmpty() bool { return f.Sessions+f.Seeds+f.Lessons == 0 }

// stock is what mull holds of all projects.
type stock struct {
	app *App
	// sessions are counted by path, and seeds by its hash.
	sessions, seeds map[string]int
	// paths are all that something may be filed under, and akin those that the project may be the heir of.
	paths, akin []string
}

func (a *App) takeStock(ctx context.Context) (stock, error) {
	s := stock{app: a, seeds: map[string]int{}, paths: lessons.Projects(a.Dirs.Paths())}
	listing, seedsErr := a.Seeds.Scan()
	for _, entry := range listing.Select(seeds.Scope{All: true}, seeds.FilterAll, a.Clock.Now()) {
		s.seeds[entry.ProjectHash]++
	}
	ledger, _ := places.Read(a.Dirs.Paths()) // A damaged one is among the Problems.
	for _, known := range ledger.Known {
		s.paths = append(s.paths, known.Path)
	}
	s.akin = a.akin(ctx)

	var err error
	s.sessions, err = a.History.SessionsByFolder(history.WithPatience(ctx, indexPatience), a.Project.Identity)
	s.paths = slices.AppendSeq(s.paths, maps.Keys(s.sessions))
	return s, cmp.Or(seedsErr, err)
}

// ranIn counts the indexed sessions that a join of the folder would bring, wherever clues have put them.
func (s stock) ranIn(ctx context.Context, path string) (count int) {
	_ = s.app.History.Read(ctx, func(ix *history.Index) error { // The index has just been read.
		count = len(ix.Brought(places.Move{From: path, To: s.app.Project.Identity, Joined: true}))
		return nil
	})
	return count
}

func (s stock) folder(path string) Folder {
	return Folder{
		Path: path, Sessions: s.sessions[path], Seeds: s.seeds[project.Hash(path)],
		Lessons: s.app.filedUnder(path).Lessons.CountPrivate(),
		Likely:  slices.Contains(s.akin, path) || places.IsNamedAfter(path, s.app.Project.Identity),
	}
}

// gone returns the folders that hold something and are no longer there, sorted.
func (s stock) gone() []Folder {
	folders := []Folder{}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(s.paths))) {
		if path == s.app.Project.Identity || !places.IsGone(path) {
			continue
		}
		if folder := s.folder(path); !folder.isEmpty() {
			folders = append(folders, folder)
		}
	}
	return folders
}

// GoneFolders returns those that hold something and belong to no project that exists.
func (a *App) GoneFolders(ctx context.Context) ([]Folder, error) {
	if _, err := a.Refresh(ctx, false); err != nil {
		return nil, err
	}
	stock, err := a.takeStock(ctx)
	return stock.gone(), err
}

// akin returns the projects that are gone, and that this one may be the heir of.
func (a *App) akin(ctx context.Context) []string {
	ledger, _ := places.Read(a.Dirs.Paths())
	survey := survey{App: a}
	return survey.observer(ctx, ledger).Akin(ctx, a.Project.Identity)
}

// Forerunners returns those of the gone folders that may have been this very project.
// It costs one small file where there is none.
func (a *App) Forerunners(ctx context.Context) []Folder {
	if len(a.akin(ctx)) == 0 {
		return nil
	}
	stock, _ := a.takeStock(ctx) // Whatever could be counted will do for a hint.
	return slices.DeleteFunc(stock.gone(), func(f Folder) bool { return !slices.Contains(stock.akin, f.Path) })
}
