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
	worktree git.Worktree
	source   source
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
			changed = append(changed, repository{Repo: git.Repo{Dir: identity}, worktree: worktree, source: now})
		}
	}
	return changed
}

// logPlace is how far a log has been read: from its tips down to the boundary, if the clone is shallow.
type logPlace struct {
	tips, boundary []string
	// knowsBoundary is false for a log that was never read, or was read by a mull that kept no boundary.
	knowsBoundary bool
}

const boundaryMark = " | "

func parseLogPlace(state string) logPlace {
	tips, boundary, found := strings.Cut(state, boundaryMark)
	return logPlace{tips: strings.Fields(tips), boundary: strings.Fields(boundary), knowsBoundary: found}
}

func (p logPlace) String() string {
	return strings.Join(p.tips, " ") + boundaryMark + strings.Join(p.boundary, " ")
}

// logChange is how a log differs from when it was last read. The commits are newest first.
type logChange struct {
	before, now    logPlace
	added, dropped []git.Commit
}

// mayBeDeeper reports whether commits may have come in below those that were read, as "fetch --deepen" brings them.
func (l logChange) mayBeDeeper() bool {
	return !l.before.knowsBoundary || slices.ContainsFunc(l.before.boundary, func(id string) bool {
		_, remains := slices.BinarySearch(l.now.boundary, id)
		return !remains
	})
}

func (u *update) readLog(r repository) (log logChange, err error) {
	known, _ := u.source(r.source.Key)
	log.before = parseLogPlace(known.State)
	log.now.boundary = r.worktree.Boundary()
	log.now.tips, err = r.worktree.Tips(u.ctx)
	if err != nil {
		return log, err
	}
	read := log.before.tips
	if log.mayBeDeeper() {
		read = nil // All are saved again, so that a revert comes after what it takes back.
	}
	log.added, err = r.worktree.Log(u.ctx, log.now.tips, read, mostCommits)
	if err != nil || len(log.added) == 0 {
		return log, err
	}
	log.dropped, err = r.worktree.Log(u.ctx, log.before.tips, log.now.tips, mostCommits)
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
				u.removeCommit(r.Dir, old)
			}
		}
		for _, commit := range slices.Backward(log.added) {
			key, isStored := selectCommitKey.find(u.Index, commitNamed(r.Dir, commit))
			switch {
			case commit.Merge && isStored:
				u.removeCommit(r.Dir, commit) // At the boundary it did not look like one.
			case commit.AtBoundary && isStored && log.before.knowsBoundary:
				// It may have been read with its files, before the clone was made shallow.
			case !commit.Merge && !isForgotten(0, millisOf(commit.Time)) && !u.bounds.expired(commit.Time):
				u.saveCommit(r.Dir, commit, key)
			}
		}
		r.source.State = log.now.String()
		u.saveSource(r.source)
	})
}

const isNamedCommit = "project = :project AND time = :time AND id = :id"

var (
	selectCommitKey = newQuery[int64]("SELECT key FROM commits WHERE " + isNamedCommit)
	deleteCommit    = newQuery[int64]("DELETE FROM commits WHERE " + isNamedCommit + " RETURNING key")
)

func commitNamed(project string, c git.Commit) commitRow {
	return commitRow{Project: project, Time: millisOf(c.Time), ID: c.ID}
}

// removeCommit counts as a change of the commits and no more, since amending is part of everyday work.
func (ix *Index) removeCommit(project string, c git.Commit) {
	for _, key := range deleteCommit.all(ix, commitNamed(project, c)) {
		ix.withdrawSignal(key)
		deleteDocument.run(ix, params{"key": key})
		ix.note(project, changedCommits, "")
	}
}

var replaceCommit = newStatement(`
	INSERT OR REPLACE INTO commits VALUES (:key, :project, :id, :time, :subject, :body, :files, :checkpoint, :rules)`)

// saveCommit keeps storedKey unless that is 0, since the user's decisions about a revert are named by it.
func (u *update) saveCommit(project string, c git.Commit, storedKey int64) {
	const mostFiles, bodyLength = 50, 2000
	row := commitRow{
		Project: project, ID: c.ID, Time: millisOf(c.Time), Checkpoint: c.Checkpoint(), Rules: u.store.rules,
		Subject: keep(c.Subject, errorLength), Body: keep(withoutTrailers(c.Body), bodyLength),
	}
	for _, file := range firstOf(c.Files, mostFiles) {
		row.Files = append(row.Files, keep(file, nameLength))
	}
	// The key leaves out the id, so that a rebased commit takes the place of the one that it was.
	newKey := keyOf(project, strconv.FormatInt(c.Time.Unix(), 10), c.Subject, c.Body, row.Files.String())
	row.Key = cmp.Or(storedKey, newKey)
	replaceCommit.run(u.Index, row)
	u.saveDocument(documentRow{
		Key: row.Key, Kind: CommitHit, Project: project, Ref: c.ID, Time: row.Time,
		Title: row.Subject, Text: row.Body + "\n" + strings.Join(row.Files, "\n"),
	})
	u.note(project, changedCommits, "")
	if storedKey == 0 {
		u.report.Commits++
	}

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
	// A squash merge adds the number of its pull request to a subject.
	selectCommitBySubject = newQuery[string](`
		SELECT id FROM commits WHERE project = :project AND key != :key AND time <= :time
			AND (subject = :subject OR instr(subject, :subject || ' (#') = 1)
		ORDER BY time DESC LIMIT 1`)
)

// markRestored takes a commit that puts a reverted change back.
func (ix *Index) markRestored(project string, revert git.Revert) {
	restored := commitRow{Project: project, ID: revert.ID, Subject: keep(revert.Subject, errorLength)}
	setRestored.each(ix, restored, ix.noteSignal)
}

// revertSignal takes the name of what was undone from that commit, or from a quotation of it. A revert's own words
// may well name what it brings back, as "Revert hooks to use go run" does.
func (ix *Index) revertSignal(c commitRow, revert git.Revert) Signal {
	about := Detail{Commit: c.ID, Reverts: revert.ID, Files: c.Files}
	if about.Reverts == "" {
		earlier := commitRow{Project: c.Project, Subject: revert.Subject, Key: c.Key, Time: c.Time}
		about.Reverts = selectCommitBySubject.one(ix, earlier)
	}
	switch {
	case revert.Quotes:
		about.Undone = keep(revert.Subject, errorLength)
	case about.Reverts != "":
		about.Undone = ix.Subject(about.Reverts)
	}
	about.Reason = text.Clip(strings.TrimSpace(revertLine().ReplaceAllString(c.Body, "")), replyLength)
	return Signal{Kind: Revert, Key: c.Key, Project: c.Project, Time: timeOf(c.Time), Text: c.Subject, Detail: about}
}

// UndoesAChange reports whether a revert can teach anything: the commit that it took back is known, and was no chore.
func (s Signal) UndoesAChange() bool {
	return s.Reverts != "" && s.Undone != "" && !chore().MatchString(s.Undone) && !partly().MatchString(s.Text)
}

var (
	trailer = text.Pattern(`(?mi)^(?:[a-z-]+-by|entire-[a-z-]+|change-id): .*\n?`)
	// revertLine is what git and the forges write into a revert's message, which is no reason.
	revertLine = text.Pattern(`This reverts commit [0-9a-f]+(?:, reversing\s+changes made to [0-9a-f]+)?\.?|` +
		`(?m:^(?:Reverts \S*#\d+|This reverts merge request !\d+|(?:\* )?Revert ".*|Refs: .*|\(cherry picked .*|🤖 .*)$)`)
	chore = text.Pattern(`(?i)^(?:\[[^\]]*\] *)?(?:` +
		`(?:chore|release|style)\b[(!:]|\w+\((?:deps|deps-dev|release)\)|` +
		`(?:bump|wip|fixup|squash|merge (?:branch|remote|pull)|version packages|prepare (?:for )?(?:the )?(?:next|release))\b|` +
		`(?:release|publish|version|prepare)(?: \S+)? v?\d|release$|v?\d+\.\d+\S*(?: \(#\d+\))?$|` +
		`update (?:the )?(?:changelog|version|lock ?file|dependenc))|\[(?:skip ci|ci skip)\]`)
	partly = text.Pattern(`(?i)\b(?:partial(?:ly)?|partly) revert|\brevert\S* (?:parts? of|some of)\b`)
)

// withoutTrailers keeps people's names and addresses out of the index.
func withoutTrailers(body string) string {
	if !strings.Contains(body, ": ") {
		return body
	}
	return strings.TrimSpace(trailer().ReplaceAllString(body, ""))
}
