package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"mull/internal/app/repeats"
	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/lessons/ingest"
	"mull/internal/project/config"
	"mull/internal/text/hint"
)

// IngestRequest says how lessons are to be drawn from history.
type IngestRequest struct {
	All bool
	// RepeatsAsker reads the user's messages, and then Asker the sessions and commits. One that is nil is not called.
	RepeatsAsker, Asker *budget.Asker
	// OneCap has what the first spends count against the second's cap too.
	OneCap bool
	// Share puts the active lessons in the repository afterwards.
	Share bool
	// Step is told before each batch that the model reads.
	Step func(done, total int)
}

// Ingested is what an ingest did. Its cost includes that of the repeats.
type Ingested struct {
	*ingest.Report
	Repeats repeats.Report `json:"repeats"`
}

// IngestLessons draws lessons from what is new in history. The report has what was done before any failure.
func (a *App) IngestLessons(ctx context.Context, request IngestRequest) (done Ingested, err error) {
	done = Ingested{Report: ingest.NewReport(), Repeats: repeats.Report{Found: []repeats.Item{}, Refused: []string{}}}
	request.Share = request.Share && a.mayShare()
	projects, err := a.refreshEach(ctx, request.All)
	for _, each := range projects {
		if err == nil {
			err = each.ingestProject(ctx, request, &done)
		}
	}
	done.CostUSD += done.Repeats.CostUSD
	done.Tokens += done.Repeats.Tokens
	if os.Getenv(backgroundVariable) != "" {
		a.noteIngest(err)
	}
	return done, err
}

func (a *App) ingestProject(ctx context.Context, request IngestRequest, done *Ingested) error {
	a.Listener.Warn(a.Lessons.Scan().Problems...)
	if _, err := a.rederive(ctx); err != nil {
		return err
	}
	if err := a.Ingest().FromHistory(ctx, done.Report); err != nil {
		return err
	}
	if err := a.ingestWithModels(ctx, request, done); err != nil {
		next := cmp.Or(hint.Of(err), "nothing is lost: the next ingest goes on from here")
		return hint.Add(err, "%s", next)
	}
	if request.Share {
		return ingest.Share(a.Lessons, done.Report)
	}
	return nil
}

func (a *App) ingestWithModels(ctx context.Context, request IngestRequest, done *Ingested) error {
	if request.RepeatsAsker == nil {
		return nil
	}
	a.Listener.Warn(a.UnusedSettings())
	// Each project may have a gateway and a model of its own.
	request.RepeatsAsker.MoveTo(a.RepeatsAsker())
	spentBefore := request.RepeatsAsker.SpentUSD
	err := a.readRepeats(ctx, request.RepeatsAsker, 1, &done.Repeats)
	if request.Asker == nil {
		return err
	}
	if errors.Is(err, host.ErrOverBudget) {
		// The other model is cheaper, and may still get somewhere.
		a.Listener.Warn(fmt.Errorf("no repeats were looked for: %w", err))
	} else if err != nil {
		return err
	}
	if request.OneCap {
		request.Asker.SpentUSD += request.RepeatsAsker.SpentUSD - spentBefore
		defer func() { request.RepeatsAsker.SpentUSD = request.Asker.SpentUSD }()
	}
	request.Asker.MoveTo(a.IngestAsker())
	return a.Ingest().WithModel(ctx, request.Asker, repeats.DescribeFiles(a.instructionFiles()), done.Report, request.Step)
}

// IngestsUnattended reports whether the user has allowed a model to read the project's history unasked.
func (a *App) IngestsUnattended() bool {
	if !a.Config.Bool(config.AutoIngest) {
		return false
	}
	_, err := a.Host.Find()
	return err == nil
}

// IngestUnattended has a model read what is new, within what is left of today's caps. Reaching a cap is no error.
func (a *App) IngestUnattended(ctx context.Context) error {
	if !a.IngestsUnattended() {
		return nil
	}
	asker := a.IngestAsker()
	asker.Unattended = true
	a.Listener.Warn(a.UnusedSettings())
	err := a.readRepeatsUnattended(ctx)
	if err == nil || errors.Is(err, host.ErrOverBudget) {
		err = a.Ingest().WithModel(ctx, asker, repeats.DescribeFiles(a.instructionFiles()), ingest.NewReport(), func(int, int) {})
	}
	for _, expected := range []error{host.ErrOverBudget, budget.ErrDaySpent, ingest.ErrBusy} {
		if errors.Is(err, expected) {
			return nil
		}
	}
	if ctx.Err() == nil {
		a.noteIngest(err)
	}
	return err
}

// readRepeatsUnattended goes on with a reading that the user has begun. Its model is the dearer one, and each
// request carries the instruction files, so it waits for more than one session's messages.
func (a *App) readRepeatsUnattended(ctx context.Context) error {
	const fewestMessages = 50
	if !a.Repeats().HasBeenRead() {
		return nil
	}
	asker := a.RepeatsAsker()
	asker.Unattended = true
	return a.readRepeats(ctx, asker, fewestMessages, &repeats.Report{})
}
