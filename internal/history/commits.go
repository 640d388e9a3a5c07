package history

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"mull/internal/system/git"
	"mull/internal/text"
)

// mostCommits bounds the first reading of a long log.
const mostCommits = 2000

// commitRow is a Commit as it is stored.
type commitRow struct {
	Key           int64
	Project, ID   string
	Time          int64
	Subject, Body string
	Files         list[string]
	Checkpoint    string
	Rules         int
}

// orderOfSaving sorts commits as the log had them. Their own keys are hashes, but their documents are numbered.
const orderOfSaving = "(SELECT id FROM documents WHERE key = commits.key)"

var (
	selectCommitsSince = newQuery[commitRow](`
		SELECT id, project, time, subject, body, files FROM commits WHERE project = :scope AND time >= :since
		ORDER BY time DESC, ` + orderOfSaving + " DESC")
	selectSubject = newQuery[string]("SELECT subject FROM commits WHERE instr(id, :id) = 1 LIMIT 1")
)

// Commits returns those authored at or after since, newest first.
func (ix *Index) Commits(scope Scope, since time.Time) (commits []Commit) {
	selectCommitsSince.each(ix, params{"scope": scope.only(), "since": millisOf(since)}, func(row commitRow) {
		commits = append(commits, Commit{
			ID: row.ID, Project: row.Project, Time: timeOf(row.Time),
			Subject: row.Subject, Body: row.Body, Files: row.Files,
		})
	})
	return commits
}

// Subject returns that of a commit, by its id or the start of it, or "".
func (ix *Index) Subject(id string) string { return selectSubject.one(ix, params{"id": id}) }

// repository is a project whose refs have moved.
type repository struct {
	git.Repo
	source source
}

var selectOtherProjects = newQuery[string]("SELECT DISTINCT project FROM sessions WHERE project != :project")

func (u *update) changedRepositories() (changed []repository) {
	projects := []string{u.Project}
	if u.All {
		projects = append(projects, selectOtherProjects.all(u.Index, params{"project": u.Project})...)
	}
	for _, identity := range projects {
		worktree, isRepository := git.Open(identity)
		if !isRepository || !u.bounds.allows(place{Project: identity}) {
			continue
		}
		now := source{Key: keyOf("git", identity), Project: keyOf(identity), Stamp: int64(worktree.Stamp())}
		if known, _ := u.storedStamp(now.Key); known.Stamp != now.Stamp {
			changed = append(changed, repository{Repo: git.Repo{Dir: identity}, source: now})
		}
	}
	return changed
}

// logChange is how a log differs from when it was last read. The commits are newest first.
type logChange struct {
	tips           []string
	added, dropped []git.Commit
}

func (u *update) readLog(r repository) (log logChange, err error) {
	known, _ := u.source(r.source.Key)
	oldTips := strings.Fields(known.State)
	log.tips, err = r.Tips(u.ctx)
	if err != nil {
		return log, err
	}
	log.added, err = r.Log(u.ctx, log.tips, oldTips, mostCommits)
	if err != nil || len(log.added) == 0 {
		return log, err
	}
	log.dropped, err = r.Log(u.ctx, oldTips, log.tips, mostCommits)
	return log, err
}

func (u *update) readRepository(r repository) {
	log, err := u.readLog(r)
	if err != nil {
		u.problem("the commits", err)
		return
	}
	if err := u.readCheckpoints(r.Repo); err != nil {
		u.problem("the Entire checkpoints", err)
	}
	isForgotten := u.forgotten.recordsOf(r.Dir)
	u.transact(func() {
		// An amended commit keeps its author's time. Those of a deleted branch stay, as history.
		for _, old := range log.dropped {
			if slices.ContainsFunc(log.added, func(c git.Commit) bool { return c.Time.Equal(old.Time) }) {
				u.removeAmended(r.Dir, old)
			}
		}
		for _, commit := range slices.Backward(log.added) {
			if !commit.Merge && !isForgotten(0, millisOf(commit.Time)) && !u.bounds.expired(commit.Time) {
				u.saveCommit(r.Dir, commit)
			}
		}
		r.source.State = strings.Join(log.tips, " ")
		u.saveSource(r.source)
	})
}

var deleteCommit = newQuery[int64](`
	DELETE FROM commits WHERE project = :project AND time = :time AND id = :id RETURNING key`)

// removeAmended counts as a change of the commits and no more, since amending is part of everyday work.
func (ix *Index) removeAmended(project string, c git.Commit) {
	for _, key := range deleteCommit.all(ix, commitRow{Project: project, Time: millisOf(c.Time), ID: c.ID}) {
		ix.withdrawSignal(key)
		deleteDocument.run(ix, params{"key": key})
		ix.note(project, changedCommits, "")
	}
}

var replaceCommit = newStatement(`
	INSERT OR REPLACE INTO commits VALUES (:key, :project, :id, :time, :subject, :body, :files, :checkpoint, :rules)`)

func (u *update) saveCommit(project string, c git.Commit) {
	const mostFiles, bodyLength = 50, 2000
	row := commitRow{
		Project: project, ID: c.ID, Time: millisOf(c.Time), Checkpoint: c.Checkpoint(), Rules: u.store.rules,
		Subject: keep(c.Subject, errorLength), Body: keep(withoutTrailers(c.Body), bodyLength),
	}
	for _, file := range firstOf(c.Files, mostFiles) {
		row.Files = append(row.Files, keep(file, nameLength))
	}
	// The key leaves out the id, so that a rebased commit takes the place of the one that it was.
	row.Key = keyOf(project, strconv.FormatInt(c.Time.Unix(), 10), c.Subject, c.Body, row.Files.String())
	replaceCommit.run(u.Index, row)
	u.saveDocument(documentRow{
		Key: row.Key, Kind: CommitHit, Project: project, Ref: c.ID, Time: row.Time,
		Title: row.Subject, Text: row.Body + "\n" + strings.Join(row.Files, "\n"),
	})
	u.note(project, changedCommits, "")
	u.report.Commits++

	revert, isRevert := c.Revert()
	switch {
	case isRevert && revert.Restores:
		u.markRestored(project, revert)
	case isRevert:
		u.saveSignal(0, u.revertSignal(row, revert))
	}
}

var (
	setRestored = newQuery[amendedSignal](`
		UPDATE signals SET detail = json_set(detail, '$.restored', json('true'))
		WHERE kind = 'revert' AND project = :project AND (
			text = :subject OR detail ->> 'undone' = :subject OR (:id != '' AND instr(detail ->> 'commit', :id) = 1)
		)` + returningSignal)
	selectCommitBySubject = newQuery[string](`
		SELECT id FROM commits WHERE project = :project AND subject = :subject AND key != :key
		ORDER BY time DESC LIMIT 1`)
)

// markRestored takes a commit that puts a reverted change back.
func (ix *Index) markRestored(project string, revert git.Revert) {
	restored := commitRow{Project: project, ID: revert.ID, Subject: keep(revert.Subject, errorLength)}
	setRestored.each(ix, restored, ix.noteSignal)
}

func (ix *Index) revertSignal(c commitRow, revert git.Revert) Signal {
	reverted := revert.ID
	if reverted == "" {
		reverted = selectCommitBySubject.one(ix, commitRow{Project: c.Project, Subject: revert.Subject, Key: c.Key})
	}
	reason := strings.TrimSpace(revertLine().ReplaceAllString(c.Body, ""))
	return Signal{
		Kind: Revert, Key: c.Key, Project: c.Project, Time: timeOf(c.Time), Text: c.Subject,
		Detail: Detail{
			Commit: c.ID, Reverts: reverted, Undone: cmp.Or(keep(revert.Subject, errorLength), c.Subject),
			Files: c.Files, Reason: text.Clip(reason, replyLength),
		},
	}
}

var (
	trailer    = text.Pattern(`(?mi)^(?:[a-z-]+-by|entire-[a-z-]+|change-id): .*\n?`)
	revertLine = text.Pattern(`This reverts commit [0-9a-f]+(?:, reversing\s+changes made to [0-9a-f]+)?\.?`)
)

// withoutTrailers keeps people's names and addresses out of the index.
func withoutTrailers(body string) string {
	if !strings.Contains(body, ": ") {
		return body
	}
	return strings.TrimSpace(trailer().ReplaceAllString(body, ""))
}
