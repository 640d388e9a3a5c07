// Package app is the one way into mull, for the commands, the browser, the hooks and the MCP server.
//
// An App is mull as seen from one project. It holds the clock, the actor and the budget, and has
// every rule that joins two stores or depends on who is asking. Its callers parse and print.
package app

import (
	"context"
	"slices"

	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/host/hosts"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/system/clock"
	"mull/seeds"
)

// App is mull as seen from one project.
type App struct {
	Dirs    config.Dirs
	Config  config.Config
	Project project.Project
	Clock   clock.Clock
	Host    host.Host

	Seeds   *seeds.Store
	History *history.Store
	Lessons *lessons.Store
}

// New reads the settings, and opens no store.
func New(dirs config.Dirs, p project.Project, now clock.Clock) *App {
	settings := config.Load(dirs).In(p.Identity)
	return Of(dirs, settings, p, seeds.Open(dirs.Store, dirs.State), history.Open(dirs, settings, now), now)
}

// Of returns the App around stores that are open already.
func Of(dirs config.Dirs, settings config.Config, p project.Project, store *seeds.Store, past *history.Store, now clock.Clock) *App {
	return &App{
		Dirs:    dirs,
		Config:  settings,
		Project: p,
		Clock:   now,
		Host:    hosts.Default(dirs),
		Seeds:   store,
		History: past,
		Lessons: lessons.Open(dirs.Paths(), p, now),
	}
}

// Scope is the project's history.
func (a *App) Scope() history.Scope { return history.Scope{Project: a.Project.Identity} }

// In returns the App as seen from the project with that identity.
func (a *App) In(identity string) *App {
	if identity == a.Project.Identity {
		return a
	}
	other := *a
	other.Project, _ = project.Find(identity) // It fails only for a relative path.
	other.Lessons = lessons.Open(a.Dirs.Paths(), other.Project, a.Clock)
	return &other
}

// Each returns the App itself or, for all, one for every project that has history or lessons.
func (a *App) Each(ctx context.Context, all bool) (apps []*App, err error) {
	identities := []string{a.Project.Identity}
	if all {
		identities = append(identities, lessons.Projects(a.Dirs.Paths())...)
	}
	if all && a.History.Exists() {
		err = a.History.Read(ctx, func(ix *history.Index) error {
			identities = append(identities, ix.Projects()...)
			return nil
		})
	}
	slices.Sort(identities)
	for _, identity := range slices.Compact(identities) {
		apps = append(apps, a.In(identity))
	}
	return apps, err
}
