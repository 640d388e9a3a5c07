package recall

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"mull/internal/history/cue"
	"mull/internal/lessons"
)

// leastRelevance is the score at which a lesson bears on a short prompt.
const leastRelevance = 0.35

// activeLesson is a lesson with the specific words of its title.
type activeLesson struct {
	*lessons.Lesson
	titleWords []string
}

// activeLessons is what a prompt is compared with.
type activeLessons struct {
	all    []activeLesson
	format lessons.Format
}

func activeIn(listing lessons.Listing) activeLessons {
	active := activeLessons{format: listing.Format}
	for i := range listing.Lessons {
		lesson := &listing.Lessons[i]
		if lesson.Status == lessons.Active {
			active.all = append(active.all, activeLesson{Lesson: lesson, titleWords: specificWords(subject(lesson))})
		}
	}
	return active
}

// subject is a lesson's title, without the label that mull puts before one that it has drawn from history.
func subject(lesson *lessons.Lesson) string {
	_, afterLabel, labelled := strings.Cut(lesson.Title, ": ")
	if labelled && lesson.Origin == lessons.ByHistory {
		return afterLabel
	}
	return lesson.Title
}

// LessonsOn returns those in force that bear on each of the texts in turn, best first. It records nothing.
func (s Recaller) LessonsOn(ctx context.Context, listing lessons.Listing, texts ...string) (found []lessons.Lesson) {
	active := activeIn(listing)
	if len(active.all) == 0 {
		return nil
	}
	memory, _ := s.loadMemory(ctx)
	muted, _ := s.Muted()
	isWanted := func(lesson lessons.Lesson) bool { return !slices.Contains(muted, mutedKey(lesson)) }
	for _, words := range texts {
		found = append(found, active.bearingOn(readRequest(words), &view{Memory: memory}, isWanted)...)
	}
	return found
}

// bearingOn returns the wanted lessons that bear on a request, best first.
// Age does not count here, since the prompt has asked.
func (active activeLessons) bearingOn(r request, past *view, wanted func(lessons.Lesson) bool) []lessons.Lesson {
	needed := relevanceNeeded(len(r.keywords))
	var found []lessons.Lesson
	scores := map[string]float64{}
	for _, candidate := range active.all {
		score := candidate.relevance(r, past)
		if score < needed || !wanted(*candidate.Lesson) {
			continue
		}
		if _, briefed := active.format.Of(*candidate.Lesson); briefed {
			found = append(found, *candidate.Lesson)
			scores[candidate.ID] = score
		}
	}
	slices.SortStableFunc(found, func(a, b lessons.Lesson) int { return cmp.Compare(scores[b.ID], scores[a.ID]) })
	return found
}

// relevanceNeeded grows with a prompt's length, since a long prompt has some words of almost any lesson.
func relevanceNeeded(promptWords int) float64 {
	const shortPrompt, perDoubling, most = 12, 0.15, 0.9
	doublings := max(0, math.Log2(float64(promptWords)/shortPrompt))
	return min(most, leastRelevance+perDoubling*doublings)
}

// relevance is about the share of the lesson's title that the prompt has.
func (lesson activeLesson) relevance(r request, past *view) float64 {
	const shortTitle, longTitle, sessionFileBonus = 3, 6, 0.2
	inTitle := r.countShared(lesson.titleWords)
	inTags := r.countShared(specificWords(strings.Join(lesson.Tags, " ")))
	namesItsFile := slices.ContainsFunc(lesson.Paths, r.hasNameOf)
	if inTitle+inTags == 0 && !namesItsFile {
		return 0
	}

	inAll := r.countShared(allWordsOf(lesson.Lesson))
	shared := float64(inTitle) + 0.5*float64(min(2, inAll-inTitle)) + 0.5*float64(min(1, inTags))
	score := shared / float64(max(1, min(len(lesson.titleWords), longTitle)))
	switch {
	case namesItsFile:
		return 1 + score
	case inTitle > 0 && slices.ContainsFunc(lesson.Paths, past.hasWorkedOn):
		return score + sessionFileBonus
	case inAll >= 2 || inTags > 0:
		return score
	}

	// One shared word is chance, unless it is an unusual one in a short title.
	sharesUnusualWord := slices.ContainsFunc(lesson.titleWords, func(word string) bool {
		return slices.Contains(r.keywords, word) && !cue.IsEveryday(word)
	})
	if len(lesson.titleWords) <= shortTitle && sharesUnusualWord {
		return max(score, leastRelevance)
	}
	return 0
}

func specificWords(phrase string) []string {
	return slices.DeleteFunc(cue.Keywords(phrase), cue.IsGeneric)
}

func allWordsOf(lesson *lessons.Lesson) []string {
	return specificWords(subject(lesson) + " " + lesson.Gist() + " " + strings.Join(lesson.Tags, " "))
}
