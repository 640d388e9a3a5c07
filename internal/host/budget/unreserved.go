package budget

import (
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
)

// earlierJob is the file of a background run. A mull of format 1 took no reservation, and its
// run can outlive an upgrade, so this file is then the only record of its share of the day.
type earlierJob struct {
	Reserved  bool      `json:"reserved"`
	Running   bool      `json:"running"`
	Started   time.Time `json:"started_at"`
	CostUSD   float64   `json:"cost_usd"`
	BudgetUSD float64   `json:"budget_usd"`
}

// unreserved returns such runs: those under way with the most that they may cost, and killed ones with what they spent.
func (b Budget) unreserved() []Call {
	var calls []Call
	jobs := b.State.Jobs()
	for _, seedID := range jobs.SeedIDs() {
		var job earlierJob
		if jsondoc.ReadFile(jobs.File(seedID), &job) != nil || job.Reserved || !job.Running {
			continue
		}
		switch {
		case safefile.Held(jobs.Lock(seedID)):
			calls = append(calls, Call{Purpose: Expand, CostUSD: job.BudgetUSD})
		case b.Clock.Since(job.Started) < 24*time.Hour:
			calls = append(calls, Call{Purpose: Expand, CostUSD: job.CostUSD})
		}
	}
	return calls
}
