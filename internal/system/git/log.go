package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/text"
)

// Commit is one commit of the log.
type Commit struct {
	ID, Subject, Body string
	// Time is when it was authored, which a rebase keeps.
	Time  time.Time
	Files []string
	Merge bool
	// AtBoundary is set if a shallow clone lacks its parents. Its files, and whether it is a merge, are then unknown.
	AtBoundary bool
}

// Tips returns the commits at the local branches, less those in which Entire keeps its data, and at
// the HEAD of every worktree, which may be on no branch.
func (w Worktree) Tips(ctx context.Context) ([]string, error) {
	args := []string{"rev-list", "--no-walk", "--ignore-missing", "--exclude=entire/*", "--branches", "HEAD"}
	out, err := Repo{Dir: w.Top}.output(ctx, slices.Concat(args, w.linkedHeads(), []string{"--"})...)
	return strings.Fields(out), err
}

// linkedHeads names the HEAD of each linked worktree. A name is both a revision and a path in the common folder.
func (w Worktree) linkedHeads() (names []string) {
	entries, _ := os.ReadDir(filepath.Join(w.commonDir, "worktrees"))
	for _, entry := range entries {
		names = append(names, "worktrees/"+entry.Name()+"/HEAD")
	}
	return names
}

// Boundary returns the commits whose parents a shallow clone lacks, sorted.
func (w Worktree) Boundary() []string {
	listed, _ := safefile.Read(filepath.Join(w.commonDir, "shallow"), 16*safefile.MB)
	return slices.Sorted(strings.FieldsSeq(string(listed)))
}

// Log returns the newest commits, up to limit, that lead to one of tips and to none of known.
func (w Worktree) Log(ctx context.Context, tips, known []string, limit int) ([]Commit, error) {
	if len(tips) == 0 {
		return nil, nil
	}
	revisions := slices.Clone(tips)
	for _, id := range known {
		revisions = append(revisions, "^"+id)
	}
	out, err := Repo{Dir: w.Top}.outputFor(ctx, strings.Join(revisions, "\n")+"\n",
		"log", "--ignore-missing", "--stdin", "-z", "--name-only", "--no-renames", "--root",
		"--no-ext-diff", "--no-textconv", "--no-notes", "--no-color", "--encoding=UTF-8",
		"--max-count="+strconv.Itoa(limit), "--format=tformat:%x00%H %at %P%n%B", "--")
	commits := parseLog(out)
	boundary := w.Boundary()
	for i, commit := range commits {
		// With no parent to compare it with, git lists every file of the project.
		if _, atBoundary := slices.BinarySearch(boundary, commit.ID); atBoundary {
			commits[i].Files = nil
			commits[i].AtBoundary = true
		}
	}
	return commits, err
}

// parseLog splits at NUL, which no message or path can hold. No path is empty, so an empty field
// marks the start of a commit, and the fields after the commit's own are its files.
func parseLog(out string) []Commit {
	var commits []Commit
	fields := strings.Split(out, "\x00")
	for i := 0; i < len(fields)-1; i++ {
		if fields[i] == "" {
			i++
			commits = append(commits, parseCommit(fields[i]))
		} else if len(commits) > 0 {
			last := &commits[len(commits)-1]
			last.Files = append(last.Files, strings.TrimPrefix(fields[i], "\n"))
		}
	}
	return commits
}

func parseCommit(record string) Commit {
	about, message, _ := strings.Cut(strings.ReplaceAll(record, "\r\n", "\n"), "\n")
	var id, parent, otherParent string
	var seconds int64
	_, _ = fmt.Sscan(about, &id, &seconds, &parent, &otherParent)
	subject, body, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return Commit{
		ID:      id,
		Time:    time.Unix(seconds, 0),
		Subject: subject,
		Body:    strings.TrimSpace(body),
		Merge:   otherParent != "",
	}
}

var (
	// revertSubject captures a conventional type, if there is one, and what is reverted.
	revertSubject = text.Pattern(`(?i)^` +
		`(?:\[[^\]]*\] *|[A-Z]+-\d+:? +)?` + // a ticket
		`(?:(\w+)(?:\([^)]*\))?!?: *)?` + // a type, such as "fix(cart): "
		`revert(?:s|ed|ing)?(?:\([^)]*\))?!?(?::\s*|\s+)` +
		`(.+)`)
	revertedID    = text.Pattern(`(?m)^This reverts commit ([0-9a-f]{7,64})\b`)
	quotedSubject = text.Pattern(`^["'“](.*)["'”](?: \(#\d+\))?$`)
	squashedItem  = text.Pattern(`(?m)^(?:\* \S|Squashed commit of)`)
	checkpointID  = text.Pattern(`(?m)^Entire-Checkpoint: *(\w+)`)
)

// Revert is what a commit says that it takes back.
type Revert struct {
	// ID is empty if the message does not give it.
	ID, Subject string
	// Quotes is set if Subject was in quotes. Otherwise it is the revert's own words.
	Quotes bool
	// Restores is set if what it takes back was itself a revert.
	Restores bool
}

// Revert reports whether the commit is one. A squash merge that only quotes a revert is not.
func (c Commit) Revert() (revert Revert, ok bool) {
	if !strings.Contains(strings.ToLower(c.Subject+c.Body), "revert") || c.Merge {
		return revert, false
	}
	id, inSquash := c.revertedCommit()
	revert.ID = id
	match := revertSubject().FindStringSubmatch(c.Subject)
	if match == nil {
		revert.Restores = strings.HasPrefix(c.Subject, `Reapply "`)
		return revert, id != "" && !inSquash
	}
	conventionalType, reverted := match[1], match[2]
	quoted := quotedSubject().FindStringSubmatch(reverted)
	if quoted == nil {
		revert.Subject = reverted
		// "feat: revert button" adds a feature.
		return revert, id != "" || !strings.EqualFold(conventionalType, "feat")
	}
	revert.Subject = quoted[1]
	revert.Quotes = true
	undone, isRevert := Commit{Subject: revert.Subject}.Revert()
	revert.Restores = isRevert && !undone.Restores
	return revert, true
}

// revertedCommit returns the id that the body says is reverted, and whether it says so in a list of squashed commits.
func (c Commit) revertedCommit() (id string, inSquash bool) {
	match := revertedID().FindStringSubmatchIndex(c.Body)
	if match == nil {
		return "", false
	}
	list := squashedItem().FindStringIndex(c.Body)
	return c.Body[match[2]:match[3]], list != nil && list[0] <= match[0]
}

// Checkpoint returns the id of the commit's Entire checkpoint, or "".
func (c Commit) Checkpoint() string {
	if match := checkpointID().FindStringSubmatch(c.Body); match != nil {
		return match[1]
	}
	return ""
}
