package triggers

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"mull/internal/history"
	"mull/internal/host/transcript"
	"mull/internal/lessons/trigger"
	"mull/internal/project"
	"mull/internal/system/parallel"
)

// pastSession is one whose transcript is still on disk, with those of its subagents after it.
type pastSession struct {
	history.Session
	files []transcript.Found
}

// Replay tries triggers on the project's transcripts, which the index only names. progress is told the bytes read.
func (k Keeper) Replay(ctx context.Context, all []trigger.Trigger, progress func(done, total int64)) ([]trigger.Replay, error) {
	sessions, total, err := k.pastSessions(ctx)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	var done int64
	found := parallel.Map(sessions, func(s pastSession) (occasions [][]trigger.Occasion) {
		steps := k.stepsOf(ctx, s)
		for _, t := range all {
			occasions = append(occasions, trigger.OccasionsIn(t, s.ID, steps))
		}
		mu.Lock()
		defer mu.Unlock()
		done += sizeOf(s.files)
		progress(done, total)
		return occasions
	})
	replays := make([]trigger.Replay, len(all))
	for i, t := range all {
		var bySession [][]trigger.Occasion
		for _, occasions := range found {
			bySession = append(bySession, occasions[i])
		}
		replays[i] = trigger.Tally(t, bySession)
	}
	return replays, ctx.Err()
}

// pastSessions returns the oldest first, so that a fork comes after its parent.
func (k Keeper) pastSessions(ctx context.Context) (sessions []pastSession, size int64, err error) {
	var indexed []history.Session
	err = k.History.Read(ctx, func(ix *history.Index) error {
		indexed = ix.Sessions(history.Scope{Project: k.Project.Identity}, time.Time{})
		return nil
	})
	for _, s := range slices.Backward(indexed) {
		if files := k.History.Transcripts().FilesOf(s.Transcript); len(files) > 0 {
			sessions = append(sessions, pastSession{Session: s, files: files})
			size += sizeOf(files)
		}
	}
	return sessions, size, err
}

func sizeOf(files []transcript.Found) (size int64) {
	for _, f := range files {
		size += f.Size
	}
	return size
}

// stepsOf puts the subagents' steps among the main agent's, by their times.
func (k Keeper) stepsOf(ctx context.Context, s pastSession) (steps []trigger.Step) {
	locate := k.History.Locator(k.checkoutOf(s.Dir), s.Dir)
	for _, f := range s.files {
		reader := trigger.StepReader{Locate: locate}
		if f.Path != s.Transcript {
			reader.Agent = f.Path
		}
		k.read(ctx, f.Path, &reader)
		steps = append(steps, reader.Steps...)
	}
	if len(s.files) > 1 {
		slices.SortStableFunc(steps, func(a, b trigger.Step) int { return a.Time.Compare(b.Time) })
	}
	return steps
}

// read takes what it can of a transcript. The index has reported any that cannot be read.
func (k Keeper) read(ctx context.Context, path string, reader *trigger.StepReader) {
	file, _, err := k.History.Transcripts().Open(path, transcript.Cursor{})
	if err != nil {
		return
	}
	defer file.Close()
	reader.Branch = func() string { return file.Header().Branch }
	for err == nil && ctx.Err() == nil {
		err = file.Next(reader.Read)
	}
	if errors.Is(err, io.EOF) {
		reader.End()
	}
}

// checkoutOf returns the worktree that a session began in. One that is gone is taken to have begun at its root.
func (k Keeper) checkoutOf(dir string) project.Project {
	found, err := project.Find(dir)
	switch {
	case err == nil && found.Identity == k.Project.Identity:
		return found
	case project.Within(k.Project.Identity, dir):
		return project.Project{Identity: k.Project.Identity, Root: k.Project.Identity, Dir: dir}
	}
	return project.Project{Identity: k.Project.Identity, Root: dir, Dir: dir}
}
