package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/instructions/tunelog"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/project/places"
	"mull/seeds"
)

// carry takes all that is filed under one path to another or, for a parting, what its receipt lists.
// Each step can be repeated, so a move that was interrupted is simply carried out again.
// Whatever else comes to be stored by project needs a step here.
func (a *App) carry(ctx context.Context, move *places.Move, ledger *places.Ledger) error {
	paths := a.Dirs.Paths()
	if err := paths.Migrate(move.From); err != nil {
		return err
	}
	if !move.IsSameProject() && move.Receipt == nil {
		receipt, err := a.receiptFor(ctx, *move, ledger)
		if err != nil {
			return err
		}
		move.Receipt = receipt
		if err := ledger.Save(paths); err != nil {
			return err
		}
	}
	steps := []func() error{
		func() error { return a.Seeds.Refile(move.From, move.To, seedsOf(*move)) },
		func() error { return a.carryLessons(*move) },
		func() error { return a.carryTunings(*move) },
		func() error { return a.carrySettings(*move, ledger) },
		func() error { return a.History.Carry(ctx, *move) },
		func() error { return paths.CarryDecisions(move.From, move.To, move.Kind == places.Parted) },
		func() error { return a.filedUnder(move.To).Suggest().CarryOffered(ctx, move.From) },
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

// receiptFor lists what a join is about to bring.
func (a *App) receiptFor(ctx context.Context, move places.Move, ledger *places.Ledger) (*places.Receipt, error) {
	settings := config.Load(a.Dirs)
	receipt := &places.Receipt{
		Lessons:  a.filedUnder(move.From).Lessons.Receipt(a.filedUnder(move.To).Lessons),
		Settings: settings.HasOwnSettings(move.From) && !settings.HasOwnSettings(move.To),
	}
	all, err := a.everySeed()
	if err != nil {
		return nil, err
	}
	belongs := seedsOf(move)
	for _, entry := range all {
		if belongs(entry) {
			receipt.Seeds = append(receipt.Seeds, entry.ID)
		}
	}
	runs, err := tunelog.Open(a.Dirs.Paths()).Runs()
	for _, run := range runs {
		if run.Project == move.From {
			receipt.Tunings = append(receipt.Tunings, run.Time)
		}
	}
	if err == nil && a.History.Exists() {
		err = a.History.Read(ctx, func(ix *history.Index) error {
			receipt.Sessions, receipt.Commits = ix.Brought(move)
			return nil
		})
	}
	if known, found := ledger.Find(move.From); err == nil && found && places.IsGone(move.From) {
		receipt.Known = &known
		ledger.Drop(move.From)
	}
	return receipt, err
}

// everySeed returns those of all projects, and of the trash.
func (a *App) everySeed() ([]*seeds.Entry, error) {
	live, err := a.Seeds.Scan()
	if err != nil {
		return nil, err
	}
	trash, err := a.Seeds.Trash()
	everywhere, now := seeds.Scope{All: true}, a.Clock.Now()
	return append(live.Select(everywhere, seeds.FilterAll, now), trash.Select(everywhere, seeds.FilterAll, now)...), err
}

// seedsOf returns the test for the seeds that a move takes.
func seedsOf(move places.Move) func(*seeds.Entry) bool {
	if move.Kind == places.Parted {
		return func(e *seeds.Entry) bool { return slices.Contains(move.Receipt.Seeds, e.ID) }
	}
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

func (a *App) carryLessons(move places.Move) error {
	from, to := a.filedUnder(move.From).Lessons, a.filedUnder(move.To).Lessons
	if move.Kind == places.Parted {
		return from.GiveBack(to, move.Receipt.Lessons)
	}
	return from.CarryTo(to)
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
			stays := move.Kind == places.Parted && !slices.ContainsFunc(move.Receipt.Tunings, run.Time.Equal)
			if run.Project != move.From || stays {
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
	if move.Kind != places.Parted || move.Receipt.Settings {
		if err := settings.CarrySettings(move.From, move.To); err != nil {
			return err
		}
	}
	if !move.IsSameProject() {
		return nil
	}
	if err := settings.CarryPaths(a.Dirs.Home, move.From, move.To, !ledger.IsAside(move.From)); err != nil {
		return err
	}
	return a.Dirs.Paths().CarryRecords(move.From, move.To)
}
