package app

import (
	"fmt"
	"slices"
	"strings"

	"mull/internal/app/triggers"
	"mull/internal/host"
	"mull/internal/lessons/trigger"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// FollowTriggers takes in one event of a session. If a trigger fires, the reply holds the agent.
func (a *App) FollowTriggers(event host.HookEvent) (host.HookReply, error) {
	isOtherCall := (event.Moment == host.BeforeTool || event.Moment == host.AfterTool) && !trigger.Concerns(event.Call)
	if event.Session == "" || isOtherCall {
		return host.HookReply{}, nil
	}
	fired, err := a.Triggers().Follow(event)
	if len(fired) == 0 {
		return host.HookReply{}, err
	}
	a.Listener.Warn(err)
	slices.SortStableFunc(fired, func(a, b triggers.Firing) int {
		return slices.Index(trigger.Actions, b.Action) - slices.Index(trigger.Actions, a.Action)
	})
	strictest := fired[0]
	reply := holdFor(strictest.Action, event.Moment == host.Stopped, describeRules(fired))
	reply.ToUser = tellOfFiring(strictest, len(fired)-1)
	return reply, a.announce(func(an *announced) { an.Subject = Subject{Lesson: strictest.Lesson.ID} })
}

func holdFor(action trigger.Action, atStop bool, rules string) host.HookReply {
	switch {
	case atStop && action == trigger.Ask:
		// The turn is the user's now, and so they decide.
		return host.HookReply{}
	case atStop:
		const next = "If it applies, see to it before you finish. If not, say why in a line."
		return host.HookReply{Verdict: host.KeepGoing, Reason: "mull: this project has a rule for the end of a turn.\n" + rules + next}
	case action == trigger.Ask:
		return host.HookReply{Verdict: host.AskUser, Reason: "mull: this goes against a rule of the project.\n" + strings.TrimSpace(rules)}
	case action == trigger.Block:
		const next = "Do as the rule says, and do not look for a way round it. If you cannot, stop and tell the user."
		return host.HookReply{Verdict: host.Deny, Reason: "mull refused this call, by a rule of the project.\n" + rules + next}
	}
	const next = "Follow the rule first. If it does not apply here, make the same call again and it will go through."
	return host.HookReply{Verdict: host.Deny, Reason: "mull held this call once, for a rule of the project.\n" + rules + next}
}

// describeRules gives a line to each, within what a hook may say.
func describeRules(fired []triggers.Firing) string {
	const most, longest = 8, 600
	var lines strings.Builder
	for _, f := range fired[:min(len(fired), most)] {
		words := strings.TrimSuffix(f.Lesson.Title, ".") + ". " + f.Lesson.Gist()
		line := text.Clip(text.Line(strings.TrimSpace(words)), longest) + " " + redact.Text(f.Lesson.Trigger.Remedy())
		lines.WriteString("- " + strings.TrimSpace(line) + "\n")
	}
	return lines.String()
}

func tellOfFiring(f triggers.Firing, others int) string {
	const longest = 100
	verbs := map[trigger.Action]string{trigger.Remind: "reminded the agent", trigger.Ask: "asks you", trigger.Block: "blocked the agent"}
	if f.Lesson.Trigger.Stop {
		verbs[trigger.Ask] = "notes that this turn did not follow"
		verbs[trigger.Block] = verbs[trigger.Remind]
	}
	line := fmt.Sprintf(`mull %s: "%s"`, verbs[f.Action], text.Clip(text.Line(f.Lesson.Title), longest))
	if others > 0 {
		line += ", and " + text.Count(others, "more rule")
	}
	return line + ". Ctrl+G can silence it."
}
