package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/project/places"
	"mull/internal/text/hint"
)

// ToJoin returns the folders that the arguments name, with what each would bring to the project.
// An argument stands for all gone folders below it too, and may be a pattern. likely adds the likely ones.
func (a *App) ToJoin(ctx context.Context, args []string, likely bool) ([]Folder, error) {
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
	for _, folder := range gone {
		if likely && folder.Likely {
			chosen[folder.Path] = folder
		}
	}
	for _, arg := range args {
		named := a.namedFolder(arg)
		found := false
		for _, folder := range gone {
			if matches(named, folder.Path) {
				chosen[folder.Path] = folder
				found = true
			}
		}
		// A folder that is not listed can still be named: seeds do not say which path they were filed under.
		if named != a.Project.Identity && (!found || places.IsGone(named)) {
			if folder := stock.folder(named); !folder.isEmpty() || stock.ranIn(ctx, named) > 0 {
				chosen[named] = folder
				found = true
			}
		}
		if !found {
			err := fmt.Errorf("mull has nothing of %s that this project lacks", arg)
			return nil, hint.Add(err, `"mull join" lists the folders that are gone`)
		}
	}
	if len(chosen) == 0 {
		return nil, hint.Add(errors.New("no folder is likely to be this project's"), `"mull join" lists the folders that are gone`)
	}
	var folders []Folder
	for _, path := range slices.Sorted(maps.Keys(chosen)) {
		folder := chosen[path]
		folder.Sessions = max(folder.Sessions, stock.ranIn(ctx, path))
		folders = append(folders, folder)
	}
	return folders, nil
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
	paths := a.Dirs.Paths()
	err := safefile.Locked(paths.PlacesLock(), func() error {
		ledger, err := places.Read(paths)
		if err != nil {
			return err
		}
		for _, folder := range folders {
			ledger.Join(folder.Path, a.Project.Identity, a.Clock.Now())
		}
		if err := ledger.Save(paths); err != nil {
			return err
		}
		return a.carryPending(ctx, ledger)
	})
	if err != nil {
		return err
	}
	_, err = a.Index(ctx, false)
	return err
}
