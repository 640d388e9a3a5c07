package codex

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/system/pane"
	"mull/internal/text"
)

const eventSlots = 256

// HasSafePane is false, because only "codex exec" can ignore the rules that let a command out of the sandbox.
func (Host) HasSafePane() bool { return false }

// Tools has no Write, since the plan is the agent's last message.
func (Host) Tools() host.ToolNames {
	const shell = "exec_command"
	return host.ToolNames{Read: shell, Search: shell, List: shell, Shell: shell}
}

// VetCall passes nothing to the guard, since the sandbox judges the calls of a run.
func (Host) VetCall(call host.ToolCall) error {
	return fmt.Errorf("%s is for Codex's sandbox to judge", call.Tool)
}

// Start begins a headless run.
func (h Host) Start(run host.Run) (host.Process, error) {
	if _, err := h.Find(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	a := &agent{
		host:   h,
		run:    run,
		cancel: cancel,
		events: make(chan host.AgentEvent, eventSlots),
		exited: make(chan struct{}),
	}
	go func() {
		defer close(a.exited)
		defer close(a.events)
		err := a.work(ctx)
		if ctx.Err() != nil {
			err = nil // It was stopped, which is no failure.
		}
		a.events <- host.AgentEvent{Err: err, Usage: a.usage}
	}()
	return a, nil
}

// agent is a run: one turn, and another for each time that the plan is sent back.
type agent struct {
	host  Host
	run   host.Run
	usage host.Usage
	// troubles have been reported. Codex gives its warnings twice, and again in each turn.
	troubles []string
	cancel   context.CancelFunc
	events   chan host.AgentEvent
	exited   chan struct{}
}

func (a *agent) work(ctx context.Context) error {
	t := turn{
		runID:            a.run.ID,
		dir:              a.run.Place.Project.Root,
		model:            a.run.Model,
		instructionsFile: a.run.InstructionsFile,
		prompt:           a.run.Prompt,
		flags:            a.host.sandboxFlags(a.run),
		report:           a.report,
	}
	for forced := false; ; forced = true {
		result, err := a.host.take(ctx, t)
		a.usage.Started = true
		a.usage.Tokens += result.usage.Tokens
		if err != nil {
			return err
		}
		a.report(host.AgentEvent{Usage: a.usage})
		plan := strings.TrimSpace(result.lastMessage)
		feedback, err := a.handOver(ctx, plan, forced)
		if err != nil || feedback == "" {
			return err
		}
		// A turn that leaves no session cannot be resumed, so the next one is shown the plan.
		t.prompt = a.run.Prompt + "\n\nYou have done that once, and this was your answer:\n\n" + text.Fenced(plan) +
			"\n\n" + strings.ReplaceAll(feedback, a.run.PlanFile, "the plan") + "\n\nThen give the whole plan again."
	}
}

// handOver writes the plan and has it checked. It returns the feedback, or "" if the run is over.
func (a *agent) handOver(ctx context.Context, plan string, forced bool) (string, error) {
	if plan != "" {
		if err := safefile.Write(a.run.PlanFile, []byte(plan+"\n")); err != nil {
			return "", err
		}
	}
	hook := exec.CommandContext(ctx, a.run.HookCommand[0], a.run.HookCommand[1:]...)
	hook.Stdin = bytes.NewReader(jsondoc.Marshal(payload{Event: "Stop", ForcedReply: forced}))
	reply, err := hook.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		err = fmt.Errorf("%w: %s", err, text.Line(string(exit.Stderr)))
	}
	if err != nil {
		return "", fmt.Errorf("cannot check the plan: %w", err)
	}
	return gjson.GetBytes(reply, "reason").Str, nil
}

// report drops a step if the reader is slow, and so always leaves room for the outcome.
func (a *agent) report(event host.AgentEvent) {
	if event.Trouble != "" {
		if slices.Contains(a.troubles, event.Trouble) {
			return
		}
		a.troubles = append(a.troubles, event.Trouble)
	}
	if len(a.events) < eventSlots-1 {
		a.events <- event
	}
}

func (*agent) Pane() *pane.Pane { return nil }

func (a *agent) Events() <-chan host.AgentEvent { return a.events }

func (a *agent) Exited() <-chan struct{} { return a.exited }

func (a *agent) Stop() {
	a.cancel()
	<-a.exited
}

// Crash is nil, since a failed exit is the Err of the last event.
func (*agent) Crash() error { return nil }
