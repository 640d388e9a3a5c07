package app

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/project/places"
	"mull/internal/system/git"
	"mull/internal/text/hint"
)

// FollowMoves makes sure that what is filed under the project's path is that of the folder which lies there now.
// Unless something has changed, it reads one small file. A failure is among the Problems.
//
// beforeLongWork, if set, is called before the index is opened. A hook, which may be cut off, asks for an updater in it.
func (a *App) FollowMoves(beforeLongWork func()) {
	paths := a.Dirs.Paths()
	if paths == "" || places.IsSettled(paths, a.Project.Identity) {
		a.moveErr = nil
		return
	}
	stamp := places.Stamp(a.Project.Identity)
	survey := survey{App: a, beforeLongWork: beforeLongWork}
	a.moveErr = survey.run(context.Background(), false)
	if a.moveErr == nil && survey.isSaved {
		places.MarkSettled(paths, a.Project.Identity, stamp)
	}
}

var errNotCarried = errors.New("cannot take a project's seeds, lessons and history")

// followBeforeReading is FollowMoves before an update of the index, which would otherwise mix
// the histories of two repositories that have had one path. It fails if a move is left unfinished.
func (a *App) followBeforeReading(ctx context.Context, all bool) error {
	err := a.moveErr
	if all && err == nil {
		survey := survey{App: a}
		err = survey.run(ctx, true)
	}
	if errors.Is(err, errNotCarried) {
		return err
	}
	return nil
}

// survey is one comparison of the ledger of places with the disk.
type survey struct {
	*App
	beforeLongWork func()
	// isSaved is set once the ledger is up to date, and err if the index could not be read.
	isSaved bool
	err     error
}

func (s *survey) run(ctx context.Context, all bool) error {
	paths := s.Dirs.Paths()
	isLocked := false
	err := safefile.Locked(paths.PlacesLock(), func() error {
		isLocked = true
		ledger, err := places.Read(paths)
		if err != nil {
			return err
		}
		if err := s.finishMoves(ctx, ledger); err != nil {
			return err
		}
		before := jsondoc.Marshal(ledger)
		s.observe(ctx, ledger, all)
		if s.err != nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), s.err)
		}
		if !bytes.Equal(before, jsondoc.Marshal(ledger)) {
			err = ledger.Save(paths)
		}
		s.isSaved = err == nil
		// A folder that is only new can be noted another time.
		if err != nil && ledger.HasPending() {
			return err
		}
		return s.finishMoves(ctx, ledger)
	})
	if !isLocked && !safefile.Held(paths.PlacesLock()) {
		return nil // The state folder cannot be written, so nothing in it can come to harm.
	}
	return err
}

func (s *survey) finishMoves(ctx context.Context, ledger *places.Ledger) error {
	if !ledger.HasPending() {
		return nil
	}
	s.announceLongWork()
	return s.carryPending(ctx, ledger)
}

func (s *survey) announceLongWork() {
	if s.beforeLongWork != nil {
		s.beforeLongWork()
		s.beforeLongWork = nil
	}
}

func (s *survey) readIndex(ctx context.Context, use func(*history.Index)) {
	if s.err != nil || !s.History.Exists() {
		return
	}
	s.announceLongWork()
	s.err = s.History.Read(history.WithHidden(history.WithPatience(ctx, indexPatience)), func(ix *history.Index) error {
		use(ix)
		return nil
	})
}

// observer reads a project's log from the index only when it is asked for.
func (s *survey) observer(ctx context.Context, ledger *places.Ledger) places.Observer {
	logs := map[string][]git.Commit{}
	return places.Observer{Ledger: ledger, Now: s.Clock.Now(), Log: func(path string) []git.Commit {
		if _, isRead := logs[path]; !isRead {
			s.readIndex(ctx, func(ix *history.Index) { logs[path] = ix.NewestCommits(path) })
		}
		return logs[path]
	}}
}

func (s *survey) observe(ctx context.Context, ledger *places.Ledger, all bool) {
	observer := s.observer(ctx, ledger)
	var stored []string
	if all || !ledger.Surveyed || project.IsOnDrive(s.Project.Identity) {
		stored = s.storedProjects(ctx, observer)
	}
	observer.Notice(ctx, s.Project.Identity)
	if all {
		for _, identity := range stored {
			if found, _ := project.Find(identity); found.Identity == identity {
				observer.Notice(ctx, identity)
			}
		}
	}
}

// storedProjects returns those that have history or lessons, and puts each under its one spelling.
// The first time, it also enters in the ledger the repositories that an earlier mull has indexed.
func (s *survey) storedProjects(ctx context.Context, observer places.Observer) []string {
	identities := lessons.Projects(s.Dirs.Paths())
	var holdings []history.Holding
	var updated time.Time
	s.readIndex(ctx, func(ix *history.Index) {
		holdings = ix.Holdings()
		updated = ix.Updated()
	})
	for _, holding := range holdings {
		identities = append(identities, holding.Project)
		if observer.Surveyed || holding.Commits == 0 {
			continue
		}
		if log := observer.Log(holding.Project); len(log) > 0 {
			seen := time.UnixMilli(min(holding.Last, updated.UnixMilli()))
			observer.Put(places.Known{Path: holding.Project, Seen: seen, Head: log[0].ID})
		}
	}
	observer.Surveyed = true
	observer.Respell(identities)
	return identities
}

// carryPending carries out the moves that the ledger lists, in their order. The caller holds its lock.
func (a *App) carryPending(ctx context.Context, ledger *places.Ledger) error {
	defer a.reloadSettings()
	ctx = history.WithHidden(history.WithPatience(ctx, indexPatience))
	// A forgetting that was stopped names its project by the old path.
	a.Listener.Warn(a.FinishForgetting(ctx))
	for i := range ledger.Moves {
		move := &ledger.Moves[i]
		if !move.Pending {
			continue
		}
		if err := a.carry(ctx, *move, ledger); err != nil {
			err = fmt.Errorf("%w from %s to %s: %w", errNotCarried, move.From, move.To, err)
			return hint.Add(err, "nothing is lost; once that is mended, the next command goes on from there")
		}
		move.Pending = false
		if err := ledger.Save(a.Dirs.Paths()); err != nil {
			return err
		}
	}
	return nil
}

func (a *App) reloadSettings() {
	a.Config = config.Load(a.Dirs).In(a.Project.Identity)
}
