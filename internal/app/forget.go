package app

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/expand"
	"mull/internal/app/triggers"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/recall/given"
	"mull/internal/recall/journal"
	"mull/seeds"
)

// ForgetTarget is one session, by its whole id, or else all of a scope.
type ForgetTarget = history.ForgetTarget

// Forgotten counts what was removed.
type Forgotten struct {
	history.Forgetting
	Seeds   int `json:"seeds"`
	Lessons int `json:"lessons"`
	// Kept are the lessons that cite it and stay, since they are shared or a person's.
	Kept []string `json:"kept_lessons"`
}

// forgetting is the removal of one target. Each step removes what it would be found by last,
// and so can be repeated after a kill.
type forgetting struct {
	*App
	target ForgetTarget
	result Forgotten
	// tasks are the ids of those that go.
	tasks []string
}

// run removes the target from the index, and before that what was made of it, which is found through the index.
func (f *forgetting) run(ctx context.Context) (derivedErr, indexErr error) {
	// Any project's lessons may cite a session.
	projects, err := f.Each(ctx, f.target.Scope.All || f.target.Session != "")
	if err != nil {
		return nil, err
	}
	derivedErr = f.removeDerived(ctx, projects)
	f.result.Forgetting, indexErr = f.History.Forget(ctx, f.target)
	return derivedErr, indexErr
}

// removeDerived goes on after a failure, so that as little as possible is left, and returns the first.
func (f *forgetting) removeDerived(ctx context.Context, projects []*App) error {
	problems := []error{f.findTasks(ctx), f.removeSeeds()}
	for _, each := range projects {
		lessonKeys, err := f.removeLessons(each.Lessons)
		problems = append(problems, err, f.amendDecisions(each, lessonKeys))
	}
	f.removeBackups()
	f.emptyInbox()
	problems = append(problems, f.removeLogEntries())
	return cmp.Or(problems...)
}

func (f *forgetting) findTasks(ctx context.Context) error {
	return f.History.Read(ctx, func(ix *history.Index) error {
		f.tasks = nil
		note := func(task history.Task) { f.tasks = append(f.tasks, task.ID) }
		if f.target.Session == "" {
			ix.EachTask(f.target.Scope, note)
			return nil
		}
		for _, task := range ix.TasksOf(f.target.Session) {
			note(task)
		}
		return nil
	})
}

// removeSeeds removes the suggested seeds that rest on the target, with the runs that quote them.
func (f *forgetting) removeSeeds() error {
	scope := f.SeedScope(f.target.Scope.All)
	citesSession := func(source seeds.Source) bool { return source.Session == f.target.Session }
	restsOnTarget := func(seed seeds.Seed) bool {
		if f.target.Session == "" {
			return scope.Contains(&seed.Entry)
		}
		return slices.ContainsFunc(seed.Sources(), citesSession)
	}
	ids, err := f.Seeds.Purge(func(seed seeds.Seed) bool {
		doomed := seed.Suggested && restsOnTarget(seed)
		// The user's own seed stays, but its runs were given the turns that it cites.
		if doomed || (len(seed.Sources()) > 0 && restsOnTarget(seed)) {
			expand.PurgeRuns(f.Dirs.State, []string{seed.ID})
		}
		return doomed
	})
	f.result.Seeds = len(ids)
	return err
}

// drawsOn reports whether a lesson cites the session or, with none named, was made from any history.
func (f *forgetting) drawsOn(lesson lessons.Lesson) bool {
	if f.target.Session != "" {
		return slices.Contains(lesson.Sessions(), f.target.Session)
	}
	return len(lesson.Sessions()) > 0 || lesson.Origin == lessons.ByHistory || lesson.Origin == lessons.ByModel
}

// removeLessons removes the private lessons that draw on the target, and such changes to shared ones.
// It returns the keys of the former.
func (f *forgetting) removeLessons(store *lessons.Store) (keys []string, err error) {
	if !safefile.Exists(store.PrivateDir()) && !safefile.Exists(store.SharedDir()) {
		return nil, nil
	}
	defer store.DropCaches()
	_, err = store.Unreviewed(func(c *lessons.Change) error {
		var problems []error
		for _, lesson := range c.Lessons {
			isUsersOwn := lesson.Vouched() && !lesson.Shared
			if isUsersOwn || !f.drawsOn(lesson) {
				continue
			}
			if !lesson.Shared {
				removeCopyOfBriefing(store.Project.Root)
				keys = append(keys, lesson.Key)
			}
			problems = append(problems, c.Remove(lesson.ID))
		}
		return cmp.Or(problems...)
	})
	f.result.Lessons += len(keys)
	for _, lesson := range store.Scan().Lessons {
		if f.drawsOn(lesson) {
			f.result.Kept = append(f.result.Kept, lesson.ID)
		}
	}
	return keys, err
}

// removeCopyOfBriefing removes what "mull context" wrote, and follows no link out of the project.
func removeCopyOfBriefing(root string) {
	path := filepath.Join(root, lessons.Folder, lessons.ContextFile)
	if project.RealPath(path) == path {
		_ = os.Remove(path)
	}
}

// removeBackups removes the backups of deleted lessons.
// A backup does not say whose it is, so with no session named all go that history made.
func (f *forgetting) removeBackups() {
	removeFiles(f.Dirs.Paths().Backups(), func(path string) bool {
		data, _ := lessons.MaxPageSize.Read(path)
		page, err := lessons.ParsePage(data)
		return err == nil && !page.Vouched() && f.drawsOn(page.Lesson)
	})
}

// emptyInbox removes what the session's agent left there, which it names after the session.
func (f *forgetting) emptyInbox() {
	removeFiles(f.Dirs.Inbox(), func(path string) bool {
		if f.target.Session == "" {
			return f.target.Scope.All
		}
		return strings.HasPrefix(filepath.Base(path), f.target.Session)
	})
}

func removeFiles(dir string, doomed func(path string) bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if doomed(path) {
			_ = os.Remove(path)
		}
	}
}

// removeLogEntries removes the records of what the sessions were given.
func (f *forgetting) removeLogEntries() error {
	identity := f.Project.Identity
	if f.target.Scope.All {
		identity = ""
	}
	givenErr := given.Forget(f.Dirs.Paths(), identity, f.target.Session)
	journalErr := journal.Forget(f.Dirs.Paths(), identity, f.target.Session)
	triggersErr := triggers.Forget(f.Dirs.Paths(), identity, f.target.Session)
	return cmp.Or(givenErr, journalErr, triggersErr)
}
