package recall

import (
	"context"
	"slices"
	"strings"
	"time"

	"mull/internal/lessons"
	"mull/internal/project/config"
	"mull/internal/system/parallel"
	"mull/internal/text"
)

// Query is a prompt, as a session would send it.
type Query struct {
	Prompt, Session string
	Now             time.Time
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

	grounds []grounds
}

// silence returns an answer with nothing in it, whose lists are empty rather than null in JSON.
func silence(why string) Answer {
	return Answer{Lessons: []lessons.Lesson{}, Tasks: []Task{}, Silent: why}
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

// ids returns those of the answer's lessons and tasks.
func (a Answer) ids() []string {
	var ids []string
	for _, lesson := range a.Lessons {
		ids = append(ids, lesson.ID)
	}
	for _, task := range a.Tasks {
		ids = append(ids, task.ID)
	}
	return ids
}

// Ask returns what a prompt would be given. It records nothing.
func (s Recaller) Ask(ctx context.Context, m *Memory, q Query) Answer {
	request, whyNot := requestIn(s.Host.ReadPrompt(q.Prompt))
	if whyNot != "" {
		return silence(whyNot)
	}
	q.Prompt = request
	return s.answer(ctx, func() *Memory { return m }, q)
}

// answer takes a query whose prompt is a request. The memory is loaded while the lessons are being read.
func (s Recaller) answer(ctx context.Context, loadMemory func() *Memory, q Query) Answer {
	waitForLessons := parallel.Start(func() activeLessons { return activeIn(s.Lessons.Scan()) })
	past := &view{Memory: loadMemory(), session: q.Session, now: q.Now.UnixMilli()}
	past.muted, _ = s.Muted() // "mull recall" reports a damaged list.
	if q.Replay {
		past.declaredLater = s.History.DeclaredAfter(q.Now)
	}
	asked := readRequest(q.Prompt)
	found := past.find(asked)
	advice := advise(q, found, past.describe(found.similar), s.Config)
	branch := s.branchOf(ctx, q, past)
	active := waitForLessons()

	mode := s.mode()
	if mode == config.RecallOff {
		answer := silence("recall is off in this project")
		answer.Advice = &advice
		return answer
	}

	wasGiven := s.givenTo(q.Session).Contents()
	isNew := func(id string) bool { return q.Replay || !wasGiven(id) }
	relevant := active.bearingOn(asked, past, func(lesson lessons.Lesson) bool {
		inForce := !q.Replay || lesson.InForceFrom().Before(q.Now)
		onBranch := lesson.Branch == "" || lesson.Branch == branch
		return inForce && onBranch && isNew(lesson.ID) && !slices.Contains(past.muted, mutedKey(lesson))
	})
	var said reply
	answer := Answer{Tasks: []Task{}, Advice: &advice}
	answer.Lessons = said.addLessons(ctx, s.Lessons, active.format, relevant)
	for _, lesson := range answer.Lessons {
		answer.grounds = append(answer.grounds, groundsForLesson(&lesson, asked))
	}
	if mode == config.RecallAll {
		for _, task := range past.describe(found.toTell()) {
			if isNew(task.ID) && said.add(task.line(q.Now)) {
				answer.Tasks = append(answer.Tasks, task)
				answer.grounds = append(answer.grounds, task.grounds)
			}
		}
		if len(found.recalled) == 0 {
			answer.grounds = append(answer.grounds, grounds{Cause: found.whyNone})
		}
	}
	answer.Text = said.text
	answer.Tokens = text.Tokens(said.text)
	if said.text == "" {
		answer.Silent = "nothing bears on it closely enough"
	}
	return answer
}

// branchOf returns the branch that a query is asked on.
func (s Recaller) branchOf(ctx context.Context, q Query, past *view) string {
	if q.Replay && q.Session != "" {
		return past.branch()
	}
	return s.Lessons.Checkout(ctx, nil).Branch
}
