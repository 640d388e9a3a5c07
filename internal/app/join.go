package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/project"
	"mull/internal/project/places"
	"mull/internal/text/hint"
)

// ToJoin returns the folders that the arguments name, with what each would bring to the project.
// An argument stands for all gone folders below it too, and may be a pattern.
func (a *App) ToJoin(ctx context.Context, args []string) ([]Folder, error) {
	if places.IsGone(a.Project.Identity) {
		err := fmt.Errorf("%s does not exist", a.Project.Identity)
		return nil, hint.Add(err, "run this in the project that the folders are to join, or name it with --project DIR")
	}
	if _, err := a.Refresh(ctx, false); err != nil {
		return nil, err
	}
	stock, err := a.takeStock(ctx)
	if err != nil {
		return nil, err
	}
	gone := stock.gone()
	chosen := map[string]Folder{}
	for _, arg := range args {
		named := a.namedFolder(arg)
		found := false
		for _, folder := range gone {
			if matches(named, folder.Path) {
				chosen[folder.Path] = folder
				found = true
			}
		}
		// Seeds do not say which path they were filed under, so such a folder can only be named.
		if folder := stock.folder(named); !folder.isEmpty() && named != a.Project.Identity && (!found || places.IsGone(named)) {
			chosen[named] = folder
			found = true
		}
		if !found {
			err := fmt.Errorf("mull has nothing of %s that is not in a project already", arg)
			return nil, hint.Add(err, `"mull join" lists the folders that are gone`)
		}
	}
	return sortedFolders(chosen), nil
}

func sortedFolders(byPath map[string]Folder) []Folder {
	return slices.SortedFunc(maps.Values(byPath), func(a, b Folder) int { return cmp.Compare(a.Path, b.Path) })
}

// namedFolder spells a folder or a pattern as identities are. It does not follow a link that a move has left behind.
func (a *App) namedFolder(arg string) string {
	if rest, inHome := strings.CutPrefix(arg+"/", "~/"); inHome {
		arg = filepath.Join(a.Dirs.Home, rest)
	}
	if !project.IsWindowsPath(arg) {
		arg, _ = filepath.Abs(arg)
		arg = filepath.Join(project.RealPath(filepath.Dir(arg)), filepath.Base(arg))
	}
	return project.Spell(arg)
}

func matches(named, path string) bool {
	_, isBelow := project.Rebase(project.Folded(path), project.Folded(named), "")
	return isBelow || doublestar.MatchUnvalidated(named+"/**", path)
}

// Join gives the project all that mull has of the folders, and the transcripts so far that name them.
func (a *App) Join(ctx context.Context, folders []Folder) error {
	if err := a.readSetAside(ctx, folders); err != nil {
		return err
	}
	now := a.Clock.Now()
	err := a.changePlaces(ctx, func(ledger *places.Ledger) error {
		for _, folder := range folders {
			join := places.Move{Kind: places.Joined, From: folder.Path, To: a.Project.Identity, At: now, Pending: true}
			ledger.Moves = append(ledger.Moves, join)
		}
		return nil
	})
	if err != nil {
		return err
	}
	_, err = a.Index(ctx, false)
	return err
}

// readSetAside reads the transcripts of projects that were set aside. These name another
// folder, so only a receipt can tell later which sessions were theirs.
func (a *App) readSetAside(ctx context.Context, folders []Folder) error {
	ledger, err := places.Read(a.Dirs.Paths())
	for _, folder := range folders {
		if err == nil && ledger.IsAside(folder.Path) {
			_, err = a.update(ctx, history.Request{Scope: history.Scope{Project: folder.Path}})
		}
	}
	return err
}

// changePlaces carries out the moves that change adds to the ledger.
func (a *App) changePlaces(ctx context.Context, change func(*places.Ledger) error) error {
	paths := a.Dirs.Paths()
	return safefile.Locked(paths.PlacesLock(), func() error {
		ledger, err := places.Read(paths)
		if err != nil {
			return err
		}
		if err := change(ledger); err != nil {
			return err
		}
		if err := ledger.Save(paths); err != nil {
			return err
		}
		return a.carryPending(ctx, ledger)
	})
}

// isJoinOfProject reports whether a move brought a folder to this project, wherever that was at the time.
func (a *App) isJoinOfProject(ledger *places.Ledger, move places.Move) bool {
	if move.Kind != places.Joined && move.Kind != places.Placed || move.Receipt == nil {
		return false
	}
	now, _ := ledger.Follow(move.To, func() time.Time { return move.At })
	return now == a.Project.Identity
}

// ToPart returns the folders that the arguments name, of those that were joined to the project or
// placed in it by clues. With no argument, it returns those of the last join.
func (a *App) ToPart(ctx context.Context, args []string) ([]Folder, error) {
	ledger, err := places.Read(a.Dirs.Paths())
	if err != nil {
		return nil, err
	}
	var sessions []history.SessionFolder
	err = a.ReadHistory(ctx, false, func(ix *history.Index, scope history.Scope) error {
		sessions = ix.SessionFolders(scope.Project)
		return nil
	})
	if err != nil {
		return nil, err
	}
	receipts := map[string]places.Receipt{}
	var last []string
	var lastAt time.Time
	for _, move := range ledger.Moves {
		if !a.isJoinOfProject(ledger, move) {
			continue
		}
		receipts[move.From] = receipts[move.From].Plus(*move.Receipt)
		if move.Kind == places.Joined && !move.At.Equal(lastAt) {
			last, lastAt = nil, move.At
		}
		if move.Kind == places.Joined {
			last = append(last, move.From)
		}
	}
	for _, session := range sessions {
		root := a.namedFolder(session.Root)
		_, isJoined := receipts[root]
		if isJoined && root != a.Project.Identity || session.ByClues {
			receipts[root] = receipts[root].Plus(places.Receipt{Sessions: []int64{session.Key}})
		}
	}

	chosen := map[string]Folder{}
	for path, receipt := range receipts {
		isNamed := slices.ContainsFunc(args, func(arg string) bool { return matches(a.namedFolder(arg), path) })
		if isNamed || len(args) == 0 && slices.Contains(last, path) {
			chosen[path] = Folder{
				Path: path, receipt: receipt,
				Sessions: len(receipt.Sessions), Seeds: len(receipt.Seeds), Lessons: len(receipt.Lessons),
			}
		}
	}
	if len(chosen) == 0 {
		err := errors.New("no such folder has been joined to " + a.Project.Identity)
		return nil, hint.Add(err, `"mull history sessions --json" gives the folder of each of its sessions as "dir"`)
	}
	return sortedFolders(chosen), nil
}

// Part takes folders that ToPart returned out of the project again, with what they brought.
func (a *App) Part(ctx context.Context, folders []Folder) error {
	err := a.changePlaces(ctx, func(ledger *places.Ledger) error {
		for _, folder := range folders {
			ledger.Moves = slices.DeleteFunc(slices.Clone(ledger.Moves), func(move places.Move) bool {
				return move.From == folder.Path && a.isJoinOfProject(ledger, move)
			})
			if _, isTaken := ledger.Find(folder.Path); folder.receipt.Known != nil && !isTaken {
				ledger.Put(*folder.receipt.Known)
			}
			ledger.Moves = append(ledger.Moves, places.Move{
				Kind: places.Parted, From: a.Project.Identity, To: folder.Path, At: a.Clock.Now(),
				Pending: true, Receipt: &folder.receipt,
			})
		}
		return nil
	})
	if err != nil {
		return err
	}
	_, err = a.Index(ctx, false)
	return err
}

// gatherLeftovers has the lessons and seeds that were made of a gone folder's sessions
// follow them, once clues have placed them all in one project.
func (a *App) gatherLeftovers(ctx context.Context) error {
	var placed map[string]string
	err := a.History.Read(ctx, func(ix *history.Index) error {
		placed = ix.PlacedFolders()
		return nil
	})
	if err != nil || len(placed) == 0 {
		return err
	}
	stock, err := a.stockOfFiles()
	if err != nil {
		return err
	}
	maps.DeleteFunc(placed, func(path, _ string) bool { return stock.folder(path).isEmpty() || !places.IsGone(path) })
	if len(placed) == 0 {
		return nil
	}
	return a.changePlaces(ctx, func(ledger *places.Ledger) error {
		for from, to := range placed {
			move := places.Move{Kind: places.Placed, From: from, To: to, At: a.Clock.Now(), Pending: true}
			ledger.Moves = append(ledger.Moves, move)
		}
		return nil
	})
}
