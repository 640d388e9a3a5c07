package budget

import (
	"context"
	"errors"
	"fmt"

	"mull/internal/host"
	"mull/internal/system/clock"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// Asker puts a series of questions to a model, within one cap, and records what they cost.
type Asker struct {
	// Call has the Purpose, Model, Project and Unattended of each entry in the ledger.
	Call
	// BudgetUSD is the cap for the whole series. An unattended series is held to the daily cap too.
	BudgetUSD float64
	SpentUSD  float64
	// SpentTokens counts only the calls for which no cost was reported.
	SpentTokens int64

	budget Budget
	model  host.Model
}

// Asker starts a series of questions.
func (b Budget) Asker(model host.Model, call Call, budgetUSD float64) *Asker {
	return &Asker{Call: call, BudgetUSD: budgetUSD, budget: b, model: model}
}

// MoveTo has the series go on where another would, with its own cap and what it has spent.
func (a *Asker) MoveTo(other *Asker) {
	a.Project = other.Project
	a.Model = other.Model
	a.model = other.model
}

func (a *Asker) charged() float64 { return a.SpentUSD + host.Charge(0, a.SpentTokens) }

// LeftUSD is what remains of the cap.
func (a *Asker) LeftUSD() float64 { return a.BudgetUSD - a.charged() }

// Ask decodes the model's answer into answer.
func (a *Asker) Ask(ctx context.Context, question host.Question, answer any) error {
	limits := host.Limits{Model: a.Model, BudgetUSD: a.LeftUSD()}
	if limits.BudgetUSD < leastUSD {
		return a.OverBudget()
	}
	call := a.Call
	call.Time = a.budget.Clock.Now()

	var reservation *Reservation
	if a.Unattended {
		var err error
		reservation, err = a.budget.Reserve(call, limits.BudgetUSD)
		if err != nil {
			return err
		}
		limits.BudgetUSD = reservation.LimitUSD()
		a.BudgetUSD = a.charged() + limits.BudgetUSD
	}

	elapsed := clock.Stopwatch()
	usage, err := a.model.Ask(ctx, question, limits, answer)
	call.Seconds = elapsed().Seconds()
	call.CostUSD = usage.CostUSD
	a.SpentUSD += usage.CostUSD
	if usage.CostUSD == 0 {
		call.Tokens = usage.Tokens
		a.SpentTokens += usage.Tokens
	}
	// An answer that has been paid for is worth more than its entry in the ledger.
	_ = a.record(call, usage, reservation)

	if errors.Is(err, host.ErrOverBudget) {
		return a.OverBudget()
	}
	return err
}

func (a *Asker) record(call Call, usage host.Usage, reservation *Reservation) error {
	switch {
	case reservation != nil && usage.Started:
		return reservation.Settle(call)
	case reservation != nil:
		return reservation.Cancel()
	case usage.Started:
		return a.budget.Record(call)
	}
	return nil
}

// OverBudget returns the error that says how much of the cap has been spent.
func (a *Asker) OverBudget() error {
	limit := DescribeCap(a.BudgetUSD, a.SpentTokens > 0)
	err := fmt.Errorf("%w (%s of %s)", host.ErrOverBudget, text.Spent(a.SpentUSD, a.SpentTokens), limit)
	return hint.Add(err, "--max-cost raises it")
}

// DescribeCap writes a cap for people, with the tokens that it stands for if the work is measured in those.
func DescribeCap(capUSD float64, inTokens bool) string {
	if inTokens {
		return text.Spent(0, host.TokensFor(capUSD)) + ", which stand for " + text.Dollars(capUSD)
	}
	return text.Dollars(capUSD)
}
