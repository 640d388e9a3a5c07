package recall

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/history/cue"
	"mull/internal/text"
)

// The chance that a task will edit a file is a logistic function of what points at that file.
// The weights are rounded from a fit to one project's sessions; docs/performance.md has the result.
const (
	baseOdds     = -5.4
	namedWeight  = 3.6 // the prompt names it
	editedWeight = 1.3 // this session has edited it
	readWeight   = 3.5 // this session has read it
	textWeight   = 1.5 // a task with a like prompt edited it
	branchWeight = 2.8 // it was edited on this branch lately
	nameWeight   = 2.2 // the words of its name are in the prompt

	// threshold is the score at which a task is recalled, in any project.
	threshold = 0.44
	// alike is the likeness of text that is enough by itself, and unlike the one below which a task is novel.
	alike, unlike = 0.55, 0.2
	// fewestForNovelty is how many tasks a project needs before one can be unlike them.
	fewestForNovelty = 5
	halfLife         = 72 * time.Hour
)

// situation is a prompt in its place and time. It sees nothing later.
type situation struct {
	*Memory
	// branch is "" for a trunk, which tells nothing, and namedBranch is the same whatever it is.
	prompt, branch, namedBranch string
	words                       []string
	now                         int64
	// family is the asking session's, or -1.
	family int
	// known counts the earlier tasks that have words.
	known int
	// likeness is each task's to the prompt, 0 to 1, and rare how many uncommon words they share.
	likeness []float64
	rare     []int
	// unseen is the share of the prompt's words that no earlier task has.
	unseen float64
	// namesKnownFile is set if the prompt names one that a past task edited.
	namesKnownFile bool
	// declaredLater has the ids of the tasks whose outcomes were not yet declared.
	declaredLater []string
}

// task is as it was known at the time.
func (s *situation) task(i int) Task {
	t := s.Memory.task(i)
	if t.CorrectedAt.UnixMilli() > s.now {
		t.Correction, t.CorrectedAt = "", time.Time{}
	}
	if slices.Contains(s.declaredLater, t.ID) {
		t.Outcome, t.Verdict = history.Unknown, history.Task{}.Verdict()
	} else if redone := s.redoing(i, t); redone >= 0 {
		if last := s.task(redone); last.Outcome != history.Unknown {
			t.Outcome, t.Verdict = last.Outcome, "after the correction, "+last.Verdict
		}
	}
	return t
}

// redoing returns the task that a task's correction began, or -1.
func (s *situation) redoing(i int, t Task) int {
	for next := i + 1; t.Correction != "" && next < len(s.tasks) && s.tasks[next].started <= t.CorrectedAt.UnixMilli(); next++ {
		if past := s.tasks[next]; past.session == s.tasks[i].session && past.detail != "" && past.ended < s.now {
			return next
		}
	}
	return -1
}

func (m *Memory) situate(q Query) *situation {
	s := &situation{Memory: m, prompt: q.Prompt, branch: q.Branch, words: cue.Keywords(q.Prompt), now: q.Now.UnixMilli(), family: -1}
	if at := slices.IndexFunc(m.sessions, func(past pastSession) bool { return past.id == q.Session }); at >= 0 {
		s.family = m.sessions[at].family
	}
	for _, task := range m.tasks {
		if task.started < s.now && task.words > 0 {
			s.known++
		}
		if q.Replay && task.started <= s.now && m.sessions[task.session].id == q.Session {
			s.branch = m.branches[task.branch]
		}
	}
	if s.namedBranch = s.branch; slices.Contains([]string{"HEAD", "main", "master", "develop", "dev", "trunk", "next"}, s.branch) {
		s.branch = ""
	}
	s.compareTexts()
	return s
}

// compareTexts is a cosine of rare words. A task's words are taken to be as rare as the prompt's, so that nothing later bears on it.
func (s *situation) compareTexts() {
	const smoothing = 20 // keeps the weights sane in a project with few tasks
	s.likeness, s.rare = make([]float64, len(s.tasks)), make([]int, len(s.tasks))
	total, particular := 0.0, 0
	for i, encoded := range lookUp(s.postings, s.words) {
		var holders []int
		if encoded != "" {
			(&codec{reading: true, in: encoded}).numbers(&holders, len(s.tasks))
		}
		holders = slices.DeleteFunc(holders, func(task int) bool {
			return task >= len(s.tasks) || s.tasks[task].started >= s.now || s.tasks[task].ended > s.now
		})
		// In a young project most words are new, so a new one is no rarer than one that was used once.
		used := max(float64(len(holders)), smoothing/float64(s.known+smoothing))
		weight, generic := math.Pow(math.Log(float64(s.known+smoothing)/(used+0.5)), 2), cue.IsGeneric(s.words[i])
		if generic {
			weight /= 2
		} else if len(holders) == 0 {
			s.unseen += 1 / float64(len(s.words))
		}
		if total += weight; !generic {
			particular++
		}
		for _, task := range holders {
			if s.likeness[task] += weight; !generic && len(holders) <= max(mostSimilar, s.known/100) {
				s.rare[task]++
			}
		}
	}
	for i, shared := range s.likeness {
		if shared > 0 {
			s.likeness[i] = min(1, shared/total*math.Sqrt(float64(len(s.words))/float64(s.tasks[i].words)))
		}
		// The words of a chore stop being rare as it recurs, but it is still the same request.
		if same := 0.75; shared >= 0.99*total && s.likeness[i] >= same && particular >= 3 {
			s.rare[i] = particular
		}
	}
}

func (s *situation) isOwn(t *pastTask) bool { return s.sessions[t.session].family == s.family }

func (s *situation) isCandidate(t *pastTask) bool {
	return t.detail != "" && t.words > 0 && t.ended < s.now && !s.isOwn(t)
}

func (s *situation) recency(t *pastTask) float64 {
	return math.Exp2(-float64(s.now-t.ended) / float64(halfLife.Milliseconds()))
}

// pointers are what says that a file may be edited next.
type pointers struct {
	edited, read, text, branch float64
	// tasks counts the candidates that edited it.
	tasks int
}

func (s *situation) pointers() []pointers {
	files := make([]pointers, len(s.files))
	editFade, readFade := 1.0, 1.0
	for i := len(s.tasks) - 1; i >= 0; i-- {
		t := &s.tasks[i]
		perEdit := 1 / math.Sqrt(float64(max(1, len(t.edited))))
		switch {
		case s.isCandidate(t) && t.direct > 0:
			onBranch := 0.0
			if s.branch != "" && s.branches[t.branch] == s.branch {
				onBranch = s.recency(t) * perEdit
			}
			for _, f := range t.edited {
				files[f].tasks, files[f].text, files[f].branch = files[f].tasks+1, max(files[f].text, s.likeness[i]*math.Sqrt(perEdit)), max(files[f].branch, onBranch)
			}
		case s.isOwn(t) && t.started < s.now && t.ended <= s.now:
			for _, f := range t.edited {
				files[f].edited += editFade * perEdit
			}
			for _, f := range t.read {
				files[f].read += readFade / math.Sqrt(float64(len(t.read)))
			}
			if len(t.edited) > 0 {
				editFade *= 0.5
			}
			if t.words > 0 {
				editFade, readFade = editFade*0.85, readFade*0.6
			}
		}
	}
	return files
}

var fileName = text.Pattern(`[\w.-]{1,80}\.[A-Za-z]{1,5}\b`)

// namesIn returns the file names in a prompt, in lower case.
func namesIn(prompt string) map[string]bool {
	names := map[string]bool{}
	for field := range strings.FieldsSeq(strings.ToLower(prompt)) {
		if at := strings.IndexByte(field, '.'); at >= 0 && at < len(field)-1 {
			for _, name := range fileName().FindAllString(field, -1) {
				names[name] = true
			}
		}
	}
	return names
}

var mentionsTests = text.Pattern(`\btests?\b|--- fail`)

// chances returns each file's of being edited for this prompt, discounted if that would be no news.
func (s *situation) chances(files []pointers) []float64 {
	const most, hotFiles, hotTasks, hotDiscount = 1.5, 3, 10, 0.1
	// A brief request that names one file is about that file. A long one may only mention it.
	const briefRequest, briefBoost = 14, 1.5
	names, lower, namesakes := namesIn(s.prompt), strings.ToLower(s.prompt), map[string]int{}
	wantsTests, counts := mentionsTests().MatchString(text.Clip(lower, 200)), []int{hotTasks - 1}
	for i, f := range s.files {
		if name := strings.ToLower(path.Base(f.path)); files[i].tasks > 0 && names[name] {
			namesakes[name]++
		}
		if files[i].tasks >= hotTasks {
			counts = append(counts, files[i].tasks)
		}
	}
	slices.Sort(counts)
	chances, hotAbove := make([]float64, len(files)), counts[max(0, len(counts)-1-hotFiles)]
	for i, p := range files {
		if p.tasks == 0 {
			continue
		}
		named, file := 0.0, strings.ToLower(s.files[i].path)
		if name := path.Base(file); names[name] {
			if named = 1 / math.Pow(float64(len(names)), 0.25); !strings.Contains(lower, path.Base(path.Dir(file))+"/"+name) {
				named /= float64(namesakes[name])
			}
			if s.namesKnownFile = true; len(s.words) <= briefRequest && len(names) == 1 {
				named *= briefBoost
			}
		}
		odds := baseOdds + namedWeight*named + editedWeight*math.Sqrt(min(most, p.edited)) + readWeight*math.Sqrt(min(most, p.read)) +
			textWeight*p.text + branchWeight*math.Sqrt(p.branch) + nameWeight*s.nameInPrompt(s.files[i])
		if chances[i] = 1 / (1 + math.Exp(-odds)); p.tasks > hotAbove {
			chances[i] *= hotDiscount
		}
		if wantsTests && !strings.Contains(file, "test") && !strings.Contains(file, "spec") {
			chances[i] /= 2
		}
	}
	return chances
}

func (s *situation) nameInPrompt(f pastFile) float64 {
	found, all := 0.0, 0.0
	for word := range strings.FieldsSeq(f.words) {
		if _, ok := slices.BinarySearch(s.words, word); ok {
			found++
		}
		all++
	}
	return math.Pow(found/max(1, all), 2) / math.Pow(float64(max(1, len(s.words))), 0.25)
}

// match is a candidate's number and score.
type match struct {
	task  int
	score float64
}

var housekeeping = text.Pattern(`(?i)\b(?:commit|push|pr|pull request|rebase|merge|branch)\b`)

// appetite discounts a prompt that is unlikely to lead to work on the project's files.
func (s *situation) appetite() float64 {
	const short, foreign = 160, 0.6
	if len(s.prompt) < short && housekeeping().MatchString(s.prompt) || s.unseen >= foreign && !s.namesKnownFile {
		return 0.4
	}
	return 1
}

// matches scores the candidates, best first. Only its three likeliest files count for a task.
func (s *situation) matches(chances []float64) (found []match) {
	const faintest = 0.025
	appetite := s.appetite()
	for i := range s.tasks {
		t := &s.tasks[i]
		if !s.isCandidate(t) {
			continue
		}
		var best [4]float64
		for _, f := range t.edited[:t.direct] {
			best[0] = chances[f]
			slices.Sort(best[:])
		}
		score := appetite * (best[3] + best[2]/2 + best[1]/4)
		if score < faintest && s.likeness[i] < unlike {
			continue
		}
		score *= (1 + 0.1*s.likeness[i] + 0.02*s.recency(t)) / math.Pow(float64(max(1, t.direct)), 0.02)
		if s.likeness[i] >= alike && s.rare[i] >= 2 {
			score = max(score, threshold*s.likeness[i]/alike)
		}
		found = append(found, match{i, score})
	}
	slices.SortFunc(found, func(a, b match) int { return cmp.Or(cmp.Compare(b.score, a.score), b.task-a.task) })
	return found
}

// isNovel reports whether the project has a past, and nothing in it is like the prompt.
func (s *situation) isNovel(best float64) bool {
	return s.known >= fewestForNovelty && best < threshold && !s.namesKnownFile && slices.Max(s.likeness) < unlike
}
