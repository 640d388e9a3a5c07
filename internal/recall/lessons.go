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

const leastBearing, shortTitle = 0.35, 3

// shelf is the lessons, with the words of the title of each that is active.
type shelf struct {
	lessons.Listing
	titles [][]string
}

func shelve(listing lessons.Listing) shelf {
	titles := make([][]string, len(listing.Lessons))
	for i, l := range listing.Lessons {
		if l.Status == lessons.Active {
			titles[i] = specific(subject(l))
		}
	}
	return shelf{listing, titles}
}

func subject(l lessons.Lesson) string {
	if _, subject, found := strings.Cut(l.Title, ": "); found && l.Origin == lessons.ByHistory {
		return subject
	}
	return l.Title
}

// bearing returns the active lessons that bear on the prompt, best first. Age does not count here, since the prompt has asked.
func (s *situation) bearing(listing shelf, files []pointers, wanted func(lessons.Lesson) bool) (found []lessons.Lesson) {
	inHand := map[string]bool{}
	for i, p := range files {
		if p.edited+p.read > 0 {
			inHand[s.files[i].path] = true
		}
	}
	names, scores := namesIn(s.prompt), map[string]float64{}
	// A long prompt has some words of almost any lesson.
	needed := min(0.9, leastBearing+0.15*max(0, math.Log2(float64(len(s.words))/12)))
	for i, l := range listing.Lessons {
		if l.Status != lessons.Active {
			continue
		}
		named := slices.ContainsFunc(l.Paths, func(p string) bool { return names[strings.ToLower(path.Base(p))] })
		score := s.bearingOf(l, listing.titles[i], named, slices.ContainsFunc(l.Paths, func(p string) bool { return inHand[p] }))
		if score < needed || !wanted(l) {
			continue
		}
		if _, briefed := listing.Format.Of(l); briefed {
			found, scores[l.ID] = append(found, l), score
		}
	}
	slices.SortStableFunc(found, func(a, b lessons.Lesson) int { return cmp.Compare(scores[b.ID], scores[a.ID]) })
	return found
}

// bearingOf is about the share of the lesson's title that the prompt has. One shared word is chance, unless it is a telling one in a short title.
func (s *situation) bearingOf(l lessons.Lesson, own []string, named, inHand bool) float64 {
	inTitle, tagged := s.shared(own), s.shared(specific(strings.Join(l.Tags, " ")))
	if inTitle+tagged == 0 && !named {
		return 0
	}
	elsewhere := s.shared(specific(subject(l)+" "+l.Gist()+" "+strings.Join(l.Tags, " "))) - inTitle
	score := (float64(inTitle) + 0.5*float64(min(2, elsewhere)) + 0.5*float64(min(1, tagged))) / float64(max(1, min(len(own), 6)))
	switch {
	case named:
		return 1 + score
	case inHand && inTitle > 0:
		return score + 0.2
	case inTitle+elsewhere >= 2 || tagged > 0:
		return score
	case len(own) > shortTitle || s.shared(slices.DeleteFunc(slices.Clone(own), cue.IsEveryday)) == 0:
		return 0
	}
	return max(score, leastBearing)
}

func specific(s string) []string { return slices.DeleteFunc(cue.Keywords(s), cue.IsGeneric) }

func (s *situation) shared(words []string) (count int) {
	for _, word := range words {
		if _, found := slices.BinarySearch(s.words, word); found {
			count++
		}
	}
	return count
}
