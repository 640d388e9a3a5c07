package history

import (
	"context"
	"errors"
	"io/fs"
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
// so, and signals keep their keys. What newer rules have judged is left alone.
//
// It works in short transactions, between which other writers may go. Before each commit it calls
// moved, for the decisions that others keep. After a kill, the same moves come again.
//
// Once ctx has ended, it finishes and commits the session at hand, and the next call goes on.
// So even a call with a cancelled ctx does one session.
func (s *Store) Rederive(ctx context.Context, scope Scope, moved func(Moves) error) (Report, error) {
	u, err := s.newUpdate(Request{Scope: scope})
	if err != nil {
		return Report{}, err
	}
	r := &rederivation{update: u, moved: moved, repositories: map[string]*checkpointStore{}}
	defer r.close()

	remaining := false
	err = s.Read(context.WithoutCancel(ctx), func(ix *Index) error {
		remaining = ix.HasOldRules(scope) || ix.HasUnreadDue(scope)
		return nil
	})
	for err == nil && remaining {
		time.Sleep(stepPause)
		remaining, err = r.lockAndStep(ctx)
		if ctx.Err() != nil {
			return u.report, ctx.Err() // Any other error will come again.
		}
	}
	return u.report, err
}

// lockAndStep lets ctx end the wait for the lock and shorten the step, but not undo it.
func (r *rederivation) lockAndStep(ctx context.Context) (remaining bool, err error) {
	const briefly = time.Second
	waiting := ctx
	if ctx.Err() != nil {
		waiting = WithPatience(context.WithoutCancel(ctx), briefly)
	}
	err = r.store.write(waiting, func(ix *Index) error {
		ix.ctx = context.WithoutCancel(ctx)
		if err := r.attach(ix); err != nil {
			return err
		}
		r.step(ctx)
		remaining = ix.HasOldRules(r.Scope)
		if !remaining {
			r.store.scrub(ix)
		}
		return nil
	})
	return remaining, err
}

// rederivation is one run of Rederive.
type rederivation struct {
	*update
	moved    func(Moves) error
	hasBegun bool
	// filesBySession has the transcripts that were found when the first session needed them.
	filesBySession map[int64][]transcript.Found
	// walkFailed is set if some folder could not be read, so that a file may be missing from filesBySession.
	walkFailed   bool
	repositories map[string]*checkpointStore
}

var (
	// Parents come before their forks, so that they get any record that the old rules passed over.
	selectOldSessions = newQuery[sessionRow]("SELECT " + sessionRowColumns + `
		FROM sessions WHERE rules < :rules AND project = :scope ORDER BY parent != '', started, key LIMIT :most`)
	setSessionRules = newStatement("UPDATE sessions SET rules = :rules WHERE key = :key")
	selectOldLog    = newQuery[string]("SELECT project FROM commits WHERE rules < :rules AND project = :scope LIMIT 1")
)

// step judges a few sessions or, once none is left, one project's commits.
func (r *rederivation) step(ctx context.Context) {
	old := params{"scope": r.only(), "rules": r.store.rules, "most": stepSessions}
	r.begin()
	r.reopenUnread(r.Scope)
	if !r.hasBegun {
		r.maskProject(r.Scope)
		r.hasBegun = true
	}
	sessions := selectOldSessions.all(r.Index, old)
	limit := r.report.Bytes + stepBytes
	var done []sessionRow
	var before []namedParts
	for _, session := range sessions {
		before = append(before, r.namedPartsOf(session))
		r.rederiveSession(session)
		done = append(done, session)
		if r.report.Bytes > limit || ctx.Err() != nil {
			break
		}
	}
	if project, found := selectOldLog.find(r.Index, old); found && len(sessions) == 0 {
		r.report.Commits += r.rejudgeCommits(project)
	}
	r.sumUpChanged()

	// The decisions move before the commit, after which nothing would be left to say where they belong.
	var moves Moves
	for i, session := range done {
		own := r.followMoves(session, before[i])
		moves.Tasks = append(moves.Tasks, own.Tasks...)
		moves.Fixes = append(moves.Fixes, own.Fixes...)
	}
	if r.err == nil {
		r.fail(r.moved(moves))
	}
	r.commit()
	if r.err == nil {
		r.report.Sessions += len(done)
	}
}

func (r *rederivation) rederiveSession(session sessionRow) {
	r.maskSession(session)
	batches, result := r.reread(session)
	if result == readWhole {
		r.replaceFacts(session, batches)
	} else {
		r.rejudgeStored(session)
	}
	r.noteUnread(session, result == readFailed)
	setSessionRules.run(r.Index, params{"key": session.Key, "rules": r.store.rules})
	r.markUnsummed(session.Key, beforeAllRows)
	r.noteEverything(session.Project)
}

// rereading says what came of reading a session again.
type rereading int

const (
	// readWhole has brought back all that is stored of the session.
	readWhole rereading = iota
	// readInPart is for a transcript that is gone, cut or rewritten, which no later try would change.
	readInPart
	readFailed
)

// reread reads a session from its start.
func (r *rederivation) reread(session sessionRow) (batches []batch, result rereading) {
	if !r.bounds.allows(session.place()) {
		return nil, readFailed // It is hidden, and is tried again once it is not.
	}
	r.keptKey = r.keyKeeper(session.Key)
	collect := func(b batch) { batches = append(batches, b) }
	files := r.filesOf(session)
	candidates := r.candidates(files)
	if len(candidates) < len(files) {
		return nil, readFailed
	}
	for _, c := range candidates {
		if c.from.Cursor.Session != session.ID {
			continue
		}
		c.from.Cursor = transcript.Cursor{Header: c.from.Cursor.Header} // With no offset, it is read from its start.
		r.report.Transcripts++
		if err := r.readFile(c, collect); err != nil {
			r.problem(c.Path, err)
			return nil, readFailed
		}
	}
	if r.holdAllFacts(session, batches) {
		return batches, readWhole
	}

	checkpointed, err := r.checkpointsOf(session)
	if err == nil && len(checkpointed.checkpoints) > 0 {
		r.report.Transcripts++
		err = r.readCheckpointed(checkpointed, collect)
		if err == nil && r.holdAllFacts(session, batches) {
			return batches, readWhole
		}
	}
	if err != nil {
		r.problem("the checkpoints of session "+session.ID, err)
		return nil, readFailed
	}
	if r.mayHaveMissedFiles(session) {
		return nil, readFailed
	}
	return nil, readInPart
}

// mayHaveMissedFiles tells a transcript that is out of reach from one that is gone, since filesOf lists neither.
func (r *rederivation) mayHaveMissedFiles(session sessionRow) bool {
	file, _, err := r.store.transcripts.Open(session.Transcript, transcript.Cursor{})
	if err != nil {
		r.problem(session.Transcript, err)
		return !errors.Is(err, fs.ErrNotExist)
	}
	file.Close()
	return r.walkFailed
}

// filesOf returns those of a session's files that the index has read and that remain.
func (r *rederivation) filesOf(session sessionRow) (files []transcript.Found) {
	if r.filesBySession == nil {
		r.filesBySession = map[int64][]transcript.Found{}
		problems := len(r.report.Problems)
		all := r.walk()
		r.walkFailed = len(r.report.Problems) > problems
		for _, file := range all {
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
	// err says why they could not be loaded.
	err error
}

func (r *rederivation) checkpointsOf(session sessionRow) (checkpointed checkpointedSession, err error) {
	if len(selectCheckpoints.all(r.Index, params{"session": session.Key})) == 0 {
		return checkpointed, nil
	}
	store := r.repositories[session.Project]
	if store == nil {
		store = &checkpointStore{}
		r.repositories[session.Project] = store
		store.err = r.loadCheckpoints(session.Project, store)
	}
	checkpointed = checkpointedSession{
		project: session.Project, checkpoints: store.bySession[session.ID], objects: store.objects,
		knownInDetail: selectIsKnownInDetail.one(r.Index, session),
	}
	return checkpointed, store.err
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
