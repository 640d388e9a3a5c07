package history

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"strconv"
	"time"

	"mull/internal/project/decisions"
	"mull/internal/text/hint"
)

const endOfTime = math.MaxInt64

// forgotten is what the user has asked mull to forget. It is kept outside the index, so
// that a rebuild does not undo it, and as hashes, so that it names nothing.
type forgotten struct {
	// Until has, by project and under "all", the time up to which nothing is read.
	Until    map[string]int64 `json:"until,omitempty"`
	Sessions []int64          `json:"sessions,omitempty"`
	// Records are those of the forgotten sessions, and their titles, which a fork would bring back.
	Records []int64 `json:"records,omitempty"`
}

func (s *Store) readForgotten() (f forgotten, err error) {
	if err := s.decisions.Read(decisions.Forgotten, &f); err != nil {
		return f, err
	}
	slices.Sort(f.Sessions)
	slices.Sort(f.Records)
	return f, nil
}

func projectName(identity string) string {
	if identity == "" {
		return "all"
	}
	return strconv.FormatUint(uint64(keyOf(identity)), 16)
}

func titleKey(title string) int64 { return keyOf("title", title) }

func (f forgotten) hasSession(id string) bool {
	_, found := slices.BinarySearch(f.Sessions, keyOf(id))
	return found
}

// recordsOf returns the test for a record or a commit of one project.
func (f forgotten) recordsOf(project string) func(key, time int64) bool {
	until := max(f.Until[projectName("")], f.Until[projectName(project)])
	return func(key, time int64) bool {
		_, found := slices.BinarySearch(f.Records, key)
		return found || until > 0 && time <= until
	}
}

// Forgetting counts what was removed.
type Forgetting struct {
	Sessions int `json:"sessions"`
	Commits  int `json:"commits"`
}

// Forget removes for good one session, by its whole id, or with no id all that has happened in the scope so far.
func (s *Store) Forget(ctx context.Context, scope Scope, id string) (removed Forgetting, err error) {
	err = s.write(ctx, func(ix *Index) error {
		f, err := s.readForgotten()
		if err != nil {
			return err
		}
		sessions := []int64{keyOf(id)}
		if id == "" {
			sessions = column[int64](ix, "SELECT key FROM sessions WHERE ?1 IN ('', project)", scope.only())
			// A commit may be dated ahead of this clock.
			newest := ix.number("SELECT coalesce(max(time), 0) FROM commits WHERE ?1 IN ('', project) AND time < ?2", scope.only(), s.clock.Now().Add(time.Minute).UnixMilli())
			put(&f.Until, projectName(scope.only()), max(s.clock.Now().UnixMilli(), int64(newest), f.Until[projectName(scope.only())]))
		} else {
			f.Records = append(f.Records, column[int64](ix, "SELECT key FROM records WHERE session = ?", keyOf(id))...)
		}
		for _, title := range column[string](ix, "SELECT name FROM sessions WHERE name != '' AND key IN (SELECT value FROM json_each(nullif(?, '')))", list(sessions)) {
			f.Records = append(f.Records, titleKey(title))
		}
		if ix.err != nil {
			return ix.err
		}
		f.Sessions = slices.Compact(slices.Sorted(slices.Values(append(f.Sessions, sessions...))))
		// First, so that whatever stops the rest, nothing is read again.
		if err := s.decisions.Write(decisions.Forgotten, f); err != nil {
			return err
		}
		ix.change(func() {
			if id == "" {
				ix.removeSessions(sessions)
			} else {
				ix.removeWithTraces(id)
			}
			if removed.Sessions = len(sessions); id == "" {
				removed.Commits = ix.removeCommits(scope.only(), endOfTime)
				ix.exec("UPDATE sources SET state = '' WHERE ?1 = '' OR project = ?2", scope.only(), keyOf(scope.Project))
			}
			// The copies of what lives elsewhere may quote it, and are made again when needed.
			ix.exec("DELETE FROM documents WHERE kind NOT IN (?, ?)", SessionHit, CommitHit)
		})
		s.scrub(ix)
		return nil
	})
	return removed, err
}

// removeWithTraces also removes what a session's forks have taken over from it. A fork of
// a fork names the first session as its parent, so those are looked at too.
func (ix *Index) removeWithTraces(id string) {
	forks := column[int64](ix, "SELECT key FROM sessions WHERE id != ?1 AND parent != '' AND parent IN (?1, (SELECT parent FROM sessions WHERE key = ?2))", id, keyOf(id))
	ix.exec("DELETE FROM signals WHERE key IN (SELECT fix FROM signals WHERE session = ?)", keyOf(id))
	name := ix.text("SELECT name FROM sessions WHERE key = ?", keyOf(id))
	ix.removeSessions([]int64{keyOf(id)})
	for _, fork := range forks {
		ix.exec(`UPDATE signals SET reply = '' WHERE session = ?1
			AND reply = (SELECT reply FROM signals WHERE session = ?1 AND kind = 'correction' ORDER BY time, line LIMIT 1)`, fork)
		ix.exec("UPDATE sessions SET todos = '', name = iif(name = ?, '', name) WHERE key = ?", name, fork)
		// Reading it again brings back the work items that are its own.
		ix.exec("UPDATE sources SET state = '', stamp = 0 WHERE session = ?", fork)
		ix.sumUp(fork)
	}
}

// sessionTables are those with a column named session, less the sources.
var sessionTables = []string{"messages", "calls", "usage", "tasks", "signals", "checkpoints", "documents", "records"}

func (ix *Index) removeSessions(keys []int64) {
	if len(keys) == 0 {
		return
	}
	const listed = " IN (SELECT value FROM json_each(?1))"
	for _, table := range sessionTables {
		ix.exec("DELETE FROM "+table+" WHERE session"+listed, list(keys))
	}
	// A fork's progress may hold words of its parent's, and it owns the shared records if they are read again.
	forks := "SELECT key FROM sessions WHERE parent IN (SELECT id FROM sessions WHERE key" + listed + ")"
	ix.exec("UPDATE sources SET state = '' WHERE session IN ("+forks+")", list(keys))
	ix.exec("UPDATE sessions SET parent = '' WHERE key IN ("+forks+")", list(keys))
	ix.exec("DELETE FROM sessions WHERE key"+listed, list(keys))
	ix.exec("UPDATE sources SET session = 0, state = '', torn = 0, huge = 0, unknown = 0 WHERE session"+listed, list(keys))
}

func (ix *Index) removeCommits(project string, before int64) int {
	const older = "?1 IN ('', project) AND time < ?2"
	ix.exec("DELETE FROM signals WHERE session = 0 AND "+older, project, before)
	ix.exec("DELETE FROM documents WHERE kind = ?3 AND "+older, project, before, CommitHit)
	return ix.exec("DELETE FROM commits WHERE "+older, project, before)
}

// scrub leaves no trace of removed rows: in the search terms, in free pages, in the WAL or in a copy.
func (s *Store) scrub(ix *Index) {
	ix.script("INSERT INTO words (words) VALUES ('optimize'); VACUUM")
	var busy, pages int
	if ix.each("PRAGMA wal_checkpoint(TRUNCATE)", nil, of(&busy, &pages, &pages), func() {}); busy != 0 {
		ix.fail(hint.Add(errors.New("another program is reading the index, so old pages remain in its WAL"), "they go when it closes the index"))
	}
	for _, path := range s.damagedCopies() {
		_ = os.Remove(path)
	}
	_ = os.RemoveAll(s.DerivedDir())
	removeDatabase(s.copyPath())
	s.keepCopy(ix)
}
