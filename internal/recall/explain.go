package recall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"mull/internal/history"
	"mull/internal/project"
	"mull/internal/recall/journal"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// Why is a recommendation that recall has made.
type Why struct {
	Time time.Time `json:"time"`
	// Task is set once the index has it.
	Task     string   `json:"task,omitempty"`
	Prompt   string   `json:"prompt,omitempty"`
	Lessons  []string `json:"lessons"`
	Tasks    []string `json:"tasks"`
	Tokens   int      `json:"tokens"`
	Withheld bool     `json:"withheld"`
	Reasons  []Reason `json:"reasons"`
	Advice

	entry journal.Entry
	age   time.Duration
}

// Explain returns the recommendation for a task.
// If no task is named, it returns the last that was made in the session or the project.
func (s Recaller) Explain(ctx context.Context, which Which) (Why, error) {
	trace, err := s.FindTrace(ctx, which)
	if err != nil && which.Task != "" {
		return Why{}, err
	}
	entries := trace.Recall
	if which.Task == "" {
		// The last prompt may not be in the index yet, so the journal decides.
		entries = s.latestEntries(which.Session, trace.Session)
	}
	for _, entry := range slices.Backward(entries) {
		logged := adviceIn(entry)
		if logged.Advice == nil {
			continue
		}
		why := Why{
			Time:     entry.Time,
			Lessons:  append([]string{}, entry.Lessons...),
			Tasks:    append([]string{}, entry.Tasks...),
			Tokens:   entry.Tokens,
			Withheld: entry.Withheld,
			Reasons:  s.reasonsFrom(ctx, logged.Grounds),
			Advice:   *logged.Advice,
			entry:    entry,
			age:      s.Clock.Since(entry.Time),
		}
		if len(trace.Recall) > 0 && trace.Recall[0].Time.Equal(entry.Time) {
			why.Task = trace.ID
			why.Prompt = history.Headline(trace.Prompt)
		}
		return why, nil
	}
	return Why{}, hint.Add(errors.New("recall has made no recommendation there"),
		`it does as you send prompts; "mull recall TEXT" previews one`)
}

// latestEntries returns three months of the project's journal, or of one session's if idAsGiven is not "".
// That may be a short form, for which the index has found wholeID.
func (s Recaller) latestEntries(idAsGiven, wholeID string) []journal.Entry {
	entries := journal.Read(s.Paths, s.Project.Identity, s.Clock.Now().AddDate(0, -3, 0))
	if idAsGiven == "" {
		return entries
	}
	hashes := []string{project.Hash(idAsGiven), project.Hash(wholeID)}
	return slices.DeleteFunc(entries, func(entry journal.Entry) bool { return !slices.Contains(hashes, entry.Session) })
}

// Rows are the explanation, each a label and its words.
func (w Why) Rows() [][2]string {
	prompt := cmp.Or(w.Prompt, "A prompt that is not in the index")
	rows := [][2]string{
		{"Task", fmt.Sprintf("%s (%s, %s)", prompt, w.Class, text.Ago(w.age))},
		{"Recalled", w.entry.Describe()},
	}
	for _, reason := range w.Reasons {
		rows = append(rows, [2]string{"Why", reason.Text})
	}
	return append(rows, w.Advice.Rows()...)
}

// Rows are the explanation of the advice alone.
func (a Advice) Rows() [][2]string {
	score := fmt.Sprintf("%d of 100: relevance %d/%d, evidence %d/%d, lead %d/%d, freshness %d/%d", a.Score,
		a.Parts.Relevance, mostPoints.Relevance,
		a.Parts.Evidence, mostPoints.Evidence,
		a.Parts.Lead, mostPoints.Lead,
		a.Parts.Freshness, mostPoints.Freshness)
	budget := fmt.Sprintf("%d tool calls, %d minutes, %s output tokens",
		a.Budget.Calls, a.Budget.Minutes, text.Amount(int64(a.Budget.Tokens)))
	return [][2]string{
		{"Strategy", a.Strategy.describe()},
		{"Next best", a.NextBest.describe()},
		{"Evidence", a.describeEvidence()},
		{"Score", score},
		{"Budget", budget},
	}
}

func (o Option) describe() string {
	if o.Tasks == 0 {
		return o.Name + ", untried on such tasks"
	}
	return fmt.Sprintf("%s, about %.0f%% likely to pass, from %s", o.Name, 100*o.Success, text.Count(o.Tasks, "task"))
}

func (a Advice) describeEvidence() string {
	const onlyUsual = " The strategy is only the usual one for its class."
	if a.Novel {
		return "none: the task is novel, unlike any in this project." + onlyUsual
	}
	counts := fmt.Sprintf("%s, %d with a known outcome.", text.Count(a.Similar, "similar task"), a.Verified)
	switch {
	case a.Verified == 0:
		return counts + onlyUsual
	case a.Verified < mostSimilar:
		return counts + " That is too little to rely on."
	}
	return counts + " Easy tasks pass more often, whatever the strategy."
}
