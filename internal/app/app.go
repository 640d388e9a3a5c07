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
	// Clock does not reach seeds, editor, expand or tui, whose promised interfaces take none. They use the system's.
	Clock clock.Clock
	Host  host.Host
	// Actor is who is asking. It is a person unless the caller says otherwise.
	Actor Actor
	// Listener is told of progress, and of problems that do not stop the work.
	Listener Listener
	// EndedSessions are those whose end the host has just reported.
	EndedSessions []string

	// Callers may read the stores, but change them only through the App's methods, which "make lint" checks.
	Seeds   *seeds.Store
	History *history.Store
	Lessons *lessons.Store

	// moveErr says why FollowMoves failed.
	moveErr error
}

// Open returns the App of the project that dir is in. "" is the working directory.
func Open(dirs config.Dirs, dir string, now clock.Clock) (*App, error) {
	found, err := project.Find(dir)
	if err != nil {
		return nil, err
	}
	return New(dirs, found, now), nil
}

// New reads the settings, migrates an older state folder, and follows the project if it has moved.
func New(dirs config.Dirs, p project.Project, now clock.Clock) *App {
	a := WithSettings(dirs, config.Load(dirs), p, now)
	a.FollowMoves(nil)
	return a
}

// WithSettings is New for a caller that has read the settings already, and that calls FollowMoves itself.
func WithSettings(dirs config.Dirs, settings config.Config, p project.Project, now clock.Clock) *App {
	settings = settings.In(p.Identity)
	return Of(dirs, settings, p, seeds.Open(dirs.Store, dirs.State), history.Open(dirs, now), now)
}

// Of returns the App around stores that are open already.
func Of(dirs config.Dirs, settings config.Config, p project.Project, store *seeds.Store, past *history.Store, now clock.Clock) *App {
	return &App{
		Dirs:     dirs,
		Config:   settings,
		Project:  p,
		Clock:    now,
		Host:     hosts.Default(dirs),
		Listener: silence{},
		Seeds:    store,
		History:  past,
		Lessons:  lessons.Open(dirs.Paths(), p, now),
	}
}

// Close is for a process about to end, or a caller that is done with the App.
func (a *App) Close() { a.History.Close() }

// Problems returns what the user should hear of before any command: damaged settings, or a failed migration or move.
func (a *App) Problems() []error {
	problems := slices.Clone(a.Config.Problems)
	if err := a.Dirs.Paths().Migrate(a.Project.Identity); err != nil {
		problems = append(problems, err)
	} else if a.moveErr != nil {
		problems = append(problems, a.moveErr)
	}
	return problems
}

// HistoryScope is the project's history, or that of all projects.
func (a *App) HistoryScope(all bool) history.Scope {
	return history.Scope{Project: a.Project.Identity, All: all}
}

// SeedScope is the project's seeds, or those of all projects.
func (a *App) SeedScope(all bool) seeds.Scope {
	scope := a.Seeds.Scope(a.Project, "")
	scope.All = all
	return scope
}

// Scope is the project's own history.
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
