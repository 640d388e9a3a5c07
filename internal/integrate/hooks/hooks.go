// Package hooks answers the hooks that mull registers in a host.
//
// A hook is never in the way: whatever happens, Run returns within its deadline and
// prints either one whole reply or nothing. It links no UI code and calls no model.
// What takes longer is left to an updater, a process that outlives the hook.
package hooks

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"mull/internal/app"
	"mull/internal/host"
	"mull/internal/host/hosts"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/recall"
	"mull/internal/system/clock"
	"mull/internal/text"
)

// Run answers the payload on in, which is from the host that args name or else from Claude Code.
// The caller must exit 0 afterwards, since a host reads 2 as "block the prompt".
func Run(args []string, in io.Reader, out io.Writer, now clock.Clock) {
	if config.HooksDisabled() || os.Getenv(host.RunVariable) != "" {
		return
	}
	dirs, err := config.Locate("")
	if err != nil {
		return
	}
	if len(args) > 0 {
		dirs.Host = args[0]
	}
	h := &hook{dirs: dirs, clock: now, log: failureLog{paths: dirs.Paths(), clock: now}}
	if IsUpdater() {
		h.log.Warn(h.workInBackground())
		return
	}

	h.timer = time.NewTimer(deadline)
	reply, err := guarded(h.timer, func() ([]byte, error) { return h.answer(in) })
	h.log.Warn(err)
	if len(reply) > 0 {
		signal.Ignore(syscall.SIGPIPE)
		_, _ = out.Write(reply)
	}
}

// hook is one call of the hook program.
type hook struct {
	dirs  config.Dirs
	clock clock.Clock
	log   failureLog
	// timer ends the call. An event that may take longer resets it.
	timer *time.Timer
}

// guarded turns a panic, or work that outlasts the timer, into an error.
func guarded(timer *time.Timer, work func() ([]byte, error)) ([]byte, error) {
	type result struct {
		reply []byte
		err   error
	}
	elapsed := clock.Stopwatch()
	done := make(chan result, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- result{err: fmt.Errorf("panic: %v", cause)}
			}
		}()
		reply, err := work()
		done <- result{reply, err}
	}()
	select {
	case r := <-done:
		return r.reply, r.err
	case <-timer.C:
		return nil, fmt.Errorf("gave up after %s", elapsed().Round(100*time.Millisecond))
	}
}

// answer returns the reply to a payload, as the host wants it.
func (h *hook) answer(in io.Reader) ([]byte, error) {
	agent := hosts.Default(h.dirs)
	event, err := agent.ReadHook(in)
	if err != nil {
		return nil, err
	}
	reply, err := h.respond(event)
	if err != nil {
		return nil, err
	}
	// The host wraps this in tags of its own, and much of it comes from a repository or a transcript.
	reply.ToModel = text.Inert(reply.ToModel)
	reply.Reason = text.Inert(reply.Reason)
	var encoded bytes.Buffer
	err = agent.WriteReply(&encoded, event, reply)
	return encoded.Bytes(), err
}

func (h *hook) respond(event host.HookEvent) (host.HookReply, error) {
	settings := config.Load(h.dirs)
	if !settings.Bool(config.Enabled) {
		return host.HookReply{}, nil
	}
	found, err := project.Find(event.ProjectDir)
	if err != nil {
		return host.HookReply{}, err
	}
	a := app.WithSettings(h.dirs, settings, found, h.clock)
	a.Listener = h.log
	// Most tool calls need no more than the triggers.
	isUneventful := event.Moment == host.AfterTool && !settings.Bool(config.BudgetAlerts) && recall.IsUneventful(event.Call)
	if event.Moment == host.BeforeTool || isUneventful {
		return followTriggers(a, event), nil
	}
	a.FollowMoves(func() { h.requestUpdate(a, event) })

	switch event.Moment {
	case host.SessionStarted:
		return h.startSession(a, event), nil
	case host.SubagentStarted:
		return startSubagent(a, event), nil
	case host.Prompted, host.AfterTool:
		return duringTask(a, event), nil
	case host.Stopped:
		reply := duringTask(a, event)
		// It comes last, so that the updater does not compete with the reply.
		h.requestUpdate(a, event)
		return reply, nil
	case host.SessionEnded:
		h.requestUpdate(a, event)
	}
	return host.HookReply{}, nil
}
