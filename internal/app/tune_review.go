package app

import (
	"context"
	"errors"

	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/instructions/tune"
	"mull/internal/project/config"
	"mull/internal/text/hint"
)

// UsualTuneTarget returns the instruction file that is tuned when the user names none.
func (a *App) UsualTuneTarget() (tune.Target, error) {
	targets, err := a.Tune().SavedTargets()
	if err != nil {
		return tune.Target{}, err
	}
	target, err := a.Tune().Choose(targets, "")
	return target.WithDefaults(a.Config), err
}

// ProposeForReview asks a model for edits that the user will then take or leave one by one.
// If the cost cap is reached after some edits were made, that is one of the proposal's problems and no error:
// they are paid for, and nothing is written without a yes.
func (a *App) ProposeForReview(ctx context.Context, target tune.Target, all bool) (*tune.Proposal, error) {
	scope := a.HistoryScope(all)
	// If the update fails, what is indexed is evidence enough.
	_, _ = a.History.Update(ctx, history.Request{Scope: scope})
	proposal, err := a.Tune().Propose(ctx, tune.Request{Target: target, Scope: scope, Step: func(int, int) {}})
	if !errors.Is(err, host.ErrOverBudget) {
		return proposal, err
	}
	err = hint.Add(err, "to raise it: mull config set %s NUMBER", config.TuneCost)
	if len(proposal.Edits) == 0 {
		return proposal, err
	}
	proposal.Problems = append(proposal.Problems, err)
	return proposal, nil
}
