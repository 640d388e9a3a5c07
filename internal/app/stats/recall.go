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

// Recall is what recall did for the tasks that the prompt hook saw.
type Recall struct {
	Tasks int `json:"tasks"`
	// Helped counts those that were given a lesson, a past task or a known fix.
	Helped       int `json:"tasks_helped"`
	KnownFixes   int `json:"known_fixes"`
	LoopAlerts   int `json:"loop_alerts"`
	BudgetAlerts int `json:"budget_alerts"`
	// Observational compares tasks as they came. Those that recall speaks on differ from the rest,
	// so this is no measure of its effect.
	Observational Comparison `json:"observational"`
	// Holdout compares only the tasks for which recall had something to say, and chance decided whether it did.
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

// varianceOfMean needs two tasks or more.
func (g Group) varianceOfMean() float64 { return g.squares / float64(g.Tasks-1) / float64(g.Tasks) }

// conclude gives Welch's interval, with the smaller group's degrees of freedom, which errs on the wide side.
func (c *Comparison) conclude() {
	smaller := min(c.With.Tasks, c.Without.Tasks)
	if smaller < fewestInGroup {
		return
	}
	difference := c.With.MeanCalls - c.Without.MeanCalls
	standardError := math.Sqrt(c.With.varianceOfMean() + c.Without.varianceOfMean())
	margin := studentsT(float64(smaller-1)) * standardError
	c.Difference = &difference
	c.Interval = &[2]float64{difference - margin, difference + margin}
}

// studentsT is how many standard errors a 95% interval reaches, by a series in the degrees of freedom.
func studentsT(freedom float64) float64 {
	return 1.96 + 2.37/freedom + 2.82/(freedom*freedom) + 2.56/(freedom*freedom*freedom)
}

// MeasureRecall joins the journal with the index's tasks.
func (m Meter) MeasureRecall(ctx context.Context, scope history.Scope, since time.Time) (Recall, error) {
	identity := scope.Project
	if scope.All {
		identity = ""
	}
	entries := journal.Read(m.Dirs.Paths(), identity, since)
	if len(entries) == 0 {
		return Recall{}, nil
	}
	var tasks []history.Task
	err := m.History.Read(ctx, func(ix *history.Index) error {
		// A task begins a moment before its hook writes the entry.
		tasks = ix.Tasks(scope, entries[0].Time.Add(-time.Minute))
		return nil
	})
	return recallOf(entries, tasks), err
}

func recallOf(entries []journal.Entry, tasks []history.Task) Recall {
	counts := map[journal.Kind]int{}
	for _, entry := range entries {
		counts[entry.Kind]++
	}
	r := Recall{KnownFixes: counts[journal.Fix], LoopAlerts: counts[journal.Loop], BudgetAlerts: counts[journal.Budget]}

	tasksOf := map[string][]history.Task{}
	for _, task := range tasks {
		tasksOf[task.Session] = append(tasksOf[task.Session], task)
	}
	entriesOf := journal.BySession(entries)
	for _, session := range slices.Sorted(maps.Keys(tasksOf)) {
		for i, own := range journal.Assign(entriesOf(session), history.Starts(tasksOf[session])) {
			r.count(tasksOf[session][i], own)
		}
	}
	if r.Holdout != nil {
		r.Holdout.conclude()
	}
	return r
}

func (r *Recall) count(task history.Task, entries []journal.Entry) {
	if len(entries) == 0 {
		return
	}
	r.Tasks++
	if slices.ContainsFunc(entries, isHelp) {
		r.Helped++
	}
	first := entries[0]
	if first.Kind == journal.Prompt {
		r.Observational.add(first.Tokens > 0, task.Calls)
	}
	if first.Drawn {
		r.Holdout = cmp.Or(r.Holdout, &Comparison{})
		r.Holdout.add(!first.Withheld, task.Calls)
	}
}

func isHelp(entry journal.Entry) bool {
	return entry.Tokens > 0 && (entry.Kind == journal.Prompt || entry.Kind == journal.Fix)
}

// Lines returns the figures in words, or nothing if recall has done nothing.
func (r Recall) Lines() []string {
	if r.Tasks+r.KnownFixes+r.LoopAlerts+r.BudgetAlerts == 0 {
		return nil
	}
	lines := []string{fmt.Sprintf("helped (spoke on) %d of %s; %s, %s, %s",
		r.Helped, text.Count(r.Tasks, "task"), text.Count(r.KnownFixes, "known fix"),
		text.Count(r.LoopAlerts, "loop alert"), text.Count(r.BudgetAlerts, "budget alert"))}
	with, without := r.Observational.With, r.Observational.Without
	if with.Tasks > 0 && without.Tasks > 0 {
		lines = append(lines, fmt.Sprintf(
			"%.1f tool calls a task with it on the prompt (%s), %.1f without (%d); observational: the tasks differ",
			with.MeanCalls, text.Count(with.Tasks, "task"), without.MeanCalls, without.Tasks))
	}
	if r.Holdout != nil {
		lines = append(lines, describeHoldout(*r.Holdout))
	}
	return lines
}

func describeHoldout(c Comparison) string {
	if c.Interval == nil {
		return fmt.Sprintf("holdout: %d given and %d withheld; a comparison needs %d of each",
			c.With.Tasks, c.Without.Tasks, fewestInGroup)
	}
	return fmt.Sprintf("holdout: %+.1f tool calls a task with it (95%% interval %+.1f to %+.1f; %d given, %d withheld)",
		*c.Difference, c.Interval[0], c.Interval[1], c.With.Tasks, c.Without.Tasks)
}
