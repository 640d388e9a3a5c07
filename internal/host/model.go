package host

import (
	"context"
	"errors"

	"mull/internal/text"
)

// ErrOverBudget means that work has reached its cost cap.
var ErrOverBudget = errors.New("the cost cap is reached")

// ErrNoLogin means that the host has no login, or one that is refused.
var ErrNoLogin = errors.New("not logged in")

// Models is a host whose model takes single questions.
type Models interface {
	// ModelAt returns the model as it is reached from a place: through the project's gateway, and
	// with its instructions, if the user has trusted it.
	ModelAt(place Place) Model
	// PriceOf returns a model's list price, for an estimate. A model that it does not know gets the highest.
	PriceOf(model string) Price
	// NameOf returns the host's name for a provider's model, and false if it cannot run that provider's.
	NameOf(provider, id string) (name string, runs bool)
}

// ModelInWords names a model so that it fits into a sentence.
func ModelInWords(model string) string {
	if model == DefaultModel {
		return "your agent's model"
	}
	return text.Line(model)
}

// ModelAsSubject names a model at the start of a sentence. A model's own name keeps its letter case.
func ModelAsSubject(model string) string {
	if model == DefaultModel {
		return text.Capitalised(ModelInWords(model))
	}
	return ModelInWords(model)
}

// Price is in dollars for a million tokens.
type Price struct{ Input, Output float64 }

// NominalPrice is what tokens count for against a cap, where a host reports no cost.
var NominalPrice = Price{Input: nominalUSD, Output: nominalUSD}

const nominalUSD = 2

// Charge returns what work counts for against a cap: its cost or, if none was reported, its tokens.
func Charge(costUSD float64, tokens int64) float64 {
	if costUSD > 0 {
		return costUSD
	}
	return nominalUSD * float64(tokens) / 1e6
}

// TokensFor returns how many tokens a cap allows where a host reports no cost.
func TokensFor(capUSD float64) int64 { return int64(capUSD / nominalUSD * 1e6) }

// Of returns what so many tokens cost.
func (p Price) Of(input, output int) float64 {
	return (p.Input*float64(input) + p.Output*float64(output)) / 1e6
}

// Model puts single questions to the user's model, which gets no tools.
type Model interface {
	// Ask decodes the model's answer into answer. It returns what was spent even if it fails.
	// A host may check the cap only after a request, and so overshoot it by that one.
	Ask(ctx context.Context, question Question, limits Limits, answer any) (Usage, error)
}

// Question is one call of a model. Its texts are never read as file names or commands.
type Question struct {
	Instructions string
	Input        string
	// Schema is the JSON schema of the answer, as any value that marshals to one.
	Schema any
}

// Limits say which model answers, and for how much at most.
type Limits struct {
	Model     string
	BudgetUSD float64
}

// Usage is what a question or a run took.
type Usage struct {
	// Started is false if the host's program never ran, so that there is nothing to record.
	Started bool
	// CostUSD is the host's own estimate, and 0 if it gives none.
	CostUSD float64
	// Tokens counts all that the model read and wrote. It is the only measure if the host gives no cost.
	Tokens int64
}
