package history

import (
	"context"
	"strconv"
	"strings"
	"time"

	"mull/internal/project/decisions"
	"mull/internal/project/places"
	"mull/internal/system/git"
)

// Holding is what the index has of one project.
type Holding struct {
	Project           string
	Sessions, Commits int
	// Last is the time of its latest session or commit, in Unix milliseconds.
	Last int64
}

var selectHoldings = newQuery[Holding](`
	SELECT project, sum(sessions) AS sessions, sum(commits) AS commits, max(last) AS last FROM (
		SELECT project, count(*) AS sessions, 0 AS commits, max(ended) AS last FROM sessions GROUP BY project
		UNION ALL SELECT project, 0, count(*), max(time) FROM commits GROUP BY project
	) GROUP BY project`)

// Holdings has one for each project.
func (ix *Index) Holdings() []Holding { return selectHoldings.all(ix, params{}) }

// Updated is when the index last took anything in.
func (ix *Index) Updated() time.Time { return ix.store.indexStatus(ix).Updated }

var selectNewestCommits = newQuery[commitRow](`
	SELECT id, time, subject FROM commits WHERE project = :project
	ORDER BY time DESC, ` + orderOfSaving + " DESC LIMIT 200")

// NewestCommits returns enough of a project's log to know its repository by, newest first.
func (ix *Index) NewestCommits(project string) (log []git.Commit) {
	selectNewestCommits.each(ix, params{"project": project}, func(row commitRow) {
		log = append(log, git.Commit{ID: row.ID, Time: timeOf(row.Time), Subject: strings.TrimSuffix(row.Subject, "…")})
	})
	return log
}

var selectBrought = newQuery[int64](`
	SELECT key FROM sessions WHERE project != :to AND (project = :from OR :joined AND dir = :from)`)

// Brought returns the keys of the sessions that a move would bring. A join outranks clues, and so takes
// all that ran in its folder.
func (ix *Index) Brought(move places.Move) []int64 {
	return selectBrought.all(ix, params{"from": move.From, "to": move.To, "joined": move.Joined})
}

var selectCommitIDs = newQuery[string]("SELECT id FROM commits WHERE project = :project")

func (ix *Index) commitIDs(project string) map[string]bool {
	ids := map[string]bool{}
	selectCommitIDs.each(ix, params{"project": project}, func(id string) { ids[id] = true })
	return ids
}

// Carry gives one project's history to another. It can be repeated after a kill.
func (s *Store) Carry(ctx context.Context, move places.Move) error {
	if !s.Exists() {
		return s.carryForgetting(move)
	}
	return s.write(ctx, func(ix *Index) error {
		if err := s.carryForgetting(move); err != nil {
			return err
		}
		s.absorbCopy(ix)
		ix.transact(func() {
			ix.rehome(ix.Brought(move), move.To)
			ix.carryCommits(move)
			ix.carrySources(move)
			ix.noteEverything(move.From)
			ix.noteEverything(move.To)
			ix.markCopyDue()
		})
		s.keepCopy(ix)
		return nil
	})
}

// carryForgetting keeps a moved project from reading again what was forgotten of it.
func (s *Store) carryForgetting(move places.Move) error {
	f, err := s.readForgotten()
	from, to := projectKey(move.From), projectKey(move.To)
	if err != nil || f.Until[from] == 0 || move.Joined {
		return err
	}
	f.Until[to] = max(f.Until[to], f.Until[from])
	delete(f.Until, from)
	return s.decisions.Write(decisions.Forgotten, f)
}

var rehoming = []statement{
	newStatement("UPDATE sessions SET project = :project WHERE key" + inSessions),
	newStatement("UPDATE signals SET project = :project WHERE session" + inSessions),
	newStatement("UPDATE documents SET project = :project WHERE session" + inSessions),
	newStatement(`
		UPDATE sources SET project = :key, state = iif(json_valid(state), json_set(state, '$.place.project', :project), state)
		WHERE session` + inSessions),
}

// rehome puts sessions in a project. The caller notes the change.
func (ix *Index) rehome(sessions []int64, project string) {
	if len(sessions) == 0 {
		return
	}
	for _, step := range rehoming {
		step.run(ix, params{"sessions": listOf(sessions), "project": project, "key": keyOf(project)})
	}
}

var (
	rekeyCommit  = newStatement("UPDATE OR IGNORE commits SET key = :new, project = :project WHERE key = :old")
	rekeyRelated = []statement{
		newStatement("UPDATE OR IGNORE signals SET key = :new, project = :project WHERE key = :old"),
		newStatement("UPDATE OR IGNORE documents SET key = :new, project = :project WHERE key = :old"),
	}
)

// carryCommits gives each a new key, or a repository at the old path that has the same commit would take its row.
func (ix *Index) carryCommits(move places.Move) {
	had := ix.commitIDs(move.To)
	for _, c := range selectLog.all(ix, params{"project": move.From}) {
		if had[c.ID] {
			continue
		}
		key := keyOf(move.To, strconv.FormatInt(timeOf(c.Time).Unix(), 10), c.Subject, c.Body, c.Files.String())
		keys := params{"old": c.Key, "new": key, "project": move.To}
		if rekeyCommit.run(ix, keys) > 0 {
			for _, step := range rekeyRelated {
				step.run(ix, keys)
			}
		}
	}
	ix.removeCommits(Scope{Project: move.From}, endOfTime) // The other project has these already.
}

var (
	// Any transcript that has yet to be read may now belong elsewhere.
	deleteUnreadSources = newStatement("DELETE FROM sources WHERE session = 0 AND (stamp = 0 OR project = :project)")
	deleteMirroredOf    = newStatement(`
		DELETE FROM documents WHERE kind NOT IN ('session', 'commit') AND project IN (:project, '')`)
)

// carrySources has a moved project's log read on from where it was. That of a joined one was another log.
func (ix *Index) carrySources(move places.Move) {
	log, wasRead := ix.source(keyOf("git", move.From))
	deleteUnreadSources.run(ix, params{"project": keyOf(move.From)})
	deleteMirroredOf.run(ix, params{"project": move.From})
	log.Key = keyOf("git", move.To)
	log.Project = keyOf(move.To)
	if _, hasOwn := ix.source(log.Key); wasRead && !hasOwn && !move.Joined {
		ix.saveSource(log)
	}
}
