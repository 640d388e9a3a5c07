package app

import (
	"errors"
	"os"
	"path/filepath"

	"mull/expand"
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
}

// News returns what a session that starts should be told of.
func (a *App) News(session string) News {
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
	return news
}
