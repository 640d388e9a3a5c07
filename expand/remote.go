package expand

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"mull/internal/project/config"
)

// WorkerCommand is the hidden mull command that runs Work.
const WorkerCommand = "run-worker"

// Remote is an auto expansion in a process of its own, so that it can outlive this
// one. Until it is detached it ends when this process does, even by kill -9.
type Remote struct {
	orders io.WriteCloser
	events chan Event
	// detachAnswers has nil if the worker went to the background, or why it did not.
	detachAnswers chan error
	stop          context.CancelFunc
	// done is closed when the worker has ended or detached.
	done    chan struct{}
	outcome Outcome
}

// StartRemote starts an auto expansion that Detach can send to the background.
func StartRemote(ctx context.Context, request Request) (*Remote, error) {
	return startWorker(ctx, request, false)
}

// StartInBackground starts an auto expansion that goes on by itself. It never skips permissions.
func StartInBackground(request Request) error {
	remote, err := startWorker(context.Background(), request, true)
	if err != nil {
		return err
	}
	defer remote.Stop()
	return remote.awaitDetach()
}

func startWorker(ctx context.Context, request Request, background bool) (*Remote, error) {
	if _, err := request.host().Find(); err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find mull's own program: %w", err)
	}
	cmd := exec.Command(self, WorkerCommand) //nolint:noctx // It may outlive ctx; closing its input is what stops it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	orders, reports, err := startWithPipes(cmd)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", self, err)
	}
	// A worker that cannot read this says so by ending.
	_ = json.NewEncoder(orders).Encode(orderFor(request, background))

	ctx, stop := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { _ = orders.Close() })
	r := &Remote{
		orders:        orders,
		events:        make(chan Event, 1024),
		detachAnswers: make(chan error, 1),
		stop:          stop,
		done:          make(chan struct{}),
	}
	go func() {
		r.follow(reports)
		_ = cmd.Wait()
	}()
	return r, nil
}

func startWithPipes(cmd *exec.Cmd) (io.WriteCloser, io.Reader, error) {
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, nil, err
	}
	return input, output, cmd.Start()
}

func orderFor(request Request, background bool) order {
	return order{
		Dirs:            request.Dirs,
		Root:            request.Project.Root,
		Dir:             request.Project.Dir,
		SeedID:          request.Seed.ID,
		Model:           request.Config.Get(config.Model),
		ContextTurns:    request.Config.Get(config.ContextTurns),
		SkipPermissions: request.Config.Bool(config.SkipPermissions) && !background,
		Conversation:    orderedSession{ID: request.Conversation.ID, Dir: request.Conversation.Dir, Host: request.Conversation.Host},
		Draft:           request.Draft,
		Background:      background,
		Evidence:        request.Evidence,
	}
}

// follow reads the worker's reports until it ends or detaches.
func (r *Remote) follow(reports io.Reader) {
	defer close(r.events)
	defer close(r.done)
	lines := json.NewDecoder(reports)
	for {
		var line report
		if err := lines.Decode(&line); err != nil {
			r.outcome.Err = errors.New("the process that ran the agent ended unexpectedly")
			return
		}
		switch {
		case line.Event != nil:
			r.offer(*line.Event)
		case line.Detached != nil:
			refusal := line.Detached.unpack()
			r.detachAnswers <- refusal
			if refusal == nil {
				return
			}
		case line.Ended != nil:
			r.outcome = line.Ended.unpack()
			return
		}
	}
}

// offer drops an event for which there is no room, so that a slow reader cannot stall the worker.
func (r *Remote) offer(event Event) {
	select {
	case r.events <- event:
	default:
	}
}

// Events delivers the run's steps, and is closed when it is over or detached.
func (r *Remote) Events() <-chan Event { return r.events }

// Stop ends the run, unless it has been detached, and returns once no process of it is left.
func (r *Remote) Stop() Outcome {
	r.stop()
	<-r.done
	return r.outcome
}

// Detach sends the run to the background. If that is refused, it goes on as before.
func (r *Remote) Detach() error {
	_, _ = io.WriteString(r.orders, "{}\n")
	return r.awaitDetach()
}

// awaitDetach returns the worker's answer or, if the run ended before there was one, the run's error.
func (r *Remote) awaitDetach() error {
	select {
	case answer := <-r.detachAnswers:
		return answer
	case <-r.done:
	}
	// An answer that came just before the end still counts.
	select {
	case answer := <-r.detachAnswers:
		return answer
	default:
		return r.outcome.Err
	}
}
