package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mull/expand"
	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/system/git"
	"mull/internal/text"
	"mull/internal/text/redact"
	"mull/seeds"
)

// The evidence is paid for in every request of a run, so it is bounded.
const (
	maxCitedSessions = 6
	maxCitedLessons  = 5
	maxDiffFiles     = 40
	maxDiffLength    = 12_000
	maxLessonLength  = 1_500
)

// evidenceFor gathers what a seed rests on, which the thought agent cannot open for itself.
// What cannot be read is left out, since a plan without it is better than none.
func (a *App) evidenceFor(ctx context.Context, seed seeds.Seed, denied host.Denied) []expand.Evidence {
	return slices.Concat(a.citedTurns(ctx, seed), a.revertDiff(ctx, seed, denied), a.lessonsOn(ctx, seed, denied))
}

// citedTurns reads the index and no transcript, since only the index knows what is hidden or forgotten.
func (a *App) citedTurns(ctx context.Context, seed seeds.Seed) (evidence []expand.Evidence) {
	sources := slices.DeleteFunc(seed.Sources(), func(source seeds.Source) bool { return source.Session == "" })
	if len(sources) == 0 || !a.History.Exists() {
		return nil
	}
	_ = a.History.Read(ctx, func(ix *history.Index) error {
		for _, source := range sources {
			session, err := ix.Session(source.Session)
			if err != nil || len(evidence) == maxCitedSessions {
				continue
			}
			title := "Session " + text.ShortID(session.ID)
			if source.Line > 0 {
				title += fmt.Sprintf(", line %d", source.Line)
			}
			if turns := describeTurns(ix, ix.Story(session), source); turns != "" {
				evidence = append(evidence, expand.Evidence{Title: title, Text: turns})
			}
		}
		return nil
	})
	return evidence
}

// revertDiff shows the first commit that a seed cites. A second is the one taken back, whose diff is the same in reverse.
func (a *App) revertDiff(ctx context.Context, seed seeds.Seed, denied host.Denied) []expand.Evidence {
	sources := seed.Sources()
	first := slices.IndexFunc(sources, func(source seeds.Source) bool { return source.Commit != "" })
	if first < 0 {
		return nil
	}
	id := sources[first].Commit
	shown := 0
	mayShow := func(path string) bool {
		if project.IsSecret(path) || denied.CoversFile(a.Project.Root, path) {
			return false
		}
		shown++
		return shown <= maxDiffFiles
	}
	patch, leftOut, err := git.Repo{Dir: a.Project.Root}.Show(ctx, id, mayShow)
	if err != nil {
		return nil
	}
	title := "Commit " + text.ShortID(id)
	if leftOut > 0 {
		title += ", with " + text.Count(leftOut, "file") + " left out"
	}
	return []expand.Evidence{{Title: title, Text: redact.Clip(patch, maxDiffLength)}}
}

// lessonsOn gives the lessons that the seed names or shares a source with, then those that recall
// finds for its words, and then those about its anchored files.
func (a *App) lessonsOn(ctx context.Context, seed seeds.Seed, denied host.Denied) (evidence []expand.Evidence) {
	listing := a.Lessons.Scan()
	var found []lessons.Lesson
	for _, lesson := range listing.Lessons {
		if lesson.Open() && (strings.Contains(seed.Rationale, lesson.ID) || sharesSource(lesson, seed)) {
			found = append(found, lesson)
		}
	}
	// A long text needs a closer match, so the title is asked about alone too.
	found = append(found, a.Recall().LessonsOn(ctx, listing, seed.Title, seed.Title+"\n"+seed.Rationale)...)
	for _, lesson := range listing.Lessons {
		isAboutIt := func(anchor seeds.Anchor) bool { return slices.Contains(lesson.Paths, anchor.Path) }
		if lesson.Open() && slices.ContainsFunc(seed.Anchors, isAboutIt) {
			found = append(found, lesson)
		}
	}

	given := map[string]bool{}
	for _, lesson := range found {
		if given[lesson.ID] || len(evidence) == maxCitedLessons || denied.CoversFile(a.Project.Root, lesson.Path) {
			continue
		}
		given[lesson.ID] = true
		page, err := a.Lessons.Read(lesson)
		if err != nil {
			continue
		}
		words := redact.Clip(page.Title+"\n\n"+page.Prose(), maxLessonLength)
		evidence = append(evidence, expand.Evidence{Title: "Lesson " + lesson.ID, Text: words})
	}
	return evidence
}

// sharesSource allows for the short ids that a lesson may have.
func sharesSource(lesson lessons.Lesson, seed seeds.Seed) bool {
	for _, ours := range seed.Sources() {
		id := cmp.Or(ours.Session, ours.Commit)
		for _, theirs := range lesson.Sources {
			if theirs.Ref != "" && strings.HasPrefix(id, theirs.Ref) && theirs.Line == ours.Line {
				return true
			}
		}
	}
	return false
}
