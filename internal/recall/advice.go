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

// mostPoints is what each part can give.
var mostPoints = Parts{Relevance: 40, Evidence: 30, Lead: 15, Freshness: 15}

// mostSimilar is how many tasks advice rests on.
const mostSimilar = 8

// advise takes the similar tasks best first.
func advise(q Query, found findings, similar []Task, settings config.Config) Advice {
	advice := Advice{
		Class:     cue.Class(q.Prompt),
		Novel:     found.novel,
		Match:     roundScore(found.closest),
		Threshold: alike,
		Similar:   len(similar),
		Budget:    budgetFor(similar, found.novel, settings),
	}
	advice.weighStrategies(similar)
	if len(similar) == 0 {
		return advice
	}

	const clearLead, month = 0.2, 30 * 24 * time.Hour
	// Freshness falls by half for every month since the best task ended.
	freshness := math.Exp2(-float64(q.Now.Sub(similar[0].ended)) / float64(month))
	parts := Parts{
		Relevance: points(mostPoints.Relevance, advice.Match),
		Evidence:  points(mostPoints.Evidence, float64(advice.Verified)/mostSimilar),
		Lead:      points(mostPoints.Lead, (advice.Strategy.Success-advice.NextBest.Success)/clearLead),
		Freshness: points(mostPoints.Freshness, freshness),
	}
	advice.Parts = parts
	advice.Score = parts.Relevance + parts.Evidence + parts.Lead + parts.Freshness
	return advice
}

// points returns a share of the most that a part can give.
func points(most int, share float64) int {
	return int(math.Round(float64(most) * max(0, min(1, share))))
}

func usualStrategy(class string) string {
	switch class {
	case "debug", "test":
		return "test-first"
	case "refactor":
		return "incremental"
	}
	return "inspect-first"
}

// weighStrategies leaves the usual one for the class in front until outcomes say otherwise.
func (a *Advice) weighStrategies(similar []Task) {
	tried := map[string]int{}
	passed := map[string]int{}
	for _, task := range similar {
		if task.Outcome == history.Unknown {
			continue
		}
		a.Verified++
		tried[task.Strategy]++
		if task.Outcome == history.Passed {
			passed[task.Strategy]++
		}
	}
	option := func(name string) Option {
		percent := math.Round(100 * float64(passed[name]+1) / float64(tried[name]+2))
		return Option{Name: name, Success: percent / 100, Tasks: tried[name]}
	}

	usual := usualStrategy(a.Class)
	options := []Option{option(usual)}
	for _, name := range history.Strategies {
		if name != usual {
			options = append(options, option(name))
		}
	}
	slices.SortStableFunc(options, func(a, b Option) int { return cmp.Compare(b.Success, a.Success) })
	a.Strategy = options[0]
	a.NextBest = options[1]
}
