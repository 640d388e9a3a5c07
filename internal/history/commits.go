package history

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mull/internal/system/git"
	"mull/internal/text"
)

// mostCommits bounds the first reading of a long log.
const mostCommits = 2000

// repository is a project whose refs have moved.
type repository struct {
	git.Repo
	source source
}

func (u *update) changedRepositories() (changed []repository) {
	projects := []string{u.Project}
	if u.All {
		projects = append(projects, column[string](u.Index, "SELECT DISTINCT project FROM sessions WHERE project != ?", u.Project)...)
	}
	for _, identity := range projects {
		worktree, ok := git.Open(identity)
		if !ok || !u.bounds.allows(place{Project: identity}) {
			continue
		}
		if s := (source{key: keyOf("git", identity), project: keyOf(identity), stamp: int64(worktree.Stamp())}); u.known[s.key].stamp != s.stamp {
			changed = append(changed, repository{git.Repo{Dir: identity}, s})
		}
	}
	return changed
}

func (u *update) readRepository(r repository) {
	tips, err := r.Tips(u.ctx)
	known := strings.Fields(u.state(r.source.key))
	var commits, dropped []git.Commit
	if err == nil {
		commits, err = r.Log(u.ctx, tips, known, mostCommits)
	}
	if err == nil && len(commits) > 0 {
		dropped, err = r.Log(u.ctx, known, tips, mostCommits)
	}
	if err != nil {
		u.problem("the commits", err)
		return
	}
	if err := u.readCheckpoints(r.Repo); err != nil {
		u.problem("the Entire checkpoints", err)
	}
	forgotten := u.forgotten.recordsOf(r.Dir)
	u.change(func() {
		// An amended commit keeps its author's time. Those of a deleted branch stay, as history.
		for _, old := range dropped {
			if slices.ContainsFunc(commits, func(c git.Commit) bool { return c.Time.Equal(old.Time) }) {
				u.removeCommit(r.Dir, old)
			}
		}
		for _, commit := range slices.Backward(commits) {
			if !commit.Merge && !forgotten(0, millisOf(commit.Time)) && !u.bounds.expired(commit.Time) {
				u.saveCommit(r.Dir, commit)
			}
		}
		r.source.state = strings.Join(tips, " ")
		u.saveSource(r.source)
	})
}

func (ix *Index) removeCommit(project string, c git.Commit) {
	for _, key := range column[int64](ix, "SELECT key FROM commits WHERE project = ? AND time = ? AND id = ?", project, millisOf(c.Time), c.ID) {
		for _, table := range []string{"commits", "signals", "documents"} {
			ix.exec("DELETE FROM "+table+" WHERE key = ?", key)
		}
	}
}

func (u *update) saveCommit(project string, c git.Commit) {
	const mostFiles, bodyLength = 50, 2000
	var files []string
	for _, file := range c.Files[:min(len(c.Files), mostFiles)] {
		files = append(files, keep(file, nameLength))
	}
	// Not by its id, so that a rebased commit takes the place of the one that it was.
	key := keyOf(project, strconv.FormatInt(c.Time.Unix(), 10), c.Subject, c.Body, list(files))
	subject, body, at := keep(c.Subject, errorLength), keep(withoutTrailers(c.Body), bodyLength), millisOf(c.Time)
	u.exec("INSERT OR REPLACE INTO commits VALUES (?, ?, ?, ?, ?, ?, ?, ?)", key, project, c.ID, at, subject, body, list(files), c.Checkpoint())
	u.saveDocument(key, Document{Kind: CommitHit, Project: project, Ref: c.ID, time: at, Title: subject, Text: body + "\n" + strings.Join(files, "\n")})
	u.report.Commits++

	switch revert, ok := c.Revert(); {
	case ok && revert.Restores:
		u.exec(`UPDATE signals SET detail = json_set(detail, '$.restored', json('true')) WHERE kind = 'revert' AND project = ?1
			AND (text = ?2 OR detail ->> 'undone' = ?2 OR ?3 != '' AND instr(detail ->> 'commit', ?3) = 1)`, project, keep(revert.Subject, errorLength), revert.ID)
	case ok:
		u.saveSignal(0, Signal{Kind: Revert, Key: key, Project: project, Time: c.Time, Text: subject, Detail: Detail{
			Commit: c.ID, Undone: keep(cmp.Or(revert.Subject, c.Subject), errorLength), Files: files,
			Reason:  text.Clip(strings.TrimSpace(revertLine().ReplaceAllString(body, "")), replyLength),
			Reverts: cmp.Or(revert.ID, u.text("SELECT id FROM commits WHERE project = ? AND subject = ? AND key != ? ORDER BY time DESC LIMIT 1", project, revert.Subject, key)),
		}})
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
