package app

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/expand"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/lessons/ingest"
	"mull/internal/project"
	"mull/internal/recall/given"
	"mull/internal/recall/journal"
	"mull/seeds"
)

// ForgetTarget is one session, by its whole id, or else all of a scope.
type ForgetTarget struct {
	Session string
	Scope   history.Scope
}

// Forgotten counts what was removed.
type Forgotten struct {
	history.Forgetting
	Seeds   int `json:"seeds"`
	Lessons int `json:"lessons"`
	// Kept are the lessons that cite it and stay, since they are shared or a person's.
	Kept []string `json:"kept_lessons"`
}

// Forget forgets the target.
func (s *App) Forget(ctx context.Context, target ForgetTarget) (result Forgotten, err error) {
	result.Kept, s = []string{}, s.In(cmp.Or(target.Scope.Project, s.Project.Identity))
	projects, err := s.Each(ctx, target.Scope.All || target.Session != "")
	if err != nil {
		return result, err
	}
	scope := s.Seeds.Scope(s.Project, "")
	scope.All = target.Scope.All
	// History goes last: if this stops halfway, the session is still there to be named again.
	err = safefile.Locked(s.History.DerivedLock(), func() error {
		ids, err := s.Seeds.Purge(func(seed seeds.Seed) bool {
			if target.Session == "" {
				return seed.Suggested && scope.Contains(&seed.Entry)
			}
			return seed.Suggested && slices.ContainsFunc(seed.Sources(), func(s seeds.Source) bool { return s.Session == target.Session })
		})
		expand.PurgeRuns(s.Dirs.State, ids)
		for _, each := range projects {
			err = cmp.Or(err, result.purgeLessons(each.Lessons, target.Session))
		}
		err = cmp.Or(err, s.purgeCopies(target))
		if result.Seeds = len(ids); err != nil {
			return err
		}
		result.Forgetting, err = s.History.Forget(ctx, target.Scope, target.Session)
		return err
	})
	return result, err
}

// drawsOn reports whether a lesson cites a session or, with none named, was made from any history.
func drawsOn(l lessons.Lesson, session string) bool {
	if session != "" {
		return slices.Contains(l.Sessions(), session)
	}
	return len(l.Sessions()) > 0 || l.Origin == lessons.ByHistory || l.Origin == lessons.ByModel
}

// purgeLessons removes the private lessons that draw on a session, and such changes to shared ones.
func (r *Forgotten) purgeLessons(store *lessons.Store, session string) error {
	if !safefile.Exists(store.PrivateDir()) && !safefile.Exists(store.SharedDir()) {
		return nil
	}
	defer store.DropCaches()
	var keys []string
	_, err := store.Unreviewed(func(c *lessons.Change) (err error) {
		for _, l := range c.Lessons {
			if !drawsOn(l, session) || l.Vouched() && !l.Shared {
				continue
			}
			if err = cmp.Or(err, c.Remove(l.ID)); !l.Shared {
				r.Lessons, keys = r.Lessons+1, append(keys, l.Key)
			}
		}
		return err
	})
	for _, l := range store.Scan().Lessons {
		if drawsOn(l, session) {
			r.Kept = append(r.Kept, l.ID)
		}
	}
	// The copy of the briefing, which "mull context" writes again.
	if copied := filepath.Join(store.Project.Root, lessons.Folder, lessons.ContextFile); len(keys) > 0 && project.RealPath(copied) == copied {
		_ = os.Remove(copied)
	}
	return cmp.Or(err, ingest.Forget(store, session, keys))
}

// purgeCopies removes the backups of deleted lessons, what an agent left in the inbox, and the logs of what sessions were given.
// A backup does not say whose it is, so with no session named all go that history made.
func (s *App) purgeCopies(target ForgetTarget) error {
	remove := func(dir string, doomed func(path string) bool) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if path := filepath.Join(dir, entry.Name()); doomed(path) {
				_ = os.Remove(path)
			}
		}
	}
	remove(s.Dirs.Paths().Backups(), func(path string) bool {
		data, _ := safefile.Read(path, lessons.MaxPageSize)
		page, err := lessons.ParsePage(data)
		return err == nil && !page.Vouched() && drawsOn(page.Lesson, target.Session)
	})
	remove(s.Dirs.Inbox(), func(path string) bool {
		return target.Session != "" && strings.HasPrefix(filepath.Base(path), target.Session) || target.Session == "" && target.Scope.All
	})
	identity := s.Project.Identity
	if target.Scope.All {
		identity = ""
	}
	return cmp.Or(given.Forget(s.Dirs.Paths(), identity, target.Session), journal.Forget(s.Dirs.Paths(), identity, target.Session))
}
