package hooks

import (
	"context"
	"errors"
	"time"

	"mull/internal/app"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/host/hosts"
	"mull/internal/project/config"
)

// sessionMemory is longer than a host keeps a session.
const sessionMemory = 45 * 24 * time.Hour

// requestUpdate has what the event brought read in the background.
func (h *hook) requestUpdate(a *app.App, event host.HookEvent) {
	h.log.Warn(h.enqueue(a, event, updater))
}

// RequestFirstUpdate has a project's history read in the background, if no hook has done so yet.
// Codex runs none until the first prompt, so Ctrl+G can come before any.
func RequestFirstUpdate(a *app.App) error {
	if a.HasReadHistory() || config.HooksDisabled() || !a.Config.Bool(config.Enabled) {
		return nil
	}
	if err := (request{Dirs: a.Dirs, Project: a.Project.Root}).leave(a.Dirs.Paths()); err != nil {
		return err
	}
	return startUnlessHeld(a.Dirs.Paths().WaitingUpdaterLock(), updater, "")
}

// enqueue leaves a request, and makes sure that an updater will come for it.
func (h *hook) enqueue(a *app.App, event host.HookEvent, as role) error {
	if event.ProjectDir == "" {
		return nil
	}
	paths := h.dirs.Paths()
	r := request{Dirs: h.dirs, Project: a.Project.Root}
	if event.Moment == host.Stopped {
		r.Transcript = event.Transcript
		r.Replied = event.LastReply != ""
	}
	if event.Moment == host.SessionEnded {
		r.Ended = event.Session
	}
	if err := r.leave(paths); err != nil {
		return err
	}
	if err := startUnlessHeld(paths.WaitingUpdaterLock(), as, ""); err != nil {
		return err
	}
	// A model is not asked after every turn, which would pay for the same task again and again.
	if event.Moment == host.Stopped || !a.IngestsUnattended() {
		return nil
	}
	return startUnlessHeld(paths.WaitingIngesterLock(a.Project.Identity), ingester, a.Project.Dir)
}

func (h *hook) serveRequests(ctx context.Context) error {
	paths := h.dirs.Paths()
	if err := awaitTurn(ctx, paths.RunningUpdaterLock(), 5*time.Millisecond); err != nil {
		return err
	}

	var apps []*app.App
	for _, u := range merge(takeRequests(paths)) {
		a, err := app.Open(u.dirs, u.project, h.clock)
		if err != nil {
			h.log.Warn(err)
			continue
		}
		defer a.Close()
		a.EndedSessions = u.ended
		apps = append(apps, a)
		a.AwaitReplies(ctx, u.replied)
		if u.everything {
			h.log.Warn(a.CatchUp(ctx))
			safefile.RemoveOlder(paths.Sessions(), sessionMemory)
			safefile.RemoveOlder(paths.UpdateRequests(), sessionMemory)
		} else {
			h.log.Warn(a.CatchUpWithTurns(ctx, u.transcripts))
		}
	}
	// This is rare and slow, so it comes after all that a session may be waiting for.
	for _, a := range apps {
		h.log.Warn(applyNewRules(ctx, a))
	}
	return nil
}

// applyNewRules gives way to any request that comes meanwhile, and asks the updater that serves it to go on afterwards.
func applyNewRules(ctx context.Context, a *app.App) error {
	paths := a.Dirs.Paths()
	ctx, stop := untilRequested(ctx, paths)
	defer stop()
	_, err := a.ApplyNewRules(ctx)
	if err != nil && errors.Is(context.Cause(ctx), errRequested) {
		return request{Dirs: a.Dirs, Project: a.Project.Root}.leave(paths)
	}
	return err
}

func (h *hook) ingestUnattended(ctx context.Context, projectDir string) error {
	if err := awaitTurn(ctx, h.dirs.Paths().RunningIngesterLock(), 50*time.Millisecond); err != nil {
		return err
	}
	h.dirs.Host = hosts.Choose(h.dirs, config.Load(h.dirs), "")
	a, err := app.Open(h.dirs, projectDir, h.clock)
	if err != nil {
		return err
	}
	defer a.Close()
	// The updater reports a failure of this. It is repeated here only so that the model sees all that is new.
	_ = a.CatchUpWithChanges(ctx)
	return a.IngestUnattended(ctx)
}
