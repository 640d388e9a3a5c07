package hooks

import (
	"context"

	"mull/internal/app"
	"mull/internal/host"
	"mull/internal/recall"
)

// duringTask answers the events from a prompt to the agent's stop.
func duringTask(a *app.App, event host.HookEvent) host.HookReply {
	if event.Session == "" {
		return host.HookReply{}
	}
	remark, err := recallFor(a, event)
	// What was found is worth saying even if it could not be recorded.
	a.Listener.Warn(err)

	words, err := a.Nudge(event)
	a.Listener.Warn(err)
	remark = remark.And(recall.Remark{ToModel: words})
	return host.HookReply{ToModel: remark.ToModel, ToUser: remark.ToUser}
}

func recallFor(a *app.App, event host.HookEvent) (recall.Remark, error) {
	ctx, cancel := context.WithTimeout(context.Background(), deadline*3/4)
	defer cancel()
	session := recall.Session{Recaller: a.Recall(), ID: event.Session, Transcript: event.Transcript}
	switch event.Moment {
	case host.Prompted:
		_, remark, err := session.Prompted(ctx, event.Prompt)
		return remark, err
	case host.AfterTool:
		return session.AfterCall(ctx, event.Call, event.Subagent)
	default:
		return session.Stopped()
	}
}
