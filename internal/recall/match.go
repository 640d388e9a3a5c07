package recall

import (
	"cmp"
	"math"
	"slices"
	"time"

	"mull/internal/text"
)

const (
	// threshold is the score at which a task is recalled, in any project.
	threshold = 0.44
	// alike is the likeness of text that is enough by itself, and unlike the one below which a task is novel.
	alike, unlike = 0.55, 0.2
	// halfLife is the age at which a task counts half as recent work.
	halfLife = 72 * time.Hour
	// mostMatches is how many of the best tasks are looked at.
	mostMatches = 64
)

// match is a candidate's place in the memory, with its score.
type match struct {
	task  int
	score float64
}

// bestFirst puts the later task first where two score the same.
func bestFirst(a, b match) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.task, a.task))
}

// bestMatches returns the best candidates in order. Muted ones neither advise nor take another's place.
func (s *search) bestMatches(muted []string) []match {
	most := mostMatches + len(muted)
	editLikelihood := s.editLikelihood()
	var best []match
	for i := range s.tasks {
		score, ok := s.score(i, editLikelihood)
		if !ok {
			continue
		}
		// Only the best are kept, since sorting all would take most of a large project's search.
		found := match{task: i, score: score}
		if len(best) == most && bestFirst(found, best[most-1]) > 0 {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, found, bestFirst)
		best = slices.Insert(best, at, found)
		best = best[:min(len(best), most)]
	}
	if len(muted) > 0 {
		best = slices.DeleteFunc(best, func(m match) bool { return slices.Contains(muted, s.taskID(m.task)) })
	}
	return best[:min(len(best), mostMatches)]
}

// score says how well a task matches, and whether it does at all.
func (s *search) score(i int, editLikelihood float64) (float64, bool) {
	const faintest = 0.025
	task := &s.tasks[i]
	if !s.isCandidate(task) {
		return 0, false
	}
	likeness := s.likeness[i]
	score := editLikelihood * s.chanceOfFiles(task.edited()[:task.direct()])
	if score < faintest && likeness < unlike {
		return 0, false
	}
	// Among tasks with the same files, one that is like the prompt, recent and small comes first.
	bonus := 1 + 0.1*likeness + 0.02*s.freshness(task, halfLife)
	sizePenalty := math.Pow(float64(max(1, task.direct())), 0.02)
	score *= bonus / sizePenalty
	if likeness >= alike && s.rareWords[i] >= 2 {
		score = max(score, threshold*likeness/alike)
	}
	return score, true
}

// chanceOfFiles sums the chances of the three likeliest files, each counting half as much as the one before.
func (s *search) chanceOfFiles(files []int32) float64 {
	var first, second, third float64
	for _, file := range files {
		switch chance := s.chances[file]; {
		case chance > first:
			first, second, third = chance, first, second
		case chance > second:
			second, third = chance, second
		case chance > third:
			third = chance
		}
	}
	return first + second/2 + third/4
}

var housekeeping = text.Pattern(`(?i)\b(?:commit|push|pr|pull request|rebase|merge|branch)\b`)

// editLikelihood discounts a prompt that is unlikely to lead to work on the project's files.
func (s *search) editLikelihood() float64 {
	const shortPrompt, mostlyNew, discounted = 160, 0.6, 0.4
	isHousekeeping := len(s.prompt) < shortPrompt && housekeeping().MatchString(s.prompt)
	isOffTopic := s.newShare >= mostlyNew && !s.namesKnownFile
	if isHousekeeping || isOffTopic {
		return discounted
	}
	return 1
}

// isNovel reports whether the project has a past, and nothing in it is like the prompt.
func (s *search) isNovel(bestScore float64) bool {
	const fewestTasks = 5
	if s.earlierTasks < fewestTasks || s.namesKnownFile {
		return false
	}
	return bestScore < threshold && slices.Max(s.likeness) < unlike
}

// roundScore keeps three decimals.
func roundScore(score float64) float64 { return math.Round(1000*score) / 1000 }
