// Package lint finds what is wrong with a project's lessons, and what is missing from them.
package lint

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/system/git"
	"mull/internal/text/redact"
)

// Issue is one finding of the lint.
type Issue struct {
	Type    string `json:"type"`
	Lesson  string `json:"lesson,omitempty"`
	Section string `json:"section,omitempty"`
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
	Detail  string `json:"detail"`
	// Fixable is set if the cure is certain.
	Fixable bool `json:"fixable"`
	fix     func(*lessons.Change) error
}

// edit is a change to a page that cures an issue.
type edit func(*lessons.Page)

type linter struct {
	lessons.Listing
	store    *lessons.Store
	checkout lessons.Checkout
	now      time.Time
	// renames and branches ask git when they are first needed.
	renames  func() map[string]string
	branches func() []string
	commits  []history.Commit
	issues   []Issue
}

// Lint looks at the open lessons. It reads the index, if there is one, only for what looks finished.
func Lint(
	ctx context.Context, past *history.Store, store *lessons.Store, listing lessons.Listing, now time.Time,
) []Issue {
	open := listing.Matching(lessons.Lesson.Open)
	repo := git.Repo{Dir: store.Project.Root}
	l := &linter{
		Listing:  listing,
		store:    store,
		checkout: store.Checkout(ctx, open),
		now:      now,
		renames:  sync.OnceValue(func() map[string]string { return repo.Renames(ctx) }),
		branches: sync.OnceValue(func() []string {
			branches, _ := repo.Branches(ctx)
			return branches
		}),
		issues: []Issue{},
	}
	if past.Exists() {
		_ = past.Read(ctx, func(ix *history.Index) error {
			l.commits = standingCommits(ix, history.Scope{Project: store.Project.Identity}, now)
			return nil
		})
	}
	l.checkFiles()
	for _, lesson := range open {
		l.checkCitations(lesson)
		l.checkPaths(lesson)
		l.checkLinks(lesson)
		l.checkOrphan(lesson)
		l.checkAge(lesson)
		l.checkFinished(lesson)
		l.checkSecrets(lesson)
		l.checkTrigger(lesson)
	}
	l.checkDuplicates(open)
	l.checkSections(open)
	return l.issues
}

// standingCommits returns the last year's commits that neither are a revert nor have been reverted.
func standingCommits(ix *history.Index, scope history.Scope, now time.Time) []history.Commit {
	isRevert := map[string]bool{}
	isUndone := map[string]bool{}
	for _, revert := range ix.Signals(scope, history.Revert) {
		isRevert[revert.Commit] = true
		if !revert.Restored {
			isUndone[revert.Undone] = true
		}
	}
	commits := ix.Commits(scope, now.AddDate(-1, 0, 0))
	return slices.DeleteFunc(commits, func(c history.Commit) bool { return isRevert[c.ID] || isUndone[c.Subject] })
}

func issueOf(kind string, lesson lessons.Lesson, detail string) Issue {
	return Issue{Type: kind, Lesson: lesson.ID, Section: lesson.Section, Path: lesson.Path, Detail: redact.Text(detail)}
}

// report adds an issue with a lesson. cure is nil unless it is certain.
func (l *linter) report(kind string, lesson lessons.Lesson, cure edit, format string, args ...any) {
	issue := issueOf(kind, lesson, fmt.Sprintf(format, args...))
	if cure != nil {
		issue.Fixable = true
		issue.fix = func(c *lessons.Change) error {
			_, err := c.Update(lesson.ID, cure)
			return err
		}
	}
	l.issues = append(l.issues, issue)
}

// Fix applies the cures that are certain, and returns the issues that it has cured.
func Fix(store *lessons.Store, issues []Issue) (fixed []Issue, err error) {
	fixed = []Issue{}
	_, err = store.ForPerson(func(c *lessons.Change) error {
		for _, issue := range issues {
			if !issue.Fixable {
				continue
			}
			if err := issue.fix(c); err != nil {
				return err
			}
			fixed = append(fixed, issue)
		}
		return nil
	})
	return fixed, err
}
