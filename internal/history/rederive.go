package history

import (
	"context"
	"time"

	"mull/internal/host/transcript"
	"mull/internal/system/git"
)

// A step of Rederive is one transaction, and ends after either limit.
const (
	stepSessions = 25
	stepBytes    = 8 << 20
)

// stepPause leaves the lock free for a few tries of any writer that waits for it.
const stepPause = 15 * time.Millisecond

var selectHasOldRules = newQuery[bool](`
	SELECT EXISTS (SELECT 1 FROM sessions INDEXED BY sessions_by_rules WHERE rules < :rules AND project = :scope)
		OR EXISTS (SELECT 1 FROM commits INDEXED BY commits_by_rules WHERE rules < :rules AND project = :scope)`)

// HasOldRules reports whether anything in the scope was judged by older rules than this mull's.
func (ix *Index) HasOldRules(scope Scope) bool {
	return selectHasOldRules.one(ix, params{"scope": scope.only(), "rules": ix.store.rules})
}

// Rederive judges again all in the scope that older rules have judged; see RulesVersion.
//
// A session whose transcripts still hold all that the index has of it is read again from its start.
// Any other is judged from its stored facts, as far as they allow. What is forgotten or declared stays
// so, and tasks and signals keep their ids. What newer rules have judged is left alone.
//
// It works in short transactions, between which other writers may go. If it is stopped, the next call goes on.
func (s *Store) Rederive(ctx context.Context, scope Scope) (Report, error) {
	u, err := s.newUpdate(Request{Scope: scope})
	if err != nil {
		return Report{}, err
	}
	r := &rederivation{update: u, repositories: map[string]*checkpointStore{}}
	defer r.close()

	remaining := false
	err = s.Read(ctx, func(ix *Index) error {
		remaining = ix.HasOldRules(scope)
		return nil
	})
	for err == nil && remaining {
		time.Sleep(stepPause)
		err = s.write(ctx, func(ix *Index) error {
			if err := r.attach(ix); err != nil {
				return err
			}
			r.step()
			remaining = ix.HasOldRules(scope)
			return nil
		})
	}
	return u.report, err
}

// rederivation is one run of Rederive.
type rederivation struct {
	*update
	// filesBySession has the transcripts that were found when the first session needed them.
	filesBySession map[int64][]transcript.Found
	repositories   map[string]*checkpointStore
}

var (
	// Parents come before their forks, so that they get any record that the old rules passed over.
	selectOldSessions = newQuery[sessionRow]("SELECT " + sessionRowColumns + `
		FROM sessions WHERE rules < :rules AND project = :scope ORDER BY parent != '', started, key LIMIT :most`)
	setSessionRules = newStatement("UPDATE sessions SET rules = :rules WHERE key = :key")
	selectOldLog    = newQuery[string]("SELECT project FROM commits WHERE rules < :rules AND project = :scope LIMIT 1")
)

// step judges a few sessions or, once none is left, one project's commits.
func (r *rederivation) step() {
	old := params{"scope": r.only(), "rules": r.store.rules, "most": stepSessions}
	r.begin()
	sessions := selectOldSessions.all(r.Index, old)
	limit := r.report.Bytes + stepBytes
	done := 0
	for _, session := range sessions {
		r.rederiveSession(session)
		done++
		if r.report.Bytes > limit {
			break
		}
	}
	if project, found := selectOldLog.find(r.Index, old); found && len(sessions) == 0 {
		r.report.Commits += r.rejudgeCommits(project)
	}
	r.sumUpAndCommit()
	if r.err == nil {
		r.report.Sessions += done
	}
}

func (r *rederivation) rederiveSession(session sessionRow) {
	if batches, complete := r.reread(session); complete {
		r.replaceFacts(session, batches)
	} else {
		r.rejudgeStored(session)
	}
	setSessionRules.run(r.Index, params{"key": session.Key, "rules": r.store.rules})
	r.markUnsummed(session.Key, beforeAllRows)
	r.noteEverything(session.Project)
}

// reread reads a session from its start, and reports whether that has brought back all that is stored of it.
func (r *rederivation) reread(session sessionRow) (batches []batch, complete bool) {
	if !r.bounds.allows(session.place()) {
		return nil, false // The next update removes it.
	}
	r.keptKey = r.keyKeeper(session.Key)
	collect := func(b batch) { batches = append(batches, b) }
	for _, c := range r.candidates(r.filesOf(session)) {
		if c.from.Cursor.Session != session.ID {
			continue
		}
		c.from.Cursor = transcript.Cursor{Header: c.from.Cursor.Header} // With no offset, it is read from its start.
		r.report.Transcripts++
		if err := r.readFile(c, collect); err != nil {
			r.problem(c.Path, err)
			return nil, false
		}
	}
	if r.holdAllFacts(session, batches) {
		return batches, true
	}

	checkpointed, found := r.checkpointsOf(session)
	if !found {
		return nil, false
	}
	r.report.Transcripts++
	if err := r.readCheckpointed(checkpointed, collect); err != nil {
		r.problem("the checkpoints of session "+session.ID, err)
		return nil, false
	}
	return batches, r.holdAllFacts(session, batches)
}

// filesOf returns those of a session's files that the index has read and that remain.
func (r *rederivation) filesOf(session sessionRow) (files []transcript.Found) {
	if r.filesBySession == nil {
		r.filesBySession = map[int64][]transcript.Found{}
		for _, file := range r.walk() {
			known, _ := r.source(keyOf(file.Path))
			r.filesBySession[known.Session] = append(r.filesBySession[known.Session], file)
		}
	}
	// A running session may have gained a subagent since the walk.
	latest := r.store.transcripts.FilesOf(session.Transcript)
	listed := map[string]bool{}
	for _, file := range append(latest, r.filesBySession[session.Key]...) {
		known, _ := r.source(keyOf(file.Path))
		if known.Session == session.Key && !listed[file.Path] {
			files = append(files, file)
			listed[file.Path] = true
		}
	}
	return files
}

// checkpointStore is the Entire checkpoints of one repository.
type checkpointStore struct {
	objects   *git.Objects
	bySession map[string][]*transcript.Checkpoint
}

func (r *rederivation) checkpointsOf(session sessionRow) (checkpointed checkpointedSession, found bool) {
	if len(selectCheckpoints.all(r.Index, params{"session": session.Key})) == 0 {
		return checkpointed, false
	}
	store := r.repositories[session.Project]
	if store == nil {
		store = &checkpointStore{}
		r.repositories[session.Project] = store
		if err := r.loadCheckpoints(session.Project, store); err != nil {
			r.problem("the Entire checkpoints", err)
		}
	}
	checkpointed = checkpointedSession{
		project: session.Project, checkpoints: store.bySession[session.ID], objects: store.objects,
		knownInDetail: selectIsKnownInDetail.one(r.Index, session),
	}
	return checkpointed, len(checkpointed.checkpoints) > 0
}

func (r *rederivation) loadCheckpoints(project string, into *checkpointStore) error {
	if _, isRepository := git.Open(project); !isRepository {
		return nil
	}
	repo := git.Repo{Dir: project}
	all, err := transcript.Checkpoints(r.ctx, repo)
	if err != nil {
		return err
	}
	into.objects, err = repo.Objects(r.ctx)
	if err != nil {
		return err
	}
	into.bySession, err = r.groupCheckpoints(project, all, into.objects)
	return err
}

func (r *rederivation) close() {
	for _, store := range r.repositories {
		if store.objects != nil {
			store.objects.Close()
		}
	}
}
