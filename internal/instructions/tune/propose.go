package tune

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mull/internal/history"
	"mull/internal/history/repeat"
	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/project/config"
	"mull/internal/text/hint"
	"mull/internal/text/redact"
)

// Request is a tuning to ask a model for. Its Target has its defaults.
type Request struct {
	Target Target
	Scope  history.Scope
	// Repeats are those of the scope, the best first.
	Repeats []repeat.Repeat
	// Unattended counts the cost against the daily cap.
	Unattended bool
	// Step is told of each batch, before it is sent.
	Step func(batch, batches int)
}

// Propose gathers the evidence and asks the model. It writes nothing but the cost.
// With no evidence it asks nothing, and Batches is 0.
// If the last reply overshoots the cap, the error is host.ErrOverBudget and the edits are there to be kept.
func (tuner Tuner) Propose(ctx context.Context, r Request) (*Proposal, error) {
	t := r.Target
	if tuner.Denied.CoversFile(tuner.Project.Root, t.Path) {
		return nil, hint.Add(deniedError(t.Path), "tune another file, or narrow that rule")
	}
	p, err := newProposal(t)
	if err != nil {
		return nil, err
	}
	found, err := tuner.gather(ctx, r)
	p.Goal = t.Goal
	p.Model = t.Model
	p.Problems = found.problems
	p.Repeats = found.repeats
	p.Corrections = found.corrections
	if err != nil || len(found.quotable(t.Goal)) == 0 {
		return p, err
	}
	if t.foreignModel != "" {
		replaced := fmt.Errorf("this agent cannot run %s, so %s is asked", t.foreignModel, host.ModelInWords(t.Model))
		p.Problems = append(p.Problems, hint.Add(replaced, "to ask it through pi, add --host pi"))
	}
	p.Sessions = found.sessions()

	call := budget.Call{Purpose: budget.Tune, Model: t.Model, Project: tuner.Project.Identity, Unattended: r.Unattended}
	asker := tuner.Budget.Asker(tuner.Model, call, t.MaxCostUSD)
	edits, err := p.consult(ctx, asker, r, found)
	p.CostUSD = asker.SpentUSD
	p.Tokens = asker.SpentTokens
	if errors.Is(err, budget.ErrDaySpent) {
		spent := errors.New("today's cap for unattended runs is spent")
		return p, hint.Add(spent, "to raise it: mull config set %s NUMBER", config.DailyCost)
	}
	if err != nil {
		return p, err
	}
	if err := p.admit(edits, func(edit *Edit) error { return found.support(edit, t.Goal) }); err != nil {
		return p, err
	}
	if asker.SpentUSD > asker.BudgetUSD {
		return p, asker.OverBudget()
	}
	return p, nil
}

// consult shows every batch the file as it is, and the edits so far, which it may back with more quotes.
func (p *Proposal) consult(ctx context.Context, asker *budget.Asker, r Request, e evidence) (edits []Edit, err error) {
	const smallestBatch, summaryLength = 10_000, 400
	material := questionParts{
		template:   r.Target.template(),
		fileName:   redact.Text(p.Document.Name()),
		content:    redact.Text(p.Document.text),
		background: join(e.context),
	}
	room := r.Target.MaxSessionBytes - len(material.content) - len(material.background)
	texts := batches(e.exhibits, max(smallestBatch, room))
	p.Batches = len(texts)
	for i, batch := range texts {
		r.Step(i+1, len(texts))
		var got answer
		if err := asker.Ask(ctx, material.question(batch, edits), &got); err != nil {
			return nil, err
		}
		if got.Edits == nil {
			return nil, errors.New(`the model's reply is malformed: it has no "edits"`)
		}
		p.Summary = strings.TrimSpace(p.Summary + " " + redact.Clip(got.Summary, summaryLength))
		edits = withNewEdits(edits, got.Edits)
	}
	return edits, nil
}

// withNewEdits adds a batch's edits to the earlier ones. One that repeats an earlier edit only adds its quotes.
func withNewEdits(edits, more []Edit) []Edit {
	for _, edit := range more {
		if at := slices.IndexFunc(edits, edit.repeats); at >= 0 {
			edits[at].Evidence = append(edits[at].Evidence, edit.Evidence...)
		} else {
			edits = append(edits, edit)
		}
	}
	return edits
}
