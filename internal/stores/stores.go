// Package stores hands one project's stores, together, to the work that joins them.
package stores

import (
	"context"
	"slices"

	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/seeds"
)

// Set is everything that mull keeps, as seen from one project.
type Set struct {
	Dirs    config.Dirs
	Config  config.Config
	Project project.Project
	Seeds   *seeds.Store
	History *history.Store
	Lessons *lessons.Store
}

// Open touches no file.
func Open(dirs config.Dirs, settings config.Config, p project.Project) Set {
	return Set{dirs, settings, p, seeds.Open(dirs.Store, dirs.State), history.Open(dirs, settings), lessons.Open(dirs.State, p)}
}

// Scope is the project's history.
func (s Set) Scope() history.Scope { return history.Scope{Project: s.Project.Identity} }

// In returns the stores as seen from the project with that identity.
func (s Set) In(identity string) Set {
	if identity != s.Project.Identity {
		s.Project, _ = project.Find(identity) // which fails only for a relative path
		s.Lessons = lessons.Open(s.Dirs.State, s.Project)
	}
	return s
}

// Each returns the set itself or, for all, one for every project that has history or lessons.
func (s Set) Each(ctx context.Context, all bool) (sets []Set, err error) {
	identities := []string{s.Project.Identity}
	if all {
		identities = append(identities, lessons.Projects(s.Dirs.State)...)
	}
	if all && s.History.Exists() {
		err = s.History.Read(ctx, func(ix *history.Index) error { identities = append(identities, ix.Projects()...); return nil })
	}
	for _, identity := range slices.Compact(slices.Sorted(slices.Values(identities))) {
		sets = append(sets, s.In(identity))
	}
	return sets, err
}
