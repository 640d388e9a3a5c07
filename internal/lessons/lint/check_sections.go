package lint

import (
	"fmt"
	"slices"

	"mull/internal/lessons"
	"mull/internal/text"
)

func (l *linter) checkDuplicates(open []lessons.Lesson) {
	wordings := make([]lessons.Wording, len(open))
	for i, lesson := range open {
		wordings[i] = lessons.WordingOf(lesson)
		at := slices.IndexFunc(wordings[:i], wordings[i].Duplicates)
		if at < 0 || open[at].Branch != lesson.Branch {
			continue
		}
		kept, twin := open[at], lesson
		if kept.Replaces == twin.ID || twin.Replaces == kept.ID {
			continue
		}
		if twin.Shared && !kept.Shared {
			// The team's lesson is the one to keep.
			kept, twin = twin, kept
		}
		l.reportDuplicate(kept, twin)
	}
}

func (l *linter) reportDuplicate(kept, twin lessons.Lesson) {
	detail := fmt.Sprintf("it says much the same as %s; to join them: mull lesson merge %[1]s %s", kept.ID, twin.ID)
	issue := issueOf("near-duplicate", twin, detail)
	if l.areCopies(kept, twin) {
		issue.Fixable = true
		issue.fix = func(c *lessons.Change) error {
			_, err := c.Merge(kept.ID, twin.ID)
			return err
		}
	}
	l.issues = append(l.issues, issue)
}

// areCopies reports whether two lessons have the same text in the same place, so that a merge loses nothing.
// Two pieces of open work may read the same and still be two.
func (l *linter) areCopies(a, b lessons.Lesson) bool {
	section, _ := l.Format.Of(b)
	if a.Shared != b.Shared || a.Section != b.Section || section.Plays(lessons.OpenWork) {
		return false
	}
	first, firstErr := l.store.Read(a)
	second, secondErr := l.store.Read(b)
	if firstErr != nil || secondErr != nil {
		return false
	}
	return text.Line(first.Body+"\n") == text.Line(second.Body+"\n")
}

func (l *linter) checkSections(open []lessons.Lesson) {
	for _, section := range l.Format.Sections {
		active := activeIn(section, l.Format, open)
		current := 0
		for _, lesson := range active {
			if !section.Stale(lesson, l.now) && l.checkout.OnBranch(lesson) {
				current++
			}
		}
		// To have no open work or rules is no fault, and nobody asked for the sections of a project with no format.yaml.
		mayBeEmpty := section.Plays(lessons.OpenWork) || section.IsConventions()
		if len(active) == 0 && l.HasFormat && !mayBeEmpty {
			l.reportSection("empty-section", section, "has no active lesson")
		}
		if current > section.MaxBullets && section.MaxBullets > 0 {
			fault := fmt.Sprintf("has %d active lessons and briefs %d; merge or resolve some",
				current, section.MaxBullets)
			l.reportSection("too-many-active", section, fault)
		}
	}
}

func (l *linter) reportSection(kind string, section lessons.Section, fault string) {
	l.issues = append(l.issues, Issue{Type: kind, Section: section.Folder, Detail: section.Name + " " + fault})
}

func activeIn(section lessons.Section, format lessons.Format, all []lessons.Lesson) (active []lessons.Lesson) {
	for _, lesson := range all {
		own, _ := format.Of(lesson)
		if own.Folder == section.Folder && lesson.Status == lessons.Active {
			active = append(active, lesson)
		}
	}
	return active
}
