package app

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"mull/internal/history"
	"mull/internal/system/git"
)

// walkInterval is how long turns may go by without a look at the project's other transcripts,
// such as those of a host that has no hooks.
const walkInterval = 10 * time.Minute

// CatchUp reads all that is new in the project's sources, and learns from the whole of its history.
// Sources that could not be read are among the errors.
func (a *App) CatchUp(ctx context.Context) error {
	return a.catchUp(ctx, nil, fromEverything)
}

// CatchUpWithChanges looks at every source too, but learns only from what has changed.
func (a *App) CatchUpWithChanges(ctx context.Context) error {
	return a.catchUp(ctx, nil, fromChanges)
}

// CatchUpWithTurns is CatchUp after turns that added to these transcripts. It costs only what is new.
func (a *App) CatchUpWithTurns(ctx context.Context, transcripts []string) error {
	sinceWalk := a.Clock.Since(a.readLearning().Walked)
	isUnknown := func(path string) bool { return len(a.History.Transcripts().FilesOf(path)) == 0 }
	if sinceWalk < 0 || sinceWalk > walkInterval || slices.ContainsFunc(transcripts, isUnknown) {
		transcripts = nil
	}
	return a.catchUp(ctx, transcripts, fromChanges)
}

// AwaitReplies waits for the host to write the replies that have ended these transcripts' turns.
// It gives up soon, since the next prompt may have been written after a reply already.
func (a *App) AwaitReplies(ctx context.Context, transcripts []string) {
	const patience = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, transcript := range transcripts {
		a.History.AwaitReply(ctx, transcript)
	}
}

// catchUp reads the given transcripts, or with none every source, and then learns.
func (a *App) catchUp(ctx context.Context, transcripts []string, how extent) error {
	forgettingErr := a.FinishForgetting(ctx)
	if err := a.followBeforeReading(ctx, false); err != nil {
		return err
	}
	before := a.readLearning()
	after := before
	after.Git = a.gitStamp()

	report, err := a.History.Update(ctx, history.Request{Scope: a.Scope(), Transcripts: transcripts})
	if err == nil {
		if len(transcripts) == 0 {
			after.Walked = a.Clock.Now()
		}
		_, err = a.learn(ctx, &after, how)
	}
	// The state of git is noted after a failure too, which would otherwise hold up the start of every session.
	if after != before && ctx.Err() == nil {
		a.saveLearning(after)
	}
	return errors.Join(append(report.Problems, forgettingErr, err)...)
}

// BehindGit reports whether the repository has moved since lessons were last drawn from it. It runs no git.
func (a *App) BehindGit() bool {
	return a.learnsByItself() && a.readLearning().Git != a.gitStamp()
}

func (a *App) gitStamp() string {
	worktree, ok := git.Open(a.Project.Identity)
	if !ok {
		return ""
	}
	return strconv.FormatUint(worktree.Stamp(), 16)
}
