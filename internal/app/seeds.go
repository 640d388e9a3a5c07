package app

import (
	"errors"
	"os"
	"path/filepath"

	"mull/expand"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/text/hint"
	"mull/seeds"
)

// ErrDisabled means that the user has turned mull off.
var ErrDisabled = errors.New("writing seeds is turned off")

// WriteSeed saves a new seed for as long as the settings say.
func (a *App) WriteSeed(scope seeds.Scope, content seeds.Content) (seeds.Seed, error) {
	if err := a.CheckEnabled(); err != nil {
		return seeds.Seed{}, err
	}
	return a.Seeds.Write(scope, content, a.Config.Number(config.TTLHours))
}

// CheckEnabled returns ErrDisabled if the user has turned mull off.
func (a *App) CheckEnabled() error {
	if !a.Config.Bool(config.Enabled) {
		return hint.Add(ErrDisabled, "run: mull config set enabled true")
	}
	return nil
}

// EditSeed replaces what a seed says.
func (a *App) EditSeed(scope seeds.Scope, id string, content seeds.Content) (seeds.Seed, error) {
	if seed, err := a.Seeds.Get(id); err == nil && a.Actor.IsAgent && a.Suggest().IsRepeat(&seed.Entry) {
		return seed, errors.New("only the user can reword a repeat, since its title is offered as their own rule")
	}
	return a.Seeds.Edit(scope, id, content)
}

// ConcludeSeed records what a look at a seed found. resultPath may be empty.
func (a *App) ConcludeSeed(id, conclusion, resultPath string) (seeds.Seed, error) {
	return a.Seeds.Conclude(id, conclusion, resultPath)
}

// WritePlan saves a plan that was made outside mull, and returns its file. It is not marked as waiting.
func (a *App) WritePlan(seedID, plan string) (path string, err error) {
	seed, err := a.Seeds.WriteResult(seedID, plan)
	if err != nil {
		return "", err
	}
	return a.Seeds.PlanPath(seed.ID), nil
}

// SeedChange is something that can be done to one seed, with its opposite if it has one.
type SeedChange struct {
	apply, opposite func(store *seeds.Store, id string) (seeds.Seed, error)
}

// These are the changes that ChangeSeed makes.
var (
	ArchiveSeed   = SeedChange{apply: (*seeds.Store).Archive, opposite: (*seeds.Store).Unarchive}
	UnarchiveSeed = SeedChange{apply: (*seeds.Store).Unarchive, opposite: (*seeds.Store).Archive}
	DeleteSeed    = SeedChange{apply: (*seeds.Store).Delete, opposite: (*seeds.Store).Restore}
	RestoreSeed   = SeedChange{apply: (*seeds.Store).Restore, opposite: (*seeds.Store).Delete}
	WakeSeed      = SeedChange{apply: (*seeds.Store).Wake}
)

// ChangeSeed makes a change to the seed with this id. The Undo is nil if the change has no opposite.
func (a *App) ChangeSeed(id string, change SeedChange) (seeds.Seed, Undo, error) {
	seed, err := change.apply(a.Seeds, id)
	if err != nil || change.opposite == nil {
		return seed, nil, err
	}
	undo := func() error {
		_, err := change.opposite(a.Seeds, seed.ID)
		return err
	}
	return seed, undo, nil
}

// SweepSeeds changes many seeds at once. If it stops at an error, the count and the Undo cover what it had done.
func (a *App) SweepSeeds(scope seeds.Scope, sweep seeds.Sweep) (count int, undo Undo, err error) {
	ids, err := a.Seeds.Sweep(scope, sweep)
	undo = func() error { return a.Seeds.Unsweep(sweep, ids) }
	return len(ids), undo, err
}

// TakeFromInbox removes a file that has been taken in, if it lies in the inbox.
// That frees its name, since an agent's tool will not replace a file that it has not read.
func (a *App) TakeFromInbox(file string) {
	if file == "" {
		return
	}
	folder := filepath.Dir(project.Resolve(a.Project.Dir, file))
	if folder == project.RealPath(a.Dirs.Inbox()) {
		_ = os.Remove(file)
	}
}

// News counts what has arrived since the user last opened the browser.
type News struct {
	Seeds      int
	Plans      int
	FailedRuns int
	// ToReview are the lessons that a model has written.
	ToReview int
}

// News returns what a session that starts should be told of.
func (a *App) News(session string, listing lessons.Listing) News {
	scope := a.Seeds.Scope(a.Project, session)
	newSeeds, plans, err := a.Seeds.Unseen(scope)
	a.Listener.Warn(err)
	news := News{Seeds: newSeeds, Plans: plans}
	for id, job := range expand.Jobs(a.Dirs.State) {
		if job.Failure == "" || !job.Ended.After(a.Seeds.LastSeen(scope)) {
			continue
		}
		seed, err := a.Seeds.Get(id)
		if err == nil && scope.Contains(&seed.Entry) {
			news.FailedRuns++
		}
	}
	waiting := listing.Matching(func(l lessons.Lesson) bool { return l.AwaitsReview() && l.Origin == lessons.ByModel })
	for _, lesson := range waiting {
		if lesson.WrittenAt.After(a.Seeds.LastSeen(scope)) {
			news.ToReview++
		}
	}
	return news
}

// ClearNews records that the user has looked at the seeds, and so needs no word of the plans that have come.
// It ignores a failure, which costs only one needless line.
func (a *App) ClearNews(scope seeds.Scope) {
	_ = a.Seeds.MarkSeen(scope)
	_ = os.Remove(a.Dirs.Paths().FinishedPlans(a.Project.Identity))
}
