package recall

import (
	"math"
	"slices"
	"time"

	"mull/internal/history"
	"mull/internal/history/cue"
)

// search compares one prompt with a memory, as of the prompt's time. It sees nothing later.
type search struct {
	*Memory
	prompt string
	// words are the prompt's keywords, sorted, and fileNames the names of files in it.
	words     []string
	fileNames map[string]bool
	branch    string
	// now is in Unix milliseconds.
	now int64
	// family says of each session whether it is the asking one, or related to it by forks.
	family []bool
	// earlierTasks counts those that began before the prompt and have words.
	earlierTasks int
	// declaredLater has the ids of the tasks whose outcomes had not been declared yet.
	declaredLater []string

	// likeness is each task's to the prompt, from 0 to 1, and rareWords counts the uncommon words that they share.
	likeness  []float64
	rareWords []int32
	// newShare is the share of the prompt's words that no earlier task has.
	newShare float64

	// evidence and chances say for each file what speaks for its being edited next, and how likely that is.
	evidence []fileEvidence
	chances  []float64
	// namesKnownFile is set if the prompt names a file that a past task edited.
	namesKnownFile bool
}

func newSearch(m *Memory, q Query) *search {
	s := &search{
		Memory:    m,
		prompt:    q.Prompt,
		words:     cue.Keywords(q.Prompt),
		fileNames: fileNamesIn(q.Prompt),
		branch:    q.Branch,
		now:       q.Now.UnixMilli(),
		family:    m.familyOf(q.Session),
	}
	for i := range m.tasks {
		task := &m.tasks[i]
		if task.started < s.now && task.wordCount > 0 {
			s.earlierTasks++
		}
		if q.Replay && task.started <= s.now && m.sessions[task.session] == q.Session {
			s.branch = m.branches[task.branch()]
		}
	}
	s.compareWords()
	s.gatherEvidence()
	s.estimateChances()
	return s
}

func (s *search) hasWord(word string) bool {
	_, found := slices.BinarySearch(s.words, word)
	return found
}

// isOwn reports whether a task is of the asking session or its family.
func (s *search) isOwn(task *pastTask) bool { return s.family[task.session] }

// isCandidate reports whether a task could be recalled at all.
func (s *search) isCandidate(task *pastTask) bool {
	return len(task.edited()) > 0 && task.wordCount > 0 && task.ended < s.now && !s.isOwn(task)
}

// freshness falls from 1, by half for every halfLife since the task ended.
func (s *search) freshness(task *pastTask, halfLife time.Duration) float64 {
	return math.Exp2(-float64(s.now-task.ended) / float64(halfLife.Milliseconds()))
}

// compareWords finds each task's likeness: a cosine in which rare words weigh most.
// A task's other words are taken to be as rare as the prompt's, so that nothing later bears on it.
func (s *search) compareWords() {
	const fewHolders = 8
	// Until the second loop, this holds the weight of the words that each task shares.
	s.likeness = make([]float64, len(s.tasks))
	s.rareWords = make([]int32, len(s.tasks))
	totalWeight := 0.0
	specificWords := int32(0)
	for _, word := range s.words {
		holders := slices.DeleteFunc(s.tasksWith(word), func(task int32) bool {
			return s.tasks[task].started >= s.now || s.tasks[task].ended > s.now
		})
		weight := s.wordWeight(len(holders))
		isRare := false
		if cue.IsGeneric(word) {
			weight /= 2
		} else {
			specificWords++
			isRare = len(holders) <= max(fewHolders, s.earlierTasks/100)
			if len(holders) == 0 {
				s.newShare += 1 / float64(len(s.words))
			}
		}
		totalWeight += weight
		for _, task := range holders {
			s.likeness[task] += weight
			if isRare {
				s.rareWords[task]++
			}
		}
	}

	for i, shared := range s.likeness {
		if shared <= 0 {
			continue
		}
		lengthRatio := float64(len(s.words)) / float64(s.tasks[i].wordCount)
		s.likeness[i] = min(1, shared/totalWeight*math.Sqrt(lengthRatio))
		// The words of a chore stop being rare as it recurs, but it is still the same request.
		isSameRequest := shared >= 0.99*totalWeight && s.likeness[i] >= 0.75 && specificWords >= 3
		if isSameRequest {
			s.rareWords[i] = specificWords
		}
	}
}

// wordWeight is the square of the inverse document frequency of a word that so many tasks have.
func (s *search) wordWeight(holders int) float64 {
	// Counting in some imaginary tasks keeps the weights sane in a project that has few.
	const imaginaryTasks = 20
	tasks := float64(s.earlierTasks + imaginaryTasks)
	// In a young project most words are new, so a new one is no rarer than one that was used once.
	uses := max(float64(holders), imaginaryTasks/tasks)
	rarity := math.Log(tasks / (uses + 0.5))
	return rarity * rarity
}

// taskAsKnown returns a task as it was known at the prompt's time.
// One that was corrected has the outcome of the work that followed the correction.
func (s *search) taskAsKnown(i int) (Task, bool) {
	task, ok := s.task(i)
	if !ok {
		return task, false
	}
	if task.CorrectedAt.UnixMilli() > s.now {
		task.Correction = ""
		task.CorrectedAt = time.Time{}
	}
	if slices.Contains(s.declaredLater, task.ID) {
		task.Outcome = history.Unknown
		task.Verdict = history.Task{}.Verdict()
		return task, true
	}
	if next, ok := s.followUp(i, task); ok {
		redone, ok := s.taskAsKnown(next)
		if ok && redone.Outcome != history.Unknown {
			task.Outcome = redone.Outcome
			task.Verdict = "after the correction, " + redone.Verdict
		}
	}
	return task, true
}

// followUp returns the task that began with the correction of task, whose place is i.
func (s *search) followUp(i int, task Task) (int, bool) {
	if task.Correction == "" {
		return 0, false
	}
	correctedAt := task.CorrectedAt.UnixMilli()
	for next := i + 1; next < len(s.tasks) && s.tasks[next].started <= correctedAt; next++ {
		later := &s.tasks[next]
		if later.session == s.tasks[i].session && len(later.edited()) > 0 && later.ended < s.now {
			return next, true
		}
	}
	return 0, false
}
