package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"mull/internal/history"
	"mull/internal/recall"
	"mull/internal/text/hint"
)

// indexPatience is how long a command waits for another process that is writing the index.
const indexPatience = 20 * time.Second

// update reads what is new, and tells the listener how that goes.
func (a *App) update(ctx context.Context, request history.Request) (history.Report, error) {
	a.Listener.Warn(a.FinishForgetting(ctx))
	request.Progress = a.Listener.Reading
	if err := a.followBeforeReading(ctx, request.All); err != nil {
		return history.Report{}, err
	}
	report, err := a.History.Update(ctx, request)
	a.Listener.DoneReading()
	if err == nil && request.All && report.Transcripts+report.Commits > 0 {
		a.Listener.Warn(a.followBeforeReading(ctx, true)) // It may have met new projects.
	}
	a.Listener.Warn(report.Problems...)
	a.tellOfRepair()
	return report, err
}

// tellOfRepair follows any use of the index, since a reader too may find it damaged and rebuild it.
func (a *App) tellOfRepair() {
	if user, ok := a.Listener.(UserListener); ok {
		user.Notice(a.History.TakeNotice())
	}
}

// Refresh updates the index for an action that reads it. If that fails, the action shows what there is.
// It returns the App that has the project's history: a folder that is gone may belong to a known project.
func (a *App) Refresh(ctx context.Context, all bool) (*App, error) {
	scope := a.HistoryScope(all)
	_, err := a.update(history.WithPatience(ctx, indexPatience), history.Request{Scope: scope})
	if err != nil {
		if ctx.Err() != nil || !a.History.Exists() {
			return a, err
		}
		a.Listener.Warn(hint.Add(fmt.Errorf("this may be out of date: %w", err), "%s", hint.Of(err)))
	}
	return a.In(a.History.Resolve(ctx, scope).Project), nil
}

// refreshEach is Refresh for an action that goes through the projects one by one.
func (a *App) refreshEach(ctx context.Context, all bool) ([]*App, error) {
	fresh, err := a.Refresh(ctx, all)
	if err != nil {
		return nil, err
	}
	return fresh.Each(ctx, all)
}

// ReadHistory lends the updated index to query, which may run twice and so must not print.
func (a *App) ReadHistory(ctx context.Context, all bool, query func(*history.Index, history.Scope) error) error {
	fresh, err := a.Refresh(ctx, all)
	if err != nil {
		return err
	}
	defer a.tellOfRepair()
	return a.History.Read(ctx, func(ix *history.Index) error { return query(ix, fresh.HistoryScope(all)) })
}

// Story returns all that is known of a session. If this project does not have it, every project is read.
func (a *App) Story(ctx context.Context, all bool, id string) (history.Story, error) {
	var story history.Story
	err := a.ReadHistory(ctx, all, func(ix *history.Index, _ history.Scope) error {
		session, err := ix.Session(id)
		story = ix.Story(session)
		return err
	})
	if errors.Is(err, history.ErrNoSession) && !all {
		return a.Story(ctx, true, id)
	}
	return story, err
}

// Indexed is what an indexing read, and what it made of that.
type Indexed struct {
	history.Report
	Learned
	// Read is set once the index is up to date, even if learning from it then fails.
	Read bool `json:"-"`
}

// Index reads what is new, checks the whole index for damage, and learns from it.
func (a *App) Index(ctx context.Context, all bool) (Indexed, error) {
	scope := a.HistoryScope(all)
	report, err := a.update(ctx, history.Request{Scope: scope, Verify: true})
	if err != nil {
		return Indexed{}, err
	}
	indexed := Indexed{Report: report, Read: true}
	projects, err := a.In(a.History.Resolve(ctx, scope).Project).Each(ctx, all)
	for _, each := range projects {
		again, rulesErr := each.ApplyNewRules(ctx)
		indexed.add(again)
		learned, learnErr := each.learnFromEverything(ctx)
		indexed.add(learned)
		err = errors.Join(err, rulesErr, learnErr)
	}
	return indexed, err
}

// DeclareOutcome records how a task turned out or was gone about, whatever its calls show.
func (a *App) DeclareOutcome(ctx context.Context, which recall.Which, d history.Declaration) (history.Task, error) {
	return a.Recall().Declare(ctx, which, d)
}
