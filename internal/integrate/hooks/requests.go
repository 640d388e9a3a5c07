package hooks

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/project/state"
)

// request asks an updater to bring one project up to date.
type request struct {
	// Dirs are the asking hook's, since sessions with other folders may share the state folder.
	Dirs config.Dirs `json:"dirs"`
	// Project is the top of the session's worktree.
	Project string `json:"project"`
	// Transcript is the one that a turn has added to. If it is "", every source is looked at.
	Transcript string `json:"transcript,omitempty"`
	// Replied is set if that turn has ended in a reply, which the transcript may not have yet.
	Replied bool `json:"replied,omitempty"`
	// Ended is the session that has ended, if that is the occasion.
	Ended string `json:"ended,omitempty"`
}

// leave puts the request where the next updater finds it.
// Its file is named by its content, so the same request made twice is there once.
// It is not synced, which would cost the hook more than all the rest.
func (r request) leave(paths state.Folder) error {
	data := jsondoc.Marshal(r)
	staged := paths.StagedUpdateRequest(rand.Text())
	if err := safefile.WriteUnsynced(staged, data); err != nil {
		return err
	}
	return os.Rename(staged, paths.UpdateRequest(project.Hash(string(data))))
}

// takeRequests removes and returns those that are waiting.
// One that is lost with a killed updater is made good by the next turn or the next session.
func takeRequests(paths state.Folder) []request {
	var requests []request
	for _, id := range paths.UpdateRequestIDs() {
		path := paths.UpdateRequest(id)
		var r request
		err := jsondoc.ReadFile(path, &r)
		_ = os.Remove(path)
		if err == nil && r.Project != "" {
			requests = append(requests, r)
		}
	}
	return requests
}

var errRequested = errors.New("an update has been asked for")

// untilRequested returns a context that ends with errRequested soon after a request is waiting.
func untilRequested(ctx context.Context, paths state.Folder) (context.Context, context.CancelFunc) {
	const interval = 200 * time.Millisecond
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for ctx.Err() == nil {
			time.Sleep(interval)
			if len(paths.UpdateRequestIDs()) > 0 {
				cancel(errRequested)
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

// update is all that has been asked for one project.
type update struct {
	dirs    config.Dirs
	project string
	// transcripts are those that turns have added to. They do not matter if everything is set.
	transcripts []string
	everything  bool
	ended       []string
	// replied are the transcripts whose turns have ended in a reply.
	replied []string
}

// merge makes one update of all the requests for each project.
func merge(requests []request) []update {
	var updates []update
	for _, r := range requests {
		at := slices.IndexFunc(updates, func(u update) bool { return u.dirs == r.Dirs && u.project == r.Project })
		if at < 0 {
			at = len(updates)
			updates = append(updates, update{dirs: r.Dirs, project: r.Project})
		}
		if r.Ended != "" {
			updates[at].ended = append(updates[at].ended, r.Ended)
		}
		if r.Replied {
			updates[at].replied = append(updates[at].replied, r.Transcript)
		}
		if r.Transcript == "" {
			updates[at].everything = true
		} else {
			updates[at].transcripts = append(updates[at].transcripts, r.Transcript)
		}
	}
	return updates
}
