// Package lint finds what is wrong with a project's lessons, and what is missing from them.
package lint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"mull/internal/files/yamldoc"
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/system/git"
	"mull/internal/text"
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

type linter struct {
	lessons.Listing
	store    *lessons.Store
	checkout lessons.Checkout
	now      time.Time
	renames  func() map[string]string
	branches func() []string
	commits  []history.Commit
	issues   []Issue
}

// Lint looks at the open lessons. It reads the index, if there is one, only for what looks finished.
func Lint(ctx context.Context, past *history.Store, store *lessons.Store, listing lessons.Listing, now time.Time) []Issue {
	open := slices.DeleteFunc(slices.Clone(listing.Lessons), func(l lessons.Lesson) bool { return !l.Open() })
	repo := git.Repo{Dir: store.Project.Root}
	l := &linter{Listing: listing, store: store, checkout: store.Checkout(ctx, open), now: now, issues: []Issue{}}
	l.renames = sync.OnceValue(func() map[string]string { return repo.Renames(ctx) })
	l.branches = sync.OnceValue(func() []string { branches, _ := repo.Branches(ctx); return branches })
	if past.Exists() {
		_ = past.Read(ctx, func(ix *history.Index) error {
			l.commits = standingCommits(ix, history.Scope{Project: store.Project.Identity}, now)
			return nil
		})
	}
	l.brokenFiles()
	for _, lesson := range open {
		l.references(lesson)
		l.standing(lesson)
		l.secrets(lesson)
	}
	l.duplicates(open)
	l.sections(open)
	return l.issues
}

// standingCommits are the recent ones that neither are a revert nor have been reverted.
func standingCommits(ix *history.Index, scope history.Scope, now time.Time) []history.Commit {
	reverts := ix.Signals(scope, history.Revert)
	return slices.DeleteFunc(ix.Commits(scope, now.AddDate(-1, 0, 0)), func(c history.Commit) bool {
		return slices.ContainsFunc(reverts, func(r history.Signal) bool { return r.Commit == c.ID || !r.Restored && r.Undone == c.Subject })
	})
}

func (l *linter) report(kind string, lesson lessons.Lesson, edit func(*lessons.Page), format string, args ...any) {
	issue := Issue{Type: kind, Lesson: lesson.ID, Section: lesson.Section, Path: lesson.Path, Detail: redact.Text(fmt.Sprintf(format, args...)), Fixable: edit != nil}
	if edit != nil {
		issue.fix = func(c *lessons.Change) error { _, err := c.Update(lesson.ID, edit); return err }
	}
	l.issues = append(l.issues, issue)
}

func (l *linter) brokenFiles() {
	for _, err := range l.Problems {
		issue := Issue{Type: "broken-page", Detail: err.Error()}
		if problem, ok := errors.AsType[*lessons.Problem](err); ok {
			issue.Path, issue.Detail = problem.Path, problem.Err.Error()
		}
		if fault, ok := errors.AsType[*yamldoc.Fault](err); ok {
			issue.Line, issue.Detail = fault.Line, fault.Cause
		}
		if issue.Path == l.store.FormatPath() {
			issue.Type = "broken-format"
		}
		l.issues = append(l.issues, issue)
	}
}

// movedTo returns where git shows that a file went, unchanged, with the edit that follows it.
func (l *linter) movedTo(path string) (string, func(*lessons.Page)) {
	moved := l.renames()[filepath.Clean(path)]
	if moved == "" || l.checkout.LacksPath(moved) {
		return "", nil
	}
	return "; it was moved to " + moved, func(p *lessons.Page) {
		p.Paths, p.Sources = slices.Clone(p.Paths), slices.Clone(p.Sources)
		if at := slices.Index(p.Paths, path); at >= 0 {
			p.Paths[at] = moved
		}
		for i, source := range p.Sources {
			if source.Kind == lessons.File && source.Ref == path {
				p.Sources[i].Ref = moved
			}
		}
	}
}

func (l *linter) references(lesson lessons.Lesson) {
	// Another branch's work has its files there.
	for _, source := range lesson.Sources {
		if l.checkout.Lacks(source) && source.Kind == lessons.Commit {
			l.report("broken-citation", lesson, nil, "%s is not in this repository", source.Short())
		} else if l.checkout.Lacks(source) && l.checkout.OnBranch(lesson) {
			where, edit := l.movedTo(source.Ref)
			l.report("broken-citation", lesson, edit, "%s does not exist%s", source.Short(), where)
		}
	}
	for _, path := range l.checkout.DeadPaths(lesson) {
		if l.checkout.OnBranch(lesson) {
			where, edit := l.movedTo(path)
			l.report("dead-path", lesson, edit, "%s does not exist%s", path, where)
		}
	}
	for _, link := range lesson.Related {
		if _, ok := l.Linked(link); ok {
			continue
		}
		// A page that has been moved to another section keeps its name.
		if moved, ok := l.Linked(filepath.Base(link)); ok {
			l.report("broken-link", lesson, func(p *lessons.Page) {
				p.Related = append(slices.DeleteFunc(slices.Clone(p.Related), func(other string) bool { return other == link }), moved.ID)
			}, "the related page %s is now %s", link, moved.ID)
		} else {
			l.report("broken-link", lesson, nil, "the related page %s does not exist", link)
		}
	}
}

func (l *linter) standing(lesson lessons.Lesson) {
	section, hasSection := l.Format.Of(lesson)
	linkedTo := func(other lessons.Lesson) bool {
		return slices.ContainsFunc(other.Related, func(link string) bool { return filepath.Base(lessons.LinkTarget(link)) == lesson.Slug() })
	}
	switch {
	case !hasSection:
		l.report("orphan", lesson, nil, "format.yaml has no section for the folder %s, so it is never briefed", lesson.Section)
	case lesson.Origin != lessons.ByPerson && lesson.Origin != lessons.ByImport && len(lesson.Sources)+len(lesson.Paths)+len(lesson.Related) == 0 && !slices.ContainsFunc(l.Lessons, linkedTo):
		l.report("orphan", lesson, nil, "it has no source, path or related page, and no page links to it")
	}
	// mull's own private findings age out by themselves, and are still recalled.
	if lesson.Status == lessons.Active && section.Stale(lesson, l.now) && (lesson.Shared || lesson.Origin != lessons.ByHistory) {
		l.report("stale", lesson, nil, "its newest evidence, of %s, is past the section's %s; promote or resolve it", lesson.Evidenced(), text.Count(section.RecencyDays, "day"))
	}
	if why := l.looksFinished(lesson); why != "" {
		l.report("possibly-resolved", lesson, nil, "%s; if it is done, resolve it", why)
	}
}

func (l *linter) looksFinished(work lessons.Lesson) string {
	if section, _ := l.Format.Of(work); !section.Plays(lessons.OpenWork) {
		return ""
	}
	if work.Branch != "" && work.Branch != l.checkout.Branch && len(l.branches()) > 0 && !slices.Contains(l.branches(), work.Branch) {
		return "its branch " + work.Branch + " is gone"
	}
	wording := lessons.WordingOf(lessons.Lesson{Title: work.Title})
	for _, c := range l.commits {
		if lessons.DateOf(c.Time) >= cmp.Or(work.Created, work.Evidenced()) && wording.Covers(lessons.Terms(c.Subject)) {
			return fmt.Sprintf("commit %s says %q", text.ShortID(c.ID), text.Clip(c.Subject, 80))
		}
	}
	return ""
}

func (l *linter) secrets(lesson lessons.Lesson) {
	if page, err := l.store.Read(lesson); err == nil && page.HoldsSecret() {
		l.report("secret", lesson, nil, "it seems to hold a secret, which briefings mask; take it out of the page")
	}
}

func (l *linter) duplicates(open []lessons.Lesson) {
	wordings := make([]lessons.Wording, len(open))
	for i, lesson := range open {
		wordings[i] = lessons.WordingOf(lesson)
		at := slices.IndexFunc(wordings[:i], wordings[i].Duplicates)
		if at < 0 || open[at].Branch != lesson.Branch {
			continue
		}
		first := open[at]
		if lesson.Shared && !first.Shared { // the team's is the one to keep
			first, lesson = lesson, first
		}
		l.report("near-duplicate", lesson, nil, "it says much the same as %s; to join them: mull lesson merge %[1]s %s", first.ID, lesson.ID)
		if issue := &l.issues[len(l.issues)-1]; first.Shared == lesson.Shared && l.sameText(first, lesson) {
			issue.Fixable, issue.fix = true, func(c *lessons.Change) error { _, err := c.Merge(first.ID, lesson.ID); return err }
		}
	}
}

func (l *linter) sameText(a, b lessons.Lesson) bool {
	first, firstErr := l.store.Read(a)
	second, secondErr := l.store.Read(b)
	section, _ := l.Format.Of(b)
	return firstErr == nil && secondErr == nil && a.Section == b.Section && !section.Plays(lessons.OpenWork) && text.Line(first.Body+"\n") == text.Line(second.Body+"\n")
}

func (l *linter) sections(open []lessons.Lesson) {
	for _, section := range l.Format.Sections {
		issue, active, current := Issue{Section: section.Folder}, 0, 0
		for _, lesson := range open {
			if own, _ := l.Format.Of(lesson); own.Folder == section.Folder && lesson.Status == lessons.Active {
				if active++; !section.Stale(lesson, l.now) && l.checkout.OnBranch(lesson) {
					current++
				}
			}
		}
		switch {
		// To have no open work is no fault, and nobody asked for the sections of a project with no format.yaml.
		case active == 0 && l.HasFormat && !section.Plays(lessons.OpenWork):
			issue.Type, issue.Detail = "empty-section", section.Name+" has no active lesson"
		case current > section.MaxBullets && section.MaxBullets > 0:
			issue.Type, issue.Detail = "too-many-active", fmt.Sprintf("%s has %d active lessons and briefs %d; merge or resolve some", section.Name, current, section.MaxBullets)
		default:
			continue
		}
		l.issues = append(l.issues, issue)
	}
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
