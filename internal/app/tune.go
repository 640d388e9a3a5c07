package app

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"mull/editor"
	"mull/internal/history"
	"mull/internal/history/repeat"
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
	return a.CompleteTarget(target), err
}

// CompleteTarget fills in what a target leaves to the settings, and names the model that will be asked.
func (a *App) CompleteTarget(target tune.Target) tune.Target {
	target = target.WithDefaults(a.ModelConfig())
	pin := a.ModelPin()
	target.Model = pin.Asked(target.Model)
	// A target may name a model as pi does, with its provider. A gateway's own name for one can look the same.
	isHostsOwn := target.Model == pin.Model || target.Model == a.Config.Get(pin.SettingFor(config.Model))
	provider, id, hasProvider := strings.Cut(target.Model, "/")
	if name, runs := a.Host.NameOf(provider, id); hasProvider && runs && !isHostsOwn {
		target.Model = name
	}
	return target
}

// FileForEdits returns the file that saved edits go into: the one that the user named, or else the one they are for.
// Edits may have come with a repository, so they are not allowed to pick a file outside the project by themselves.
func (a *App) FileForEdits(targets []tune.Target, named, madeFor string) (file string, allowed bool) {
	if named != "" || madeFor == "" {
		return named, true
	}
	if !a.Tune().Expected(targets, madeFor) {
		return "", false
	}
	return madeFor, true
}

// TuneRequest says which file a model is to propose edits to, and who will see them.
type TuneRequest struct {
	// Target must have its defaults filled in.
	Target tune.Target
	All    bool
	// TakesAll is set if the edits will be applied unasked, and AtTerminal if the request was made on one.
	TakesAll   bool
	AtTerminal bool
	// Step is told of each batch, before it is sent.
	Step func(batch, batches int)
}

// ProposeTuning updates the index, and asks a model for edits. The proposal is nil if the work could not begin.
// The cost counts against the daily cap if nobody is there to see it, as when a scheduler tunes the file.
func (a *App) ProposeTuning(ctx context.Context, request TuneRequest) (*tune.Proposal, error) {
	fresh, err := a.Refresh(ctx, request.All)
	if err != nil {
		return nil, err
	}
	return fresh.propose(ctx, tune.Request{
		Target:     request.Target,
		Scope:      fresh.HistoryScope(request.All),
		Unattended: request.TakesAll && !request.AtTerminal,
		Step:       request.Step,
	})
}

// propose holds a tuning to the project's deny rules, and adds what is left out for want of trust to its problems.
func (a *App) propose(ctx context.Context, request tune.Request) (*tune.Proposal, error) {
	tuner := a.Tune()
	tuner.Denied = a.Host.PolicyAt(a.place()).Denied
	var repeatsErr error
	request.Repeats, repeatsErr = a.standingRepeats(ctx, request.Scope.All)
	proposal, err := tuner.Propose(ctx, request)
	for _, problem := range []error{repeatsErr, a.UnusedSettings()} {
		if problem != nil && proposal != nil {
			proposal.Problems = append(proposal.Problems, problem)
		}
	}
	return proposal, err
}

// standingRepeats returns those of the project or of all, but for any that the user has taken back.
func (a *App) standingRepeats(ctx context.Context, all bool) (standing []repeat.Repeat, err error) {
	projects, err := a.Each(ctx, all)
	for _, each := range projects {
		record, recordErr := each.Repeats().Record(ctx)
		err = errors.Join(err, recordErr)
		for _, item := range record.Established() {
			if item.ReversedBy == nil {
				standing = append(standing, item.Repeat)
			}
		}
	}
	return standing, err
}

// ReviseTuning opens the text of one of a proposal's edits in the user's editor, and puts theirs in its place.
// That is kept among the drafts too, since they may yet leave the edit, or the review.
func (a *App) ReviseTuning(command editor.Command, proposal *tune.Proposal, at int) error {
	_, err := command.Revise(a.Drafts(), "edit", proposal.Edits[at].Wording(), func(written []byte) error {
		if err := proposal.Reword(at, written); err != nil {
			return fmt.Errorf("your text cannot be used: %w", err)
		}
		_, err := a.Drafts().Rescue(string(written))
		return err
	})
	return err
}

// KeepUnapplied saves edits that were paid for and could not be applied. It returns the cause, with how to apply them.
func (a *App) KeepUnapplied(proposal *tune.Proposal, edits []tune.Edit, cause error) error {
	if proposal.Batches == 0 || len(edits) == 0 {
		return cause
	}
	command, err := proposal.Keep(a.Tune(), edits)
	if err != nil {
		return cause
	}
	return hint.Add(cause, "the edits are kept for: %s", command)
}

// ProposeForReview asks a model for edits that the user will then take or leave one by one.
// If the cost cap is reached after some edits were made, that is one of the proposal's problems and no error:
// they are paid for, and nothing is written without a yes.
func (a *App) ProposeForReview(ctx context.Context, target tune.Target, all bool) (*tune.Proposal, error) {
	scope := a.HistoryScope(all)
	// If the update fails, what is indexed is evidence enough.
	_, _ = a.History.Update(ctx, history.Request{Scope: scope})
	proposal, err := a.propose(ctx, tune.Request{Target: target, Scope: scope, Step: func(int, int) {}})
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
