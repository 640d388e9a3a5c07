package history

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"mull/internal/project/decisions"
	"mull/internal/text"
)

const endOfTime = math.MaxInt64

// clockSkew is how far a commit may be dated ahead of this clock.
const clockSkew = time.Minute

// forgotten is what the user has asked mull to forget. It is kept outside the index, so
// that a rebuild does not undo it, and as hashes, so that it names nothing.
type forgotten struct {
	// Until has, by project and under "all", the time up to which nothing is read.
	Until    map[string]int64 `json:"until,omitempty"`
	Sessions []int64          `json:"sessions,omitempty"`
	// Records are those of the forgotten sessions, and their titles, which a fork would bring back.
	// The names by which the user knew the sessions are among them.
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

// projectKey is the key of Until for a project, or for all if the identity is "".
func projectKey(identity string) string {
	if identity == "" {
		return "all"
	}
	return strconv.FormatUint(uint64(keyOf(identity)), 16)
}

func titleKey(title string) int64 { return keyOf("title", title) }

func nameKey(name string) int64 { return keyOf("named", name) }

func (f forgotten) hasSession(id string) bool {
	_, found := slices.BinarySearch(f.Sessions, keyOf(id))
	return found
}

// until returns the time up to which all of a project is forgotten, or 0.
func (f forgotten) until(project string) int64 {
	return max(f.Until[projectKey("")], f.Until[projectKey(project)])
}

// recordsOf returns the test for a record or a commit of one project.
func (f forgotten) recordsOf(project string) func(key, time int64) bool {
	until := f.until(project)
	return func(key, time int64) bool {
		_, found := slices.BinarySearch(f.Records, key)
		return found || (until > 0 && time <= until)
	}
}

// Forgetting counts what was removed.
type Forgetting struct {
	Sessions int `json:"sessions"`
	Commits  int `json:"commits"`
}

// ForgetTarget is one session, by its whole id, or else all that has happened in a scope.
type ForgetTarget struct {
	Session string `json:"session,omitempty"`
	// Name is the part of the id by which the user named the session.
	Name  string `json:"name,omitempty"`
	Scope Scope  `json:"scope"`
	// Asked is set for a forgetting that is finished late, which spares what has begun since.
	Asked time.Time `json:"asked,omitzero"`
}

// Forget removes the target from the index for good. Scrub, or else the next update, removes its traces.
// It can be repeated after a kill.
func (s *Store) Forget(ctx context.Context, target ForgetTarget) (removed Forgetting, err error) {
	scope, id := target.Scope, target.Session
	before := int64(endOfTime)
	if !target.Asked.IsZero() {
		before = target.Asked.Add(clockSkew).UnixMilli()
	}
	err = s.write(ctx, func(ix *Index) error {
		s.absorbCopy(ix)
		sessions := []int64{keyOf(id)}
		if id == "" {
			sessions = selectSessionKeys.all(ix, params{"scope": scope.only(), "before": before})
		}
		// This comes first, so that whatever stops the rest, nothing is read again.
		if err := s.recordForgetting(ix, target, sessions); err != nil {
			return err
		}
		// The forks that are summed up again keep what was declared of them. An update reports a damaged file.
		ix.declared, _ = s.readDeclarations()
		ix.removing(func() {
			removed.Sessions = len(sessions)
			if id == "" {
				ix.removeSessions(sessions)
				removed.Commits = ix.removeCommits(scope, before)
				clearStates.run(ix, params{"scope": scope.onlyKey()})
			} else {
				ix.removeWithTraces(id)
			}
		})
		return nil
	})
	return removed, err
}

// HasForgotten reports whether that names something forgotten: a session by its id, its short id or
// what the user typed then, or a project by its identity.
func (s *Store) HasForgotten(name string) bool {
	f, _ := s.readForgotten() // An update reports a damaged file.
	return f.hasSession(name) || slices.Contains(f.Records, nameKey(name)) || name != "" && f.Until[projectKey(name)] > 0
}

func (s *Store) forgottenStamp() string { return fileStamp(s.decisions.Path(decisions.Forgotten)) }

func (u *update) mayHoldForgotten() bool { return u.meta("forgotten") != u.store.forgottenStamp() }

var selectSessionIDs = newQuery[string]("SELECT id FROM sessions WHERE key" + inSessions)

// removeForgotten is for an index from before a forgetting, which the user has put back from a backup.
func (u *update) removeForgotten() {
	if !u.mayHoldForgotten() {
		return
	}
	ids := selectSessionIDs.all(u.Index, params{"sessions": listOf(u.forgotten.Sessions)})
	var commits []int64
	for _, project := range u.Projects() {
		if until := u.forgotten.until(project); until > 0 {
			commits = append(commits, u.between(Scope{Project: project}, 0, until+1).Commits...)
		}
	}
	if len(ids)+len(commits) > 0 {
		u.removing(func() {
			for _, id := range ids {
				u.removeWithTraces(id)
			}
			u.remove(selection{Commits: commits})
		})
	}
	u.setMeta("forgotten", u.store.forgottenStamp())
}

var (
	selectSessionKeys = newQuery[int64]("SELECT key FROM sessions WHERE project = :scope AND started < :before")
	clearStates       = newStatement("UPDATE sources SET state = '' WHERE project = :scope")

	selectNewestCommitTime = newQuery[int64](`
		SELECT coalesce(max(time), 0) FROM commits WHERE project = :scope AND time < :before`)
	selectRecordKeys = newQuery[int64]("SELECT key FROM records WHERE session = :session")
	selectNames      = newQuery[string]("SELECT name FROM sessions WHERE name != '' AND key" + inSessions)
)

// recordForgetting adds the sessions to the user's decisions and, if there is no id, the scope's time so far.
func (s *Store) recordForgetting(ix *Index, target ForgetTarget, sessions []int64) error {
	scope, id := target.Scope, target.Session
	f, err := s.readForgotten()
	if err != nil {
		return err
	}
	if id == "" {
		now := cmp.Or(target.Asked, s.clock.Now())
		soon := now.Add(clockSkew).UnixMilli()
		newest := selectNewestCommitTime.one(ix, params{"scope": scope.only(), "before": soon})
		key := projectKey(scope.only())
		put(&f.Until, key, max(now.UnixMilli(), newest, f.Until[key]))
	} else {
		f.Records = append(f.Records, selectRecordKeys.all(ix, params{"session": keyOf(id)})...)
		f.Records = append(f.Records, nameKey(text.ShortID(id)), nameKey(cmp.Or(target.Name, id)))
	}
	for _, title := range selectNames.all(ix, params{"sessions": listOf(sessions)}) {
		f.Records = append(f.Records, titleKey(title))
	}
	if ix.err != nil {
		return ix.err
	}
	f.Sessions = append(f.Sessions, sessions...)
	slices.Sort(f.Sessions)
	f.Sessions = slices.Compact(f.Sessions)
	slices.Sort(f.Records)
	f.Records = slices.Compact(f.Records)
	return s.decisions.Write(decisions.Forgotten, f)
}

var (
	// A fork of a fork names the first session as its parent, so a session's siblings may be its forks too.
	selectPossibleForks = newQuery[sessionRow](`
		SELECT key, project FROM sessions WHERE id != :id AND parent != '' AND parent IN (:id, :parent)`)
	deleteFixesOfErrors = newQuery[amendedSignal](`
		DELETE FROM signals WHERE key IN (SELECT fix FROM signals WHERE session = :key)` + returningSignal)
	// A fork's first correction answers the last words of its parent.
	clearInheritedReply = newStatement(`
		UPDATE signals SET reply = '' WHERE session = :key AND reply = (
			SELECT reply FROM signals WHERE session = :key AND kind = 'correction' ORDER BY time, line LIMIT 1)`)
	clearInheritedHeader = newStatement(`
		UPDATE sessions SET todos = '', name = iif(name = :name, '', name) WHERE key = :key`)
	markUnread = newStatement("UPDATE sources SET state = '', stamp = 0 WHERE session = :key")
)

// removeWithTraces also removes what a session's forks have taken over from it.
func (ix *Index) removeWithTraces(id string) {
	session, _ := ix.sessionRow(keyOf(id))
	session.Key = keyOf(id)
	session.ID = id
	forks := selectPossibleForks.all(ix, session)
	for _, fix := range deleteFixesOfErrors.all(ix, session) {
		ix.noteEverything(fix.Project)
	}
	ix.removeSessions([]int64{session.Key})
	for _, fork := range forks {
		clearInheritedReply.run(ix, fork)
		clearInheritedHeader.run(ix, params{"key": fork.Key, "name": session.Name})
		markUnread.run(ix, fork) // Reading it again brings back the work items that are its own.
		ix.sumUp(fork.Key, beforeAllRows)
		ix.noteEverything(fork.Project)
	}
}
