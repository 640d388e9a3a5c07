package recall

import (
	"cmp"
	"math"
	"path"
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

// relevantLessons returns the wanted lessons that bear on the prompt, best first.
// Age does not count here, since the prompt has asked.
func (s *search) relevantLessons(active activeLessons, wanted func(lessons.Lesson) bool) []lessons.Lesson {
	sessionFiles := map[string]bool{}
	for i, evidence := range s.evidence {
		if evidence.edited+evidence.read > 0 {
			sessionFiles[s.files[i]] = true
		}
	}
	needed := relevanceNeeded(len(s.words))

	var found []lessons.Lesson
	scores := map[string]float64{}
	for _, candidate := range active.all {
		score := s.relevance(candidate, sessionFiles)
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
// sessionFiles are those that the asking session has read or edited.
func (s *search) relevance(lesson activeLesson, sessionFiles map[string]bool) float64 {
	const shortTitle, longTitle, sessionFileBonus = 3, 6, 0.2
	tags := strings.Join(lesson.Tags, " ")
	inTitle := s.countShared(lesson.titleWords)
	inTags := s.countShared(specificWords(tags))
	namesItsFile := slices.ContainsFunc(lesson.Paths, func(file string) bool {
		return s.fileNames[strings.ToLower(path.Base(file))]
	})
	if inTitle+inTags == 0 && !namesItsFile {
		return 0
	}

	inAll := s.countShared(specificWords(subject(lesson.Lesson) + " " + lesson.Gist() + " " + tags))
	shared := float64(inTitle) + 0.5*float64(min(2, inAll-inTitle)) + 0.5*float64(min(1, inTags))
	score := shared / float64(max(1, min(len(lesson.titleWords), longTitle)))
	worksOnItsFile := slices.ContainsFunc(lesson.Paths, func(file string) bool { return sessionFiles[file] })
	switch {
	case namesItsFile:
		return 1 + score
	case worksOnItsFile && inTitle > 0:
		return score + sessionFileBonus
	case inAll >= 2 || inTags > 0:
		return score
	}

	// One shared word is chance, unless it is an unusual one in a short title.
	sharesUnusualWord := slices.ContainsFunc(lesson.titleWords, func(word string) bool {
		return s.hasWord(word) && !cue.IsEveryday(word)
	})
	if len(lesson.titleWords) <= shortTitle && sharesUnusualWord {
		return max(score, leastRelevance)
	}
	return 0
}

func specificWords(phrase string) []string {
	return slices.DeleteFunc(cue.Keywords(phrase), cue.IsGeneric)
}

// countShared counts the words that the prompt has too.
func (s *search) countShared(keywords []string) int {
	count := 0
	for _, word := range keywords {
		if s.hasWord(word) {
			count++
		}
	}
	return count
}
