package recall

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"mull/internal/lessons"
	"mull/internal/project/config"
	"mull/internal/recall/given"
	"mull/internal/system/parallel"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// maxLength is in characters, however they are counted.
const maxLength = 1400

// Query is a prompt, as a session would send it.
type Query struct {
	Prompt, Session, Branch string
	Now                     time.Time
	// Replay is set if Now is in the past. The branch is then the session's, and nothing counts as given already.
	Replay bool
}

// Answer is what is recalled. Text is "" for silence.
type Answer struct {
	Text    string           `json:"text"`
	Tokens  int              `json:"tokens"`
	Lessons []lessons.Lesson `json:"lessons"`
	Tasks   []Task           `json:"tasks"`
	// Silent says why there is no text.
	Silent string `json:"silent,omitempty"`
	// Advice is nil for a prompt that starts no task.
	*Advice
}

// Found counts what the answer has, in words.
func (a Answer) Found() string {
	var parts []string
	if len(a.Lessons) > 0 {
		parts = append(parts, text.Count(len(a.Lessons), "lesson"))
	}
	if len(a.Tasks) > 0 {
		parts = append(parts, text.Count(len(a.Tasks), "past task"))
	}
	return strings.Join(parts, " and ")
}

// Ask records nothing.
func (s Recaller) Ask(ctx context.Context, m *Memory, q Query) Answer {
	request, whyNot := requestIn(s.Host.ReadPrompt(q.Prompt))
	if whyNot != "" {
		return Answer{Lessons: []lessons.Lesson{}, Tasks: []Task{}, Silent: whyNot}
	}
	q.Prompt = request
	return s.ask(ctx, func() *Memory { return m }, q)
}

func (s Recaller) ask(ctx context.Context, memory func() *Memory, q Query) Answer {
	a, mode := Answer{Lessons: []lessons.Lesson{}, Tasks: []Task{}}, s.Config.In(s.Project.Identity).Get(config.Recall)
	shelved := parallel.Start(func() shelf { return shelve(s.Lessons.Scan()) })
	if q.Branch == "" && (!q.Replay || q.Session == "") {
		q.Branch = s.Lessons.Checkout(ctx, nil).Branch
	}
	here := memory().situate(q)
	if q.Replay {
		here.declaredLater = s.History.DeclaredAfter(q.Now)
	}
	muted, _ := s.Muted() // "mull recall" reports a damaged list
	files := here.pointers()
	chances := here.chances(files)
	matches := here.without(muted, here.matches(chances))
	a.Advice = new(here.advise(matches, s.Config))
	listing := shelved()
	if mode == config.RecallOff {
		a.Silent = "recall is off in this project"
		return a
	}
	has := given.Open(s.Paths, s.Project.Identity, q.Session).Contents()
	fresh := func(id string) bool { return q.Replay || !has(id) }
	reply := reply{Answer: &a, now: q.Now}
	reply.addLessons(ctx, s.Lessons, listing.Format, here.bearing(listing, files, func(l lessons.Lesson) bool {
		return fresh(l.ID) && !slices.Contains(muted, mutedLesson(l)) && (!q.Replay || l.InForceFrom().Before(q.Now)) && (l.Branch == "" || l.Branch == here.namedBranch)
	}))
	if mode == config.RecallAll && len(here.words) > 1 {
		reply.addTasks(here, matches, chances, fresh)
	}
	if a.Text, a.Tokens = reply.String(), given.Tokens(reply.String()); a.Text == "" {
		a.Silent = "nothing bears on it closely enough"
	}
	return a
}

// reply takes whole lines while they fit.
type reply struct {
	*Answer
	now   time.Time
	lines []string
}

func (r *reply) String() string {
	if len(r.lines) == 0 {
		return ""
	}
	return "Recalled by mull from this project's past. It is advisory, and may not apply:\n" + strings.Join(r.lines, "\n")
}

func (r *reply) add(line string) bool {
	r.lines = append(r.lines, redact.Text(text.Line(line)))
	fits := text.UTF16Len(r.String()) <= maxLength
	if !fits {
		r.lines = r.lines[:len(r.lines)-1]
	}
	return fits
}

func (r *reply) addLessons(ctx context.Context, store *lessons.Store, format lessons.Format, bearing []lessons.Lesson) {
	const most = 3
	if len(bearing) == 0 {
		return
	}
	bearing = bearing[:min(len(bearing), 2*most)]
	checkout := store.Checkout(ctx, bearing)
	format.Uncited = false
	for _, l := range bearing {
		if len(r.Lessons) < most && !checkout.Unfounded(l) && r.add(checkout.Line(l, format)) {
			r.Lessons = append(r.Lessons, l)
		}
	}
}

// addTasks looks only at the best two, so that a session is not given ever worse ones as it goes on.
func (r *reply) addTasks(here *situation, matches []match, chances []float64, fresh func(id string) bool) {
	const most = 2
	best := matches[:min(len(matches), most)]
	for _, m := range best {
		if m.score < threshold {
			return
		}
		// A correction is told with the task that it corrects.
		if slices.ContainsFunc(best, func(other match) bool {
			return other.score >= threshold && here.redoing(other.task, here.task(other.task)) == m.task
		}) {
			continue
		}
		task, edited := here.task(m.task), here.tasks[m.task].edited
		likeliestFirst := slices.SortedStableFunc(slices.Values(edited), func(a, b int) int { return cmp.Compare(chances[b], chances[a]) })
		for i, file := range likeliestFirst {
			task.Files[i] = here.files[file].path
		}
		if task.Score = math.Round(1000*m.score) / 1000; fresh(task.ID) && r.add(task.line(r.now)) {
			r.Tasks = append(r.Tasks, task)
		}
	}
}

func (t Task) line(now time.Time) string {
	const mostFiles = 4
	line := fmt.Sprintf(`- Past task, %s: "%s" Approach: %s, editing %s. Outcome: %s.`, text.Ago(now.Sub(t.Time)), t.Prompt, t.Strategy, text.Clip(text.Some(t.Files, mostFiles), 240), t.Verdict)
	if t.Correction != "" {
		line += ` The user corrected it: "` + t.Correction + `"`
	}
	return fmt.Sprintf("%s (session %s, task %s)", line, text.ShortID(t.Session), t.ID)
}
