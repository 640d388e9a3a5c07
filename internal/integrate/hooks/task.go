package hooks

import (
	"context"
	"slices"
	"strings"

	"mull/internal/app"
	"mull/internal/host"
	"mull/internal/recall"
)

// duringTask answers the events from a prompt to the agent's stop.
func duringTask(a *app.App, event host.HookEvent) host.HookReply {
	if event.Session == "" {
		return host.HookReply{}
	}
	reply := followTriggers(a, event)
	if reply.Verdict == host.KeepGoing {
		// The turn goes on, and the rest can wait for its end.
		return reply
	}
	remark, err := recallFor(a, event)
	// What was found is worth saying even if it could not be recorded.
	a.Listener.Warn(err)

	words, err := a.Nudge(event)
	a.Listener.Warn(err)
	remark = remark.And(recall.Remark{ToModel: words})
	// The browser opens on whatever is announced last.
	toUser := lines(reply.ToUser, remark.ToUser, keptRules(a, event), repeatNotice(a, event), finishedPlans(a, event))
	return host.HookReply{ToModel: remark.ToModel, ToUser: toUser}
}

func finishedPlans(a *app.App, event host.HookEvent) string {
	if event.Moment != host.Prompted || event.Unattended {
		return ""
	}
	told, err := a.TellOfFinishedPlans()
	a.Listener.Warn(err)
	return told
}

func followTriggers(a *app.App, event host.HookEvent) host.HookReply {
	reply, err := a.FollowTriggers(event)
	a.Listener.Warn(err)
	return reply
}

func keptRules(a *app.App, event host.HookEvent) string {
	if event.Unattended || event.Subagent != "" {
		return ""
	}
	told, err := a.TellOfKeptRules()
	a.Listener.Warn(err)
	return told
}

func repeatNotice(a *app.App, event host.HookEvent) string {
	if event.Moment != host.Prompted {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), deadline/4)
	defer cancel()
	notice, err := a.NoticeRepeat(ctx, event)
	a.Listener.Warn(err)
	return notice
}

// lines joins those that are not empty.
func lines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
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
