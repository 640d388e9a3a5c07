package recall

import (
	"fmt"
	"slices"
	"time"

	"mull/internal/project/config"
	"mull/internal/recall/given"
	"mull/internal/recall/journal"
	"mull/internal/text"
)

// Amount is what a task has taken, or may take.
type Amount struct {
	Calls   int `json:"calls"`
	Minutes int `json:"minutes"`
	Tokens  int `json:"output_tokens"`
}

// leastBudget is more than an ordinary task takes.
var leastBudget = Amount{Calls: 30, Minutes: 20, Tokens: 30_000}

// budgetFor allows twice the median of the similar tasks, and half as much again for a novel one.
// The settings may cap each part.
func budgetFor(similar []Task, novel bool, settings config.Config) Amount {
	var calls, minutes, tokens []int
	for _, task := range similar {
		calls = append(calls, task.took.Calls)
		minutes = append(minutes, task.took.Minutes)
		tokens = append(tokens, task.took.Tokens)
	}
	allow := func(taken []int, least int, capSetting string) int {
		budget := max(least, 2*median(taken))
		if novel {
			budget += budget / 2
		}
		if most := int(settings.Number(capSetting)); most != 0 {
			budget = min(budget, most)
		}
		return budget
	}
	return Amount{
		Calls:   allow(calls, leastBudget.Calls, config.BudgetCalls),
		Minutes: allow(minutes, leastBudget.Minutes, config.BudgetMinutes),
		Tokens:  allow(tokens, leastBudget.Tokens, config.BudgetTokens),
	}
}

// median returns the higher of two middle numbers, and 0 for none.
func median(numbers []int) int {
	if len(numbers) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(numbers))
	return sorted[len(sorted)/2]
}

// used leaves out the time that the task has waited for the person.
func (t *currentTask) used(now time.Time) Amount {
	end := now
	if !t.Stopped.IsZero() {
		end = t.Stopped
	}
	working := end.Sub(t.Started) - t.Idle
	return Amount{Calls: max(t.Calls, t.HookCalls), Minutes: int(working.Minutes()), Tokens: t.Tokens}
}

// usage is how much is used of one part of a budget.
type usage struct {
	used, budget int
	unit         string
}

func (u usage) percent() int { return 100 * u.used / max(1, u.budget) }

func (u usage) String() string { return fmt.Sprintf("%d of %d %s", u.used, u.budget, u.unit) }

// highestUsage returns the part of the budget of which the largest share is used.
func (t *currentTask) highestUsage(now time.Time) usage {
	used := t.used(now)
	parts := []usage{
		{used: used.Calls, budget: t.Budget.Calls, unit: "tool calls"},
		{used: used.Minutes, budget: t.Budget.Minutes, unit: "minutes"},
		{used: used.Tokens, budget: t.Budget.Tokens, unit: "output tokens"},
	}
	return slices.MaxFunc(parts, func(a, b usage) int { return a.percent() - b.percent() })
}

// overrun is a level of the budget that has just been reached. The zero value is none.
type overrun struct {
	// level is 100, 150 or 200 percent.
	level int
	usage usage
}

// takeOverrun returns each level once.
func (t *currentTask) takeOverrun(now time.Time) overrun {
	const first, step, last = 100, 50, 200
	highest := t.highestUsage(now)
	level := min(last, highest.percent()/step*step)
	if level < first || level <= t.Alerted {
		return overrun{}
	}
	t.Alerted = level
	return overrun{level: level, usage: highest}
}

func (s Session) budgetAlert(over overrun) (Remark, error) {
	remark := Remark{
		ToModel: fmt.Sprintf("mull: this task has used %d%% of its budget (%s). "+
			"Check that the approach is working; if it is not, say so and ask.", over.level, over.usage),
		ToUser: fmt.Sprintf("mull: %d%% of the task's budget is used (%s).", over.level, over.usage),
	}
	return remark, s.record(given.Alert, remark.ToModel, nil, journal.Entry{Kind: journal.Budget, Percent: over.level})
}

// Progress is how a task stands.
type Progress struct {
	Used    Amount `json:"used"`
	Budget  Amount `json:"budget"`
	Percent int    `json:"percent"`
	// Repeats is how often the call that fails most has failed the same way, with nothing changed.
	Repeats int `json:"repeated_failures"`
}

// Progress counts the current task. An agent with no hooks says how many calls it has made.
func (s Session) Progress(calls int) (Progress, error) {
	var progress Progress
	err := s.changeTask(func(task *currentTask) {
		s.catchUp(task)
		task.HookCalls = max(task.HookCalls, calls)
		now := s.Clock.Now()
		progress = Progress{Used: task.used(now), Budget: task.Budget, Percent: task.highestUsage(now).percent()}
		for _, failure := range task.Failing {
			progress.Repeats = max(progress.Repeats, failure.Count)
		}
	})
	return progress, err
}

// Stopped notes that the agent waits for the person, and returns the recap if that is wanted.
func (s Session) Stopped() (Remark, error) {
	wantsRecap := s.Config.Bool(config.Recap)
	if !wantsRecap && !s.Config.Bool(config.BudgetAlerts) {
		return Remark{}, nil
	}
	var remark Remark
	err := s.changeTask(func(task *currentTask) {
		s.catchUp(task)
		task.Stopped = s.Clock.Now()
		if wantsRecap {
			remark.ToUser = task.takeRecap(task.Stopped)
		}
	})
	return remark, err
}

// takeRecap returns "" if no call has been made since the last recap.
func (t *currentTask) takeRecap(now time.Time) string {
	used := t.used(now)
	if used.Calls <= t.Recapped {
		return ""
	}
	t.Recapped = used.Calls
	return fmt.Sprintf("mull: this task took %s (%s), %s and %s output tokens: %d%% of its budget.",
		text.Count(used.Calls, "tool call"), text.Count(t.Edits, "edit"), text.Count(used.Minutes, "minute"),
		text.Amount(int64(used.Tokens)), t.highestUsage(now).percent())
}
