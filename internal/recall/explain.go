package recall

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/project"
	"mull/internal/project/state"
	"mull/internal/recall/journal"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// Which names a task: by its id or its prompt's uuid, or as the last of a session or of the project.
type Which struct{ Task, Session string }

// ErrNoTask means that history has none to show.
var ErrNoTask = errors.New("there is no such task")

// Trace is all that is known of one task.
type Trace struct {
	history.Task
	// Advice is nil if the prompt hook did not see the task.
	Advice  *Advice          `json:"advice,omitempty"`
	Recall  []journal.Entry  `json:"recall"`
	Steps   []history.Step   `json:"steps"`
	Signals []history.Signal `json:"signals"`
}

// FindTrace reads the index, which should be up to date.
func (s Recaller) FindTrace(ctx context.Context, which Which) (trace Trace, err error) {
	err = s.History.Read(ctx, func(ix *history.Index) error {
		task, err := findTask(ix, s.scope(), which)
		if err != nil {
			return err
		}
		session, err := ix.Session(task.Session)
		story := ix.Story(session)
		at := slices.IndexFunc(story.Tasks, func(t history.Task) bool { return t.ID == task.ID })
		trace = Trace{Task: task, Recall: append([]journal.Entry{}, OfTasks(s.Paths, story)[at]...), Steps: append([]history.Step{}, ix.Steps(task)...)}
		trace.Signals = slices.DeleteFunc(story.Signals, func(s history.Signal) bool { return !s.Time.After(task.Started) || s.Time.After(task.Ended) })
		return err
	})
	if len(trace.Recall) > 0 {
		trace.Advice = AdviceIn(trace.Recall[0])
	}
	return trace, err
}

func findTask(ix *history.Index, scope history.Scope, which Which) (history.Task, error) {
	var tasks []history.Task
	if which.Session == "" {
		tasks = ix.Tasks(scope, time.Time{})
	} else if session, err := ix.Session(which.Session); err != nil {
		return history.Task{}, err
	} else {
		tasks = ix.Story(session).Tasks
	}
	if which.Task != "" {
		tasks = slices.DeleteFunc(tasks, func(t history.Task) bool { return !strings.HasPrefix(t.ID, which.Task) && t.UUID != which.Task })
		if len(tasks) > 1 && tasks[0].UUID != which.Task {
			return history.Task{}, hint.Add(fmt.Errorf("the ids of %d tasks begin with %q", len(tasks), which.Task), "give more of it")
		}
	}
	for i, task := range slices.Backward(tasks) {
		// A request that only asks mull about the last task is not the one that is meant.
		if i == 0 || !strings.HasPrefix(task.Prompt, "/mull") {
			return task, nil
		}
	}
	return history.Task{}, hint.Add(ErrNoTask, `"mull history sessions ID --json" lists a session's tasks`)
}

// OfTasks returns the journal's entries for each of a story's tasks.
func OfTasks(paths state.Folder, story history.Story) [][]journal.Entry {
	return journal.Assign(journal.BySession(journal.Read(paths, story.Project, story.Started.Add(-time.Minute)))(story.ID), history.Starts(story.Tasks))
}

// AdviceIn returns that of a prompt's entry, or nil.
func AdviceIn(entry journal.Entry) (advice *Advice) {
	_ = json.Unmarshal(entry.Advice, &advice)
	return advice
}

// Why is the last recommendation.
type Why struct {
	Time time.Time `json:"time"`
	// Task is set once the index has it.
	Task     string   `json:"task,omitempty"`
	Prompt   string   `json:"prompt,omitempty"`
	Lessons  []string `json:"lessons"`
	Tasks    []string `json:"tasks"`
	Tokens   int      `json:"tokens"`
	Withheld bool     `json:"withheld"`
	Advice
	entry journal.Entry
}

// Explain returns the recommendation for a task or, with none named, the last that was made in the session or the project.
func (s Recaller) Explain(ctx context.Context, which Which) (Why, error) {
	trace, err := s.FindTrace(ctx, which)
	entries := trace.Recall
	if which.Task == "" {
		entries = slices.DeleteFunc(journal.Read(s.Paths, s.Project.Identity, time.Now().AddDate(0, -3, 0)), func(e journal.Entry) bool {
			return which.Session != "" && e.Session != project.Hash(which.Session) && e.Session != project.Hash(trace.Session)
		})
	} else if err != nil {
		return Why{}, err
	}
	for _, e := range slices.Backward(entries) {
		if advice := AdviceIn(e); advice != nil {
			why := Why{Time: e.Time, Lessons: append([]string{}, e.Lessons...), Tasks: append([]string{}, e.Tasks...), Tokens: e.Tokens, Withheld: e.Withheld, Advice: *advice, entry: e}
			if len(trace.Recall) > 0 && trace.Recall[0].Time.Equal(e.Time) {
				why.Task, why.Prompt = trace.ID, history.Headline(trace.Prompt)
			}
			return why, nil
		}
	}
	return Why{}, hint.Add(errors.New("recall has made no recommendation there"), `it does as you send prompts; "mull recall TEXT" previews one`)
}

// Rows are the explanation, each a label and its words.
func (w Why) Rows() [][2]string {
	return append([][2]string{{"Task", cmp.Or(w.Prompt, "A prompt that is not in the index") + " (" + w.Class + ", " + text.Ago(time.Since(w.Time)) + ")"}, {"Recalled", w.entry.Describe()}}, w.Advice.Rows()...)
}

// Rows are the same for the advice alone.
func (a Advice) Rows() [][2]string {
	option := func(o Option) string {
		if o.Tasks == 0 {
			return o.Name + ", untried on such tasks"
		}
		return fmt.Sprintf("%s, about %.0f%% likely to pass, from %s", o.Name, 100*o.Success, text.Count(o.Tasks, "task"))
	}
	evidence := fmt.Sprintf("%s, %d with a known outcome.", text.Count(a.Similar, "similar task"), a.Verified)
	switch {
	case a.Novel:
		evidence = "none: the task is novel, unlike any in this project. The strategy is only the usual one for its class."
	case a.Verified == 0:
		evidence += " The strategy is only the usual one for its class."
	case a.Verified < mostSimilar:
		evidence += " That is too little to rely on."
	default:
		evidence += " Easy tasks pass more often, whatever the strategy."
	}
	return [][2]string{
		{"Match", fmt.Sprintf("%.2f for the closest task; %.2f is needed", a.Match, a.Threshold)},
		{"Strategy", option(a.Strategy)}, {"Next best", option(a.NextBest)}, {"Evidence", evidence},
		{"Score", fmt.Sprintf("%d of 100: relevance %d/%d, evidence %d/%d, lead %d/%d, freshness %d/%d", a.Score,
			a.Parts.Relevance, Most.Relevance, a.Parts.Evidence, Most.Evidence, a.Parts.Lead, Most.Lead, a.Parts.Freshness, Most.Freshness)},
		{"Budget", fmt.Sprintf("%d tool calls, %d minutes, %s output tokens", a.Budget.Calls, a.Budget.Minutes, text.Amount(int64(a.Budget.Tokens)))},
	}
}

// Beats tells a session's story with what recall did in it.
func Beats(paths state.Folder, story history.Story) []history.Beat {
	beats := story.Beats()
	for i, entries := range OfTasks(paths, story) {
		for _, e := range entries {
			beat := history.Beat{Time: e.Time, Kind: history.Kind(e.Label()), Label: e.Label(), Text: e.Describe()}
			if advice := AdviceIn(e); advice != nil && advice.Novel && len(e.Lessons) == 0 {
				beat.Time, beat.Text = story.Tasks[i].Started, "nothing: a novel task"
			} else if advice != nil && len(e.Lessons)+len(e.Tasks) == 0 {
				continue
			} else if advice != nil {
				beat.Time, beat.Note = story.Tasks[i].Started, fmt.Sprintf("%s ahead of %s; score %d of 100, from %s", advice.Strategy.Name, advice.NextBest.Name, advice.Score, text.Count(advice.Similar, "task"))
			}
			at := slices.IndexFunc(beats, func(b history.Beat) bool { return b.Time.After(beat.Time) })
			beats = slices.Insert(beats, (at+len(beats)+1)%(len(beats)+1), beat)
		}
	}
	return beats
}

// Declare records a task's outcome or strategy, and returns the task.
func (s Recaller) Declare(ctx context.Context, which Which, d history.Declaration) (history.Task, error) {
	trace, err := s.FindTrace(ctx, which)
	if err == nil {
		err = s.History.Declare(ctx, trace.Task, d)
	}
	if err == nil {
		trace, err = s.FindTrace(ctx, Which{trace.ID, trace.Session})
		_, _ = s.Refresh(ctx) // or the next update does
	}
	return trace.Task, err
}

// ParseOutcome reads one as people and agents write it.
func ParseOutcome(written string) (history.Outcome, error) {
	for outcome, words := range map[history.Outcome]string{history.Passed: "pass passed success succeeded ok done", history.Failed: "fail failed failure", history.Unknown: "unknown"} {
		if slices.Contains(strings.Fields(words), strings.ToLower(written)) {
			return outcome, nil
		}
	}
	return "", hint.Add(fmt.Errorf("%q is no outcome", written), "use pass, fail or unknown")
}
