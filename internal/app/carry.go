package app

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/instructions/tunelog"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/project/places"
	"mull/seeds"
)

// carry takes all that is filed under one path to another.
// Each step can be repeated, so a move that was interrupted is simply carried out again.
// Whatever else comes to be stored by project needs a step here.
func (a *App) carry(ctx context.Context, move places.Move, ledger *places.Ledger) error {
	paths := a.Dirs.Paths()
	if err := paths.Migrate(move.From); err != nil {
		return err
	}
	from, to := a.filedUnder(move.From), a.filedUnder(move.To)
	steps := []func() error{
		func() error { return a.Seeds.Refile(move.From, move.To, seedsOf(move)) },
		func() error { return from.Lessons.CarryTo(to.Lessons) },
		func() error { return a.carryTunings(move) },
		func() error { return a.carrySettings(move, ledger) },
		func() error { return a.History.Carry(ctx, move) },
		func() error { return paths.CarryDecisions(move.From, move.To) },
		func() error { return to.Suggest().CarryOffered(ctx, move.From) },
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// filedUnder is like In, but takes no notice of what lies at the path now.
func (a *App) filedUnder(path string) *App {
	other := *a
	other.Project = project.Project{Identity: path, Root: path, Dir: path}
	other.Lessons = lessons.Open(a.Dirs.Paths(), other.Project, a.Clock)
	return &other
}

// seedsOf returns the test for the seeds that a move takes.
func seedsOf(move places.Move) func(*seeds.Entry) bool {
	hashes := map[string]bool{project.Hash(move.From): true}
	// cc-reflection files a seed under the folder that it was started in.
	if safefile.Exists(filepath.Join(move.To, ".git")) {
		for _, folder := range subfolders(move.To, 3) {
			former, _ := project.Rebase(folder, move.To, move.From)
			hashes[project.Hash(former)] = !safefile.Exists(filepath.Join(former, ".git"))
		}
	}
	return func(e *seeds.Entry) bool { return hashes[e.ProjectHash] }
}

// subfolders goes a few levels down, and leaves out other repositories and what tools have made.
func subfolders(dir string, levels int) (folders []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		folder := filepath.Join(dir, entry.Name())
		isTools := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"
		if !entry.IsDir() || isTools || safefile.Exists(filepath.Join(folder, ".git")) {
			continue
		}
		folders = append(folders, folder)
		if levels > 1 {
			folders = append(folders, subfolders(folder, levels-1)...)
		}
	}
	return folders
}

func (a *App) carryTunings(move places.Move) error {
	if !safefile.Exists(a.Dirs.Paths().TuneRuns()) {
		return nil
	}
	log := tunelog.Open(a.Dirs.Paths())
	return log.Locked(func() error {
		runs, err := log.Runs()
		changed := false
		for i, run := range runs {
			if run.Project != move.From {
				continue
			}
			runs[i].Project = move.To
			runs[i].Target, _ = project.Rebase(run.Target, move.From, move.To)
			if !safefile.Exists(run.Backup) { // It may have been kept in the folder that moved.
				runs[i].Backup, _ = project.Rebase(run.Backup, move.From, move.To)
			}
			changed = true
		}
		if !changed {
			return err
		}
		return log.Save(runs)
	})
}

func (a *App) carrySettings(move places.Move, ledger *places.Ledger) error {
	settings := config.Load(a.Dirs)
	if err := settings.CarrySettings(move.From, move.To); err != nil || move.Joined {
		return err
	}
	if err := settings.CarryPaths(a.Dirs.Home, move.From, move.To, !ledger.IsAside(move.From)); err != nil {
		return err
	}
	return a.Dirs.Paths().CarryRecords(move.From, move.To)
}
