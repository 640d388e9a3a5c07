package app

import (
	"context"
	"slices"

	"mull/internal/history"
	"mull/internal/host"
	"mull/internal/lessons"
	"mull/internal/lessons/ingest"
	"mull/internal/project/config"
	"mull/internal/recall/given"
)

// Briefing returns what a new session would be told, after drawing the lessons that its start would draw.
// If history cannot be read, it warns and briefs the lessons as they are.
func (a *App) Briefing(ctx context.Context, budget lessons.Budget) lessons.Briefing {
	fresh, err := a.Refresh(ctx, false)
	if err == nil && fresh.Config.Get(config.IngestMode) == config.Auto {
		err = fresh.drawLessons(ctx)
	}
	listing := fresh.Lessons.Scan()
	a.Listener.Warn(append(listing.Problems, err)...)
	return fresh.Lessons.Brief(ctx, listing, budget, a.Clock.Now())
}

// drawLessons leaves pending rules to the updater, as a session's start does.
func (a *App) drawLessons(ctx context.Context) error {
	mustWait := false
	err := a.History.Read(ctx, func(ix *history.Index) error {
		mustWait = a.rulesArePending(ix)
		return nil
	})
	if err != nil || mustWait {
		return err
	}
	return a.Ingest().FromHistory(ctx, ingest.NewReport())
}

// RawBriefing returns the briefing that history alone gives. No lesson is read or written.
func (a *App) RawBriefing(ctx context.Context, budget lessons.Budget) (lessons.Briefing, error) {
	fresh, err := a.Refresh(ctx, false)
	if err != nil {
		return lessons.Briefing{}, err
	}
	return fresh.Ingest().RawBriefing(ctx, budget, a.Clock.Now())
}

// BriefSession returns the briefing for a session that starts, and records that it was given.
// It is "" for a resumed session that still has the same one.
func (a *App) BriefSession(ctx context.Context, listing lessons.Listing, session string, start host.Start) string {
	budget := lessons.Budget{MaxLength: a.Host.MaxContextLength()}
	briefing := a.Lessons.Brief(ctx, listing, budget, a.Clock.Now())
	if briefing.Text == "" {
		return ""
	}
	told := a.Given(session)
	if start == host.Resumed && told.Contents()(briefing.Text) {
		return ""
	}
	items := append(slices.Clone(briefing.Lessons), briefing.Text)
	a.Listener.Warn(told.Record(given.Briefing, briefing.Text, items, a.Clock.Now()))
	return briefing.Text
}

// Given returns the record of what a session has been told.
func (a *App) Given(session string) given.Session {
	return given.Open(a.Dirs.Paths(), a.Project.Identity, session)
}

// BriefSubagent returns the conventions, since a subagent gets nothing of its session's briefing.
func (a *App) BriefSubagent(ctx context.Context, session string) string {
	budget := lessons.Budget{MaxLength: a.Host.MaxContextLength()}
	briefing := a.Lessons.Brief(ctx, a.Lessons.Scan().Conventions(), budget, a.Clock.Now())
	if briefing.Text != "" {
		a.Listener.Warn(a.Given(session).Record(given.Briefing, briefing.Text, nil, a.Clock.Now()))
	}
	return briefing.Text
}
