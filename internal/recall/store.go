package recall

import (
	"context"
	"slices"
	"strconv"
	"time"

	"mull/internal/files/cache"
	"mull/internal/files/safefile"
	"mull/internal/history"
)

// A project's memory is kept in two parts, so that a turn costs only what is new.
//
// The settled part has every session as it was at the last rebuild: a table of the tasks, which each prompt
// searches, and the tasks' details and the fixes, of which a hook reads only those that it needs.
// The recent part has the sessions that have changed since, and each replaces its settled self.
// When the recent part has grown large, all is rebuilt.
//
// The recent part is written last and read first. Whoever meets a rebuild halfway therefore pairs an
// old recent part with a newer settled one, which loses no session.

// memoryVersion must be raised whenever what the files hold, or how words are cut, changes.
const memoryVersion = 6

// recentPart is the part of the memory that each update rewrites.
type recentPart struct {
	// Revision is the state of the index that the whole memory reflects.
	Revision history.Revision
	// Bounds are those that the index was read within.
	Bounds string
	// DetailShards and FixShards count the files of the settled part.
	DetailShards, FixShards int

	Sessions []sessionRecord
}

// isLarge reports whether it is time for a rebuild. A few long sessions alone never call for one,
// since their next turns would bring them straight back.
func (r recentPart) isLarge() bool {
	const fewSessions, mostEntries = 8, 400
	entries := len(r.Sessions)
	for _, session := range r.Sessions {
		entries += len(session.Tasks)
	}
	return len(r.Sessions) > fewSessions && entries > mostEntries
}

// replaced returns the ids of the sessions whose settled records no longer count.
func (r recentPart) replaced() map[string]bool {
	ids := make(map[string]bool, len(r.Sessions))
	for _, session := range r.Sessions {
		ids[session.ID] = true
	}
	return ids
}

// memoryFormat names the version of history's rules too, so that new rules rebuild the memory.
func memoryFormat() string {
	return "recall " + strconv.Itoa(memoryVersion) + ", rules " + strconv.Itoa(history.RulesVersion)
}

func (s Recaller) recentFile() cache.File[recentPart] {
	return cache.File[recentPart]{Path: s.Paths.RecallRecent(s.Project.Identity), Format: memoryFormat()}
}

func (s Recaller) tasksFile() cache.File[*taskTable] {
	return cache.File[*taskTable]{Path: s.Paths.RecallTasks(s.Project.Identity), Format: memoryFormat()}
}

// detailShards has the details of each settled session's tasks.
func (s Recaller) detailShards(recent recentPart) shards[taskRecord] {
	return shards[taskRecord]{files: s.Paths.RecallDetails(s.Project.Identity), count: recent.DetailShards}
}

// fixShards has the settled fixes of each signature.
func (s Recaller) fixShards(recent recentPart) shards[Fix] {
	return shards[Fix]{files: s.Paths.RecallFixes(s.Project.Identity), count: recent.FixShards}
}

// Update brings the memory up to date with the index. It reads only the sessions that have changed,
// and does not load the settled part.
func (s Recaller) Update(ctx context.Context) error {
	// With nothing new, there is no need to wait for the lock.
	current, err := s.isCurrent(ctx)
	if err != nil || current {
		return err
	}
	return safefile.Locked(s.History.DerivedLock(), func() error {
		recent, ok := s.recentToUpdate()
		if !ok {
			return s.rebuild(ctx)
		}
		updated, ok, err := s.withChanges(ctx, recent)
		if err != nil {
			return err
		}
		if !ok {
			return s.rebuild(ctx)
		}
		return s.recentFile().Save(updated)
	})
}

func (s Recaller) isCurrent(ctx context.Context) (current bool, err error) {
	recent, ok := s.recentToUpdate()
	// The index is read even without a memory, so that any repair of it is done before the lock is taken.
	err = s.History.Read(ctx, func(ix *history.Index) error {
		current = ok && ix.Revision(s.scope()) == recent.Revision && ix.Bounds() == recent.Bounds
		return nil
	})
	return current, err
}

// recentToUpdate returns the recent part, unless it or the settled tasks are missing.
func (s Recaller) recentToUpdate() (recentPart, bool) {
	recent, ok := s.recentFile().Load()
	return recent, ok && safefile.Exists(s.tasksFile().Path)
}

// withChanges returns the recent part with what has changed since. If ok is false, a rebuild is due instead.
func (s Recaller) withChanges(ctx context.Context, recent recentPart) (updated recentPart, ok bool, err error) {
	err = s.History.Read(ctx, func(ix *history.Index) error {
		ok = false
		changes := ix.ChangesSince(s.scope(), recent.Revision)
		if changes.Everything || ix.Bounds() != recent.Bounds {
			return nil
		}
		updated = recent
		updated.Revision = ix.Revision(s.scope())
		updated.Sessions = nil
		for _, session := range recent.Sessions {
			if !slices.Contains(changes.Sessions, session.ID) {
				updated.Sessions = append(updated.Sessions, session)
			}
		}
		for _, id := range changes.Sessions {
			updated.Sessions = append(updated.Sessions, s.readChanged(ix, id))
			if updated.isLarge() {
				return nil
			}
		}
		ok = true
		return nil
	})
	return updated, ok, err
}

func (s Recaller) readChanged(ix *history.Index, id string) sessionRecord {
	session, err := ix.Session(id)
	if err != nil || session.ID != id || session.Project != s.Project.Identity {
		return sessionRecord{ID: id, Gone: true}
	}
	return readSession(ix, session)
}

// wholeMemory is a memory that has just been built, in which every session is settled.
type wholeMemory struct {
	recent recentPart
	tasks  *taskTable
	// details are by session, and fixes by signature.
	details map[string][]taskRecord
	fixes   map[string][]Fix
}

func (w wholeMemory) memory() *Memory {
	return newMemory(w.tasks, w.recent, func(session string) []taskRecord { return w.details[session] })
}

func (s Recaller) build(ctx context.Context) (whole wholeMemory, err error) {
	err = s.History.Read(ctx, func(ix *history.Index) error {
		whole = wholeMemory{
			recent:  recentPart{Revision: ix.Revision(s.scope()), Bounds: ix.Bounds()},
			details: map[string][]taskRecord{},
			fixes:   map[string][]Fix{},
		}
		tasks := newTableBuilder()
		for _, session := range ix.Sessions(s.scope(), time.Time{}) {
			record := readSession(ix, session)
			tasks.add(record)
			whole.details[record.ID] = record.Tasks
			for _, fix := range record.Fixes {
				whole.fixes[fix.Signature] = append(whole.fixes[fix.Signature], fix)
			}
		}
		whole.tasks = tasks.finish()
		return nil
	})
	return whole, err
}

// rebuild replaces the memory's files. The caller holds the lock.
func (s Recaller) rebuild(ctx context.Context) error {
	whole, err := s.build(ctx)
	if err != nil {
		return err
	}
	whole.recent.DetailShards, err = saveShards(s.Paths.RecallDetails(s.Project.Identity), whole.details)
	if err != nil {
		return err
	}
	whole.recent.FixShards, err = saveShards(s.Paths.RecallFixes(s.Project.Identity), whole.fixes)
	if err != nil {
		return err
	}
	if err := s.tasksFile().Save(whole.tasks); err != nil {
		return err
	}
	return s.recentFile().Save(whole.recent)
}
