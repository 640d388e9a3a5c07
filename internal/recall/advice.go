package recall

import (
	"cmp"
	"math"
	"slices"
	"time"

	"mull/internal/history"
	"mull/internal/history/cue"
	"mull/internal/project/config"
)

// Advice is what past tasks say about a new one. It holds no text of any prompt.
type Advice struct {
	Class string `json:"class"`
	Novel bool   `json:"novel"`
	// Match is the best task's score, which must reach Threshold to be recalled.
	Match     float64 `json:"match"`
	Threshold float64 `json:"threshold"`
	// Similar counts the past tasks that the rest is based on, and Verified those of them whose outcome is known.
	Similar  int    `json:"similar_tasks"`
	Verified int    `json:"verified_tasks"`
	Strategy Option `json:"strategy"`
	NextBest Option `json:"next_best"`
	// Score is the sum of its Parts, out of 100.
	Score  int    `json:"score"`
	Parts  Parts  `json:"parts"`
	Budget Amount `json:"budget"`
}

// Option is a strategy. Success is estimated from so many similar Tasks, starting from even odds.
type Option struct {
	Name    string  `json:"name"`
	Success float64 `json:"success"`
	Tasks   int     `json:"tasks"`
}

// Parts say how far the advice can be trusted: how like the best task is, how many outcomes are known,
// how far the strategy leads the next, and how recent the best task is.
type Parts struct {
	Relevance int `json:"relevance"`
	Evidence  int `json:"evidence"`
	Lead      int `json:"lead"`
	Freshness int `json:"freshness"`
}

// Most is what each part can give.
var Most = Parts{Relevance: 40, Evidence: 30, Lead: 15, Freshness: 15}

// Amount is what a task has taken, or may take.
type Amount struct {
	Calls   int `json:"calls"`
	Minutes int `json:"minutes"`
	Tokens  int `json:"output_tokens"`
}

// Advice rests on mostSimilar tasks, chosen from the best that are considered.
const mostSimilar, considered = 8, 64

func (s *situation) advise(matches []match, settings config.Config) Advice {
	a := Advice{Class: cue.Class(s.prompt), Threshold: threshold}
	if len(matches) > 0 {
		a.Match = math.Round(1000*matches[0].score) / 1000
	}
	similar := slices.DeleteFunc(slices.Clone(matches[:min(len(matches), considered)]), func(m match) bool { return m.score < threshold/2 && s.likeness[m.task] < 2*unlike })
	similar = similar[:min(len(similar), mostSimilar)]
	a.Similar, a.Novel = len(similar), len(similar) == 0 && s.isNovel(a.Match)
	a.weighStrategies(s, similar)
	if a.Budget = s.budget(similar, a.Novel, settings); len(similar) == 0 {
		return a
	}
	const clearLead, freshFor = 0.2, 30 * 24 * time.Hour
	part := func(most int, share float64) int { return int(math.Round(float64(most) * max(0, min(1, share)))) }
	a.Parts = Parts{
		part(Most.Relevance, a.Match), part(Most.Evidence, float64(a.Verified)/mostSimilar), part(Most.Lead, (a.Strategy.Success-a.NextBest.Success)/clearLead),
		part(Most.Freshness, math.Exp2(-float64(s.now-s.tasks[similar[0].task].ended)/float64(freshFor.Milliseconds()))),
	}
	a.Score = a.Parts.Relevance + a.Parts.Evidence + a.Parts.Lead + a.Parts.Freshness
	return a
}

// weighStrategies leaves the usual one for the class in front until outcomes say otherwise.
func (a *Advice) weighStrategies(s *situation, similar []match) {
	usual := cmp.Or(map[string]string{"debug": "test-first", "test": "test-first", "refactor": "incremental"}[a.Class], "inspect-first")
	passed, tried := map[string]int{}, map[string]int{}
	for _, m := range similar {
		task := s.task(m.task)
		if task.Outcome != history.Unknown {
			tried[task.Strategy], a.Verified = tried[task.Strategy]+1, a.Verified+1
		}
		if task.Outcome == history.Passed {
			passed[task.Strategy]++
		}
	}
	var options []Option
	for _, name := range slices.Concat([]string{usual}, slices.DeleteFunc(slices.Clone(history.Strategies), func(name string) bool { return name == usual })) {
		options = append(options, Option{name, math.Round(100*float64(passed[name]+1)/float64(tried[name]+2)) / 100, tried[name]})
	}
	slices.SortStableFunc(options, func(a, b Option) int { return cmp.Compare(b.Success, a.Success) })
	a.Strategy, a.NextBest = options[0], options[1]
}

// budget is twice what the middle one of the similar tasks took, and never so little that an ordinary task would pass it.
func (s *situation) budget(similar []match, novel bool, settings config.Config) Amount {
	estimate := func(floor int, setting string, of func(pastTask) int) int {
		taken := []int{}
		for _, m := range similar {
			taken = append(taken, of(s.tasks[m.task]))
		}
		slices.Sort(taken)
		budget := max(floor, 2*append(taken, 0)[len(taken)/2])
		if novel {
			budget += budget / 2
		}
		return min(budget, cmp.Or(int(settings.Number(setting)), budget))
	}
	const fewestCalls, fewestMinutes, fewestTokens = 30, 20, 30_000
	return Amount{
		estimate(fewestCalls, config.BudgetCalls, func(t pastTask) int { return t.calls }),
		estimate(fewestMinutes, config.BudgetMinutes, func(t pastTask) int { return int((t.ended - t.started) / time.Minute.Milliseconds()) }),
		estimate(fewestTokens, config.BudgetTokens, func(t pastTask) int { return t.tokens }),
	}
}
