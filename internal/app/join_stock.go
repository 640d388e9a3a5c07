package app

import (
	"context"
	"slices"

	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/places"
)

// Folder is a path with what mull has filed under it.
type Folder struct {
	Path     string `json:"path"`
	Sessions int    `json:"sessions"`
	Seeds    int    `json:"seeds"`
	Lessons  int    `json:"lessons"`
	// Likely is set if it has a name, a remote or commits in common with the project.
	Likely bool `json:"likely"`
	// receipt is what it brought, for one that is to be parted.
	receipt places.Receipt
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

// stockOfFiles leaves out the sessions.
func (a *App) stockOfFiles() (stock, error) {
	s := stock{app: a, seeds: map[string]int{}, paths: lessons.Projects(a.Dirs.Paths()), akin: a.Akin()}
	all, err := a.everySeed()
	for _, entry := range all {
		s.seeds[entry.ProjectHash]++
	}
	ledger, _ := places.Read(a.Dirs.Paths()) // A damaged one is among the Problems.
	for _, known := range ledger.Known {
		s.paths = append(s.paths, known.Path)
	}
	return s, err
}

func (a *App) takeStock(ctx context.Context) (stock, error) {
	s, err := a.stockOfFiles()
	if err != nil {
		return s, err
	}
	s.sessions, err = a.History.SessionsByFolder(history.WithPatience(ctx, indexPatience))
	for path := range s.sessions {
		s.paths = append(s.paths, path)
	}
	return s, err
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

// hasUnnamedSeeds reports whether some seeds are filed under a path that mull does not know.
func (s stock) hasUnnamedSeeds() bool {
	named := append(s.app.Project.Hashes(), "")
	for _, path := range s.paths {
		named = append(named, project.Hash(path))
	}
	for hash := range s.seeds {
		if !slices.Contains(named, hash) {
			return true
		}
	}
	return false
}

// GoneFolders returns those that hold something and belong to no project that exists.
func (a *App) GoneFolders(ctx context.Context) ([]Folder, error) {
	if _, err := a.Refresh(ctx, false); err != nil {
		return nil, err
	}
	if err := a.gatherLeftovers(ctx); err != nil {
		return nil, err
	}
	stock, err := a.takeStock(ctx)
	return stock.gone(), err
}

// Akin returns the projects that are gone, and that this one may be the heir of. It reads only the ledger.
func (a *App) Akin() []string {
	ledger, _ := places.Read(a.Dirs.Paths())
	return ledger.AkinTo(a.Project.Identity)
}

// MoveHint is what to add when the project has nothing to show, if it may be the heir of another. Otherwise it is "".
func (a *App) MoveHint() string {
	akin := a.Akin()
	if len(akin) == 0 {
		return ""
	}
	return "If this project was " + a.Dirs.Tilde(akin[0]) + `, which is gone, "mull status" says how to join the two.`
}
