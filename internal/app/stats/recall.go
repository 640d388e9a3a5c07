package stats

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"mull/internal/history"
	"mull/internal/recall/journal"
	"mull/internal/text"
)

// Recall is what it did, for the tasks that the prompt hook saw.
type Recall struct {
	Tasks int `json:"tasks"`
	// Helped counts those that were given a lesson, a past task or a known fix.
	Helped       int `json:"tasks_helped"`
	KnownFixes   int `json:"known_fixes"`
	LoopAlerts   int `json:"loop_alerts"`
	BudgetAlerts int `json:"budget_alerts"`
	// Observational compares tasks as they came. Those that recall speaks on differ from the rest, so it shows no effect.
	Observational Comparison `json:"observational"`
	// Holdout compares only tasks for which it had something to say, and chance decided.
	Holdout *Comparison `json:"holdout,omitempty"`
}

// Comparison is of the tool calls that tasks took.
type Comparison struct {
	With    Group `json:"with"`
	Without Group `json:"without"`
	// Difference is With's mean less Without's, and Interval its 95% range, once each group has enough tasks.
	Difference *float64    `json:"difference,omitempty"`
	Interval   *[2]float64 `json:"interval,omitempty"`
}

// Group is some tasks.
type Group struct {
	Tasks     int     `json:"tasks"`
	MeanCalls float64 `json:"mean_calls"`
	// squares is the sum of the squared distances from the mean.
	squares float64
}

func (g *Group) add(calls int) {
	distance := float64(calls) - g.MeanCalls
	g.Tasks++
	g.MeanCalls += distance / float64(g.Tasks)
	g.squares += distance * (float64(calls) - g.MeanCalls)
}

func (c *Comparison) add(with bool, calls int) {
	if with {
		c.With.add(calls)
	} else {
		c.Without.add(calls)
	}
}

const fewestInGroup = 5

// conclude gives Welch's interval, with the smaller group's degrees of freedom, which errs on the wide side.
func (c *Comparison) conclude() {
	freedom := float64(min(c.With.Tasks, c.Without.Tasks) - 1)
	if freedom+1 < fewestInGroup {
		return
	}
	variance := func(g Group) float64 { return g.squares / float64(g.Tasks-1) / float64(g.Tasks) }
	t := 1.96 + 2.37/freedom + 2.82/(freedom*freedom) + 2.56/(freedom*freedom*freedom) // Student's, as a series
	difference, margin := c.With.MeanCalls-c.Without.MeanCalls, t*math.Sqrt(variance(c.With)+variance(c.Without))
	c.Difference, c.Interval = &difference, &[2]float64{difference - margin, difference + margin}
}

// MeasureRecall joins the journal with the index's tasks.
func (s Meter) MeasureRecall(ctx context.Context, scope history.Scope, since time.Time) (r Recall, err error) {
	identity := scope.Project
	if scope.All {
		identity = ""
	}
	entries := journal.Read(s.Dirs.Paths(), identity, since)
	if len(entries) == 0 {
		return r, nil
	}
	counts, sessions := map[journal.Kind]int{}, map[string][]history.Task{}
	for _, e := range entries {
		counts[e.Kind]++
	}
	r.KnownFixes, r.LoopAlerts, r.BudgetAlerts = counts[journal.Fix], counts[journal.Loop], counts[journal.Budget]
	err = s.History.Read(ctx, func(ix *history.Index) error {
		clear(sessions)
		for _, task := range ix.Tasks(scope, entries[0].Time.Add(-time.Minute)) {
			sessions[task.Session] = append(sessions[task.Session], task)
		}
		return nil
	})
	ofSession := journal.BySession(entries)
	for _, id := range slices.Sorted(maps.Keys(sessions)) {
		for i, own := range journal.Assign(ofSession(id), history.Starts(sessions[id])) {
			r.count(sessions[id][i], own)
		}
	}
	if r.Holdout != nil {
		r.Holdout.conclude()
	}
	return r, err
}

func (r *Recall) count(task history.Task, entries []journal.Entry) {
	if len(entries) == 0 {
		return
	}
	first := entries[0]
	if r.Tasks++; slices.ContainsFunc(entries, func(e journal.Entry) bool { return e.Tokens > 0 && (e.Kind == journal.Prompt || e.Kind == journal.Fix) }) {
		r.Helped++
	}
	if first.Kind == journal.Prompt {
		r.Observational.add(first.Tokens > 0, task.Calls)
	}
	if first.Drawn {
		r.Holdout = cmp.Or(r.Holdout, &Comparison{})
		r.Holdout.add(!first.Withheld, task.Calls)
	}
}

// Lines say it in words.
func (r Recall) Lines() []string {
	if r.Tasks+r.KnownFixes+r.LoopAlerts+r.BudgetAlerts == 0 {
		return nil
	}
	lines := []string{fmt.Sprintf("helped (spoke on) %d of %s; %s, %s, %s", r.Helped, text.Count(r.Tasks, "task"),
		text.Count(r.KnownFixes, "known fix"), text.Count(r.LoopAlerts, "loop alert"), text.Count(r.BudgetAlerts, "budget alert"))}
	if o := r.Observational; o.With.Tasks > 0 && o.Without.Tasks > 0 {
		lines = append(lines, fmt.Sprintf("%.1f tool calls a task with it on the prompt (%s), %.1f without (%d); observational: the tasks differ",
			o.With.MeanCalls, text.Count(o.With.Tasks, "task"), o.Without.MeanCalls, o.Without.Tasks))
	}
	switch h := r.Holdout; {
	case h == nil:
	case h.Interval == nil:
		lines = append(lines, fmt.Sprintf("holdout: %d given and %d withheld; a comparison needs %d of each", h.With.Tasks, h.Without.Tasks, fewestInGroup))
	default:
		lines = append(lines, fmt.Sprintf("holdout: %+.1f tool calls a task with it (95%% interval %+.1f to %+.1f; %d given, %d withheld)", *h.Difference, h.Interval[0], h.Interval[1], h.With.Tasks, h.Without.Tasks))
	}
	return lines
}
