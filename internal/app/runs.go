package app

import (
	"context"
	"fmt"

	"mull/expand"
	"mull/internal/host"
	"mull/internal/text/hint"
	"mull/seeds"
)

// Run is the thought agent at work, in this process or another.
type Run interface {
	Events() <-chan expand.Event
	Stop() expand.Outcome
}

// CheckExpandable refuses a seed that is out of view, since the agent would read the wrong project's code for it.
func (a *App) CheckExpandable(scope seeds.Scope, seed seeds.Seed) error {
	if seed.ProjectHash == "" || scope.Contains(&seed.Entry) {
		return nil
	}
	err := fmt.Errorf("%s belongs to another project than %s", seed.ID, a.Project.Root)
	return hint.Add(err, "run this in its project, name that with --project DIR, or add --all to expand it here")
}

// completed gives a request the App's store, project, folders and settings, and the seed's evidence.
func (a *App) completed(ctx context.Context, request expand.Request) expand.Request {
	request.Store = a.Seeds
	request.Project = a.Project
	request.Dirs = a.Dirs
	place := host.Place{Project: a.Project, SessionDir: request.Conversation.Dir}
	request.Config = a.modelConfigAt(place)
	if !request.Enhance {
		request.Evidence = a.evidenceFor(ctx, request.Seed, a.Host.PolicyAt(place).Denied)
	}
	return request
}

// StartRun starts the thought agent in this process.
func (a *App) StartRun(ctx context.Context, request expand.Request) (Run, error) {
	return expand.Start(ctx, a.completed(ctx, request))
}

// StartDetachableRun is StartRun for a caller that may send the run to the background later.
// Only an auto expansion of a seed can go there, so only that gets a process of its own, as an *expand.Remote.
func (a *App) StartDetachableRun(ctx context.Context, request expand.Request) (Run, error) {
	if request.Interactive || request.Enhance {
		return a.StartRun(ctx, request)
	}
	return expand.StartRemote(ctx, a.completed(ctx, request))
}

// StartBackgroundRun starts an expansion that outlives this process. Its plan will wait on the seed.
func (a *App) StartBackgroundRun(request expand.Request) error {
	return expand.StartInBackground(a.completed(context.Background(), request))
}

// CancelBackgroundRun stops a seed's background run. It returns expand.ErrNoJob if there is none.
func (a *App) CancelBackgroundRun(seedID string) error {
	return expand.CancelJob(a.Dirs.State, seedID)
}
