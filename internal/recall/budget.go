package recall

import (
	"cmp"
	"fmt"
	"time"

	"mull/internal/project/config"
	"mull/internal/text"
)

func (t *underWay) used() Amount {
	return Amount{max(t.Calls, t.HookCalls), int((cmp.Or(t.Stopped, time.Now()).Sub(t.Started) - t.Idle).Minutes()), t.Tokens}
}

// fullest returns how much is used of the part of the budget that is most used, and says which.
func (t *underWay) fullest() (percent int, what string) {
	used := t.used()
	for _, part := range []struct {
		used, budget int
		name         string
	}{{used.Calls, t.Budget.Calls, "tool calls"}, {used.Minutes, t.Budget.Minutes, "minutes"}, {used.Tokens, t.Budget.Tokens, "output tokens"}} {
		if share := 100 * part.used / max(1, part.budget); share > percent || what == "" {
			percent, what = share, fmt.Sprintf("%d of %d %s", part.used, part.budget, part.name)
		}
	}
	return percent, what
}

// overBudget returns 100, 150 or 200 when that has just been reached, and otherwise 0.
func (t *underWay) overBudget() (level int, what string) {
	percent, what := t.fullest()
	if level = min(200, percent/50*50); level < 100 || level <= t.Alerted {
		return 0, ""
	}
	t.Alerted = level
	return level, what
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
func (s Session) Progress(calls int) (p Progress, err error) {
	err = s.update(func(task *underWay) {
		task.catchUp(s.History.Transcripts(), s.Transcript)
		task.HookCalls = max(task.HookCalls, calls)
		p.Used, p.Budget = task.used(), task.Budget
		p.Percent, _ = task.fullest()
		for _, failure := range task.Failing {
			p.Repeats = max(p.Repeats, failure.Count)
		}
	})
	return p, err
}

// Stopped notes that the agent waits for the person, and returns the recap if that is wanted.
func (s Session) Stopped() (remark Remark, err error) {
	if !s.Config.Bool(config.Recap) && !s.Config.Bool(config.BudgetAlerts) {
		return remark, nil
	}
	err = s.update(func(task *underWay) {
		task.catchUp(s.History.Transcripts(), s.Transcript)
		task.Stopped = time.Now()
		if used := task.used(); s.Config.Bool(config.Recap) && used.Calls > task.Recapped {
			percent, _ := task.fullest()
			task.Recapped, remark.ToUser = used.Calls, fmt.Sprintf("mull: this task took %s (%s), %s and %s output tokens: %d%% of its budget.",
				text.Count(used.Calls, "tool call"), text.Count(task.Edits, "edit"), text.Count(used.Minutes, "minute"), text.Amount(int64(used.Tokens)), percent)
		}
	})
	return remark, err
}
