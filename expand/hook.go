package expand

import (
	"fmt"
	"io"
	"strings"

	"mull/internal/host"
	"mull/internal/host/hosts"
	"mull/internal/host/transcript"
	"mull/internal/plan/guard"
	"mull/internal/project"
	"mull/internal/project/config"
)

// HookCommand is the hidden mull command that a run's hooks call, with the run's folder.
const HookCommand = "run-hook"

const (
	refusalLead = "Refused by mull: "
	// maxFeedbackRounds is how often a plan is sent back for each message of the user's.
	maxFeedbackRounds = 2
	maxFaultsSent     = 20
)

// Hook answers one hook call of the run in dir. On an error the caller must exit
// non-zero, which makes the host refuse the tool call.
func Hook(dir string, in io.Reader, out io.Writer) error {
	run, err := folder(dir).readManifest()
	if err != nil {
		return err
	}
	agent := hosts.Named(config.Dirs{}, run.Host)
	event, err := agent.ReadHook(in)
	if err != nil {
		return fmt.Errorf("cannot read the run: %w", err)
	}
	reply, err := runHook{folder: folder(dir), run: run, agent: agent}.answer(event)
	if err != nil {
		return err
	}
	return agent.WriteReply(out, event, reply)
}

// runHook answers the events of one run.
type runHook struct {
	folder folder
	run    manifest
	agent  host.Agent
}

func (h runHook) answer(event host.HookEvent) (host.HookReply, error) {
	var entry journalEntry
	switch event.Moment {
	case host.BeforeTool:
		return h.beforeTool(event), nil
	case host.Stopped:
		return h.endOfTurn(event)
	case host.Prompted:
		entry = journalEntry{Kind: userSpoke}
	case host.AfterTool:
		entry = journalEntry{Kind: userAnswered}
	case host.RequestFailed:
		entry = journalEntry{Kind: requestFailed, Text: event.LastReply}
	case host.CostReported:
		entry = journalEntry{Kind: costReported, CostUSD: event.CostUSD}
	default:
		return host.HookReply{}, nil
	}
	return host.HookReply{}, h.folder.note(entry)
}

// beforeTool decides a call. It notes what it allows, since the host asks again if a rule holds the call back.
func (h runHook) beforeTool(event host.HookEvent) host.HookReply {
	rules := guard.Rules{
		Host:     h.agent,
		Readable: append([]string{h.run.Root, string(h.folder)}, h.run.Allowed.Folders...),
		Writable: h.folder.plan(),
		Denied:   h.run.Denied,
		Allowed:  h.run.Allowed.Commands,
	}
	if event.OutputDir != "" {
		rules.Readable = append(rules.Readable, project.RealPath(event.OutputDir))
	}
	refusal := rules.Check(event.Call, event.Dir)

	if refusal == nil && event.Call.Category == transcript.Ask {
		_ = h.folder.note(journalEntry{Kind: userAsked})
		// A question gets no verdict, so that the host puts it to the user as it always does.
		return host.HookReply{}
	}
	if guard.IsUnsure(refusal) && h.run.Interactive {
		_ = h.folder.note(journalEntry{Kind: userAsked})
		return host.HookReply{Verdict: host.AskUser, Reason: question(refusal)}
	}
	if h.run.Interactive {
		_ = h.folder.note(journalEntry{Kind: toolCalled})
	}
	if guard.IsUnsure(refusal) {
		refusal = fmt.Errorf("%w, and nobody is there to ask; if it should be run, say so in the plan", refusal)
	}
	if refusal != nil {
		return host.HookReply{Verdict: host.Deny, Reason: refusalLead + refusal.Error() + "."}
	}
	if !h.run.Interactive {
		// If the note cannot be written, the run is stopped as unguarded.
		_ = h.folder.note(journalEntry{Kind: toolAllowed, Text: event.Call.CallID})
	}
	return host.HookReply{Verdict: host.Allow}
}

func question(doubt error) string {
	return fmt.Sprintf("mull cannot tell that this only reads: %v.\nThe setting %s lets a command run unasked.",
		doubt, config.AllowCommands)
}

// endOfTurn either sends the plan back with its faults, or lets the turn end.
func (h runHook) endOfTurn(event host.HookEvent) (host.HookReply, error) {
	rounds, knownPlan := h.folder.progress()
	if !event.ForcedReply {
		rounds = 0
	}
	faults, ending := h.reviewPlan(knownPlan)
	if len(faults) == 0 || rounds >= maxFeedbackRounds {
		return host.HookReply{}, h.folder.note(ending)
	}
	faults = faults[:min(len(faults), maxFaultsSent)]
	err := h.folder.note(journalEntry{Kind: sentBack, Text: strings.Join(faults, "; ")})
	return host.HookReply{Verdict: host.KeepGoing, Reason: feedback(faults, h.folder.plan())}, err
}

// reviewPlan returns what is wrong with plan.md, and the entry to write if the turn ends all the same.
// knownPlan is the hash of a plan that the user already has, which is not checked again.
func (h runHook) reviewPlan(knownPlan string) (faults []string, ending journalEntry) {
	written, err := h.folder.readPlan()
	handedOver := journalEntry{Kind: planHandedOver, Plan: project.Hash(written)}
	switch {
	case err != nil:
		return []string{err.Error()}, handedOver
	case written == "" && !h.run.Interactive:
		return []string{"no plan has been written"}, journalEntry{Kind: turnEnded}
	case written == "" || handedOver.Plan == knownPlan:
		return nil, journalEntry{Kind: turnEnded}
	}
	plan := Plan{Text: written, Original: h.run.Original}
	plan.check(h.run.Root)
	for _, fault := range plan.Faults {
		faults = append(faults, fault.Text)
	}
	return faults, handedOver
}

func feedback(faults []string, planFile string) string {
	return "mull checked the plan and found:\n- " + strings.Join(faults, "\n- ") + "\n" +
		"Look at the project rather than guess, and fix " + planFile + ". " +
		"Put (new) after a path or name that the work will create, (gone) after one that is meant to be absent, " +
		"(outside) after one that is not this project's, and (example) after one that only illustrates. " +
		"Reword a name that is not a path."
}
