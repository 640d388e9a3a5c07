package recall

import (
	"math"
	"path"
	"slices"
	"strings"

	"mull/internal/text"
)

// The chance that a task will edit a file is a logistic function of the evidence for that file.
// The weights are rounded from a fit to one project's sessions; docs/performance.md has the result.
const (
	baseOdds     = -5.4
	namedWeight  = 3.6 // The prompt names it.
	editedWeight = 1.3 // This session has edited it.
	readWeight   = 3.5 // This session has read it.
	textWeight   = 1.5 // A task with a like prompt edited it.
	branchWeight = 2.8 // It was edited on this branch lately.
	nameWeight   = 2.2 // The words of its name are in the prompt.
)

// trunks are the branches on which all kinds of work happen, so that sharing one tells nothing.
var trunks = []string{"", "HEAD", "main", "master", "develop", "dev", "trunk", "next"}

// fileEvidence is what speaks for a file's being edited next. Its parts match the weights above.
type fileEvidence struct {
	edited, read, text, branch float64
	// tasks counts the candidates that edited it.
	tasks int
}

// gatherEvidence goes from the last task to the first, since a session's own work counts less with every task since.
func (s *search) gatherEvidence() {
	s.evidence = make([]fileEvidence, len(s.files))
	onTrunk := slices.Contains(trunks, s.branch)
	editFade, readFade := 1.0, 1.0
	for i := len(s.tasks) - 1; i >= 0; i-- {
		task := &s.tasks[i]
		// A task that edited many files says less about each.
		perEdit := 1 / math.Sqrt(float64(max(1, len(task.edited()))))
		switch {
		case s.isCandidate(task) && task.direct() > 0:
			byText := s.likeness[i] * math.Sqrt(perEdit)
			byBranch := 0.0
			if !onTrunk && s.branches[task.branch()] == s.branch {
				byBranch = s.freshness(task, halfLife) * perEdit
			}
			for _, file := range task.edited() {
				evidence := &s.evidence[file]
				evidence.tasks++
				evidence.text = max(evidence.text, byText)
				evidence.branch = max(evidence.branch, byBranch)
			}
		case s.isOwn(task) && task.started < s.now && task.ended <= s.now:
			for _, file := range task.edited() {
				s.evidence[file].edited += editFade * perEdit
			}
			for _, file := range task.read() {
				s.evidence[file].read += readFade / math.Sqrt(float64(len(task.read())))
			}
			if len(task.edited()) > 0 {
				editFade *= 0.5
			}
			if task.wordCount > 0 {
				editFade *= 0.85
				readFade *= 0.6
			}
		}
	}
}

var mentionsTests = text.Pattern(`\btests?\b|--- fail`)

// estimateChances finds each file's chance of being edited for this prompt, discounted where that would be no news.
func (s *search) estimateChances() {
	const mostFromSession, hotDiscount, promptOpening = 1.5, 0.1, 200
	lowerPrompt := strings.ToLower(s.prompt)
	wantsTests := mentionsTests().MatchString(text.Clip(lowerPrompt, promptOpening))
	namesakes := s.namesakes()
	s.namesKnownFile = len(namesakes) > 0
	hotAbove := s.hotLimit()

	s.chances = make([]float64, len(s.files))
	for i, evidence := range s.evidence {
		if evidence.tasks == 0 {
			continue
		}
		file := strings.ToLower(s.files[i])
		odds := baseOdds +
			namedWeight*s.howNamed(file, lowerPrompt, namesakes) +
			editedWeight*math.Sqrt(min(mostFromSession, evidence.edited)) +
			readWeight*math.Sqrt(min(mostFromSession, evidence.read)) +
			textWeight*evidence.text +
			branchWeight*math.Sqrt(evidence.branch) +
			nameWeight*s.nameWordsInPrompt(s.fileWords[i])
		chance := 1 / (1 + math.Exp(-odds))
		if evidence.tasks > hotAbove {
			chance *= hotDiscount
		}
		isTest := strings.Contains(file, "test") || strings.Contains(file, "spec")
		if wantsTests && !isTest {
			chance /= 2
		}
		s.chances[i] = chance
	}
}

// namesakes counts, for each file name in the prompt, the files of that name that candidates edited.
func (s *search) namesakes() map[string]int {
	counts := map[string]int{}
	for i, file := range s.files {
		if s.evidence[i].tasks == 0 {
			continue
		}
		if name := strings.ToLower(path.Base(file)); s.fileNames[name] {
			counts[name]++
		}
	}
	return counts
}

// hotLimit returns the number of tasks above which a file is one of the few that nearly everything touches.
func (s *search) hotLimit() int {
	const mostHotFiles, fewestTasks = 3, 10
	var counts []int
	for _, evidence := range s.evidence {
		if evidence.tasks >= fewestTasks {
			counts = append(counts, evidence.tasks)
		}
	}
	if len(counts) <= mostHotFiles {
		return fewestTasks - 1
	}
	slices.Sort(counts)
	return counts[len(counts)-1-mostHotFiles]
}

// howNamed says how strongly the prompt names a file. Both are given in lower case.
func (s *search) howNamed(file, prompt string, namesakes map[string]int) float64 {
	const briefRequest, briefBoost = 14, 1.5
	name := path.Base(file)
	if !s.fileNames[name] {
		return 0
	}
	named := 1 / math.Pow(float64(len(s.fileNames)), 0.25)
	withFolder := path.Base(path.Dir(file)) + "/" + name
	if !strings.Contains(prompt, withFolder) {
		named /= float64(namesakes[name])
	}
	// A brief request that names one file is about that file. A long one may only mention it.
	if len(s.words) <= briefRequest && len(s.fileNames) == 1 {
		named *= briefBoost
	}
	return named
}

// nameWordsInPrompt grows with the share of a name's words that the prompt has. A long prompt has them by chance.
func (s *search) nameWordsInPrompt(nameWords string) float64 {
	found, all := 0, 0
	for word := range strings.FieldsSeq(nameWords) {
		all++
		if s.hasWord(word) {
			found++
		}
	}
	if found == 0 {
		return 0
	}
	share := float64(found) / float64(all)
	return share * share / math.Pow(float64(len(s.words)), 0.25)
}

var fileName = text.Pattern(`[\w.-]{1,80}\.[A-Za-z]{1,5}\b`)

// fileNamesIn returns the names of files in a prompt, in lower case.
func fileNamesIn(prompt string) map[string]bool {
	names := map[string]bool{}
	for field := range strings.FieldsSeq(strings.ToLower(prompt)) {
		// Most prompts have no dot within a word, and are spared the pattern.
		if _, afterDot, _ := strings.Cut(field, "."); afterDot == "" {
			continue
		}
		for _, name := range fileName().FindAllString(field, -1) {
			names[name] = true
		}
	}
	return names
}
