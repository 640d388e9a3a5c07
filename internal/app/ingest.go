package app

import (
	"cmp"
	"context"
	"errors"

	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/lessons/ingest"
	"mull/internal/project/config"
	"mull/internal/text/hint"
)

// IngestRequest says how lessons are to be drawn from history.
type IngestRequest struct {
	All bool
	// Asker reads what needs a model. If it is nil, no model is called.
	Asker *budget.Asker
	// Share puts the active lessons in the repository afterwards.
	Share bool
	// Step is told before each batch that the model reads.
	Step func(done, total int)
}

// IngestLessons draws lessons from what is new in history. The report has what was done before any failure.
func (a *App) IngestLessons(ctx context.Context, request IngestRequest) (*ingest.Report, error) {
	report := ingest.NewReport()
	request.Share = request.Share && a.mayShare()
	projects, err := a.refreshEach(ctx, request.All)
	if err != nil {
		return report, err
	}
	for _, each := range projects {
		if err := each.ingestProject(ctx, request, report); err != nil {
			return report, err
		}
	}
	return report, nil
}

func (a *App) ingestProject(ctx context.Context, request IngestRequest, report *ingest.Report) error {
	a.Listener.Warn(a.Lessons.Scan().Problems...)
	if _, err := a.rederive(ctx); err != nil {
		return err
	}
	if err := a.Ingest().FromHistory(ctx, report); err != nil {
		return err
	}
	if request.Asker != nil {
		// Each project may have a gateway and a model of its own.
		request.Asker.MoveTo(a.IngestAsker())
		a.Listener.Warn(a.UnusedSettings())
		err := a.Ingest().WithModel(ctx, request.Asker, report, request.Step)
		if err != nil {
			next := cmp.Or(hint.Of(err), "nothing is lost: the next ingest goes on from here")
			return hint.Add(err, "%s", next)
		}
	}
	if request.Share {
		return ingest.Share(a.Lessons, report)
	}
	return nil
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
	err := a.Ingest().WithModel(ctx, asker, ingest.NewReport(), func(int, int) {})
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
