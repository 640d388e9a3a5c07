package lint

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"mull/internal/files/yamldoc"
	"mull/internal/lessons"
	"mull/internal/text"
)

func (l *linter) checkFiles() {
	for _, err := range l.Problems {
		issue := Issue{Type: "broken-page", Detail: err.Error()}
		if problem, ok := errors.AsType[*lessons.Problem](err); ok {
			issue.Path = problem.Path
			issue.Detail = problem.Err.Error()
		}
		if fault, ok := errors.AsType[*yamldoc.Fault](err); ok {
			issue.Line = fault.Line
			issue.Detail = fault.Cause
		}
		if issue.Path == l.store.FormatPath() {
			issue.Type = "broken-format"
		}
		l.issues = append(l.issues, issue)
	}
}

func (l *linter) checkOrphan(lesson lessons.Lesson) {
	if _, hasSection := l.Format.Of(lesson); !hasSection {
		l.report("orphan", lesson, nil,
			"format.yaml has no section for the folder %s, so it is never briefed", lesson.Section)
		return
	}
	needsNoGrounds := lesson.Origin == lessons.ByPerson || lesson.Origin == lessons.ByImport
	hasGrounds := len(lesson.Sources) > 0 || len(lesson.Paths) > 0 || len(lesson.Related) > 0
	if !needsNoGrounds && !hasGrounds && !l.isLinkedTo(lesson) {
		l.report("orphan", lesson, nil, "it has no source, path or related page, and no page links to it")
	}
}

func (l *linter) isLinkedTo(lesson lessons.Lesson) bool {
	for _, other := range l.Lessons {
		for _, link := range other.Related {
			if filepath.Base(lessons.LinkTarget(link)) == lesson.Slug() {
				return true
			}
		}
	}
	return false
}

func (l *linter) checkAge(lesson lessons.Lesson) {
	// mull's own private findings age out by themselves, and are still recalled.
	if lesson.Origin == lessons.ByHistory && !lesson.Shared {
		return
	}
	section, _ := l.Format.Of(lesson)
	if lesson.Status == lessons.Active && section.Stale(lesson, l.now) {
		l.report("stale", lesson, nil, "its newest evidence, of %s, is past the section's %s; promote or resolve it",
			lesson.Evidenced(), text.Count(section.RecencyDays, "day"))
	}
}

func (l *linter) checkFinished(lesson lessons.Lesson) {
	section, _ := l.Format.Of(lesson)
	if !section.Plays(lessons.OpenWork) {
		return
	}
	if why := l.whyItLooksFinished(lesson); why != "" {
		l.report("possibly-resolved", lesson, nil, "%s; if it is done, resolve it", why)
	}
}

func (l *linter) whyItLooksFinished(work lessons.Lesson) string {
	if l.branchIsGone(work.Branch) {
		return "its branch " + work.Branch + " is gone"
	}
	wording := lessons.WordingOf(lessons.Lesson{Title: work.Title})
	begun := cmp.Or(work.Created, work.Evidenced())
	for _, c := range l.commits {
		if lessons.DateOf(c.Time) >= begun && wording.Covers(lessons.Terms(c.Subject)) {
			return fmt.Sprintf("commit %s says %q", text.ShortID(c.ID), text.Clip(c.Subject, 80))
		}
	}
	return ""
}

func (l *linter) branchIsGone(branch string) bool {
	if branch == "" || branch == l.checkout.Branch {
		return false
	}
	// If git lists no branch at all, it could not answer.
	return len(l.branches()) > 0 && !slices.Contains(l.branches(), branch)
}

func (l *linter) checkSecrets(lesson lessons.Lesson) {
	page, err := l.store.Read(lesson)
	if err == nil && page.HoldsSecret() {
		l.report("secret", lesson, nil, "it seems to hold a secret, which briefings mask; take it out of the page")
	}
}

func (l *linter) checkTrigger(lesson lessons.Lesson) {
	if lesson.TriggerFault != "" {
		l.report("broken-trigger", lesson, nil, "its trigger is ignored: %s", lesson.TriggerFault)
	}
}
