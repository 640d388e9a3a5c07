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

	"mull/internal/host"
	"mull/internal/host/hosts"
	"mull/internal/project/config"
	"mull/internal/text/hint"
)

// WorkerCommand is the hidden mull command that runs Work.
const WorkerCommand = "run-worker"

// order is the first line that a worker reads. Any further line tells it to go to the background.
type order struct {
	Dirs            config.Dirs
	Root            string
	SeedID          string
	Model           string
	ContextTurns    string
	SkipPermissions bool
	Conversation    host.Session
	Draft           string
	Background      bool
}

// report is a line that a worker prints. One field is set.
type report struct {
	Event *Event `json:",omitempty"`
	// Detached answers a request to go to the background, and Ended is the last line.
	Detached *verdict `json:",omitempty"`
	Ended    *ending  `json:",omitempty"`
}

// verdict carries an error, or none, between processes.
type verdict struct{ Error, Hint string }

func verdictOf(err error) verdict {
	if err == nil {
		return verdict{}
	}
	return verdict{err.Error(), hint.Of(err)}
}

func (v verdict) err() error {
	if v.Error == "" {
		return nil
	}
	return hint.Add(errors.New(v.Error), "%s", v.Hint)
}

type ending struct {
	Plan         *Plan
	CostUSD      float64
	Err, SaveErr verdict
}

// Remote is an auto expansion in a process of its own, so that it can outlive this
// one. Until it is detached it ends when this process does, even by kill -9.
type Remote struct {
	orders   io.WriteCloser
	events   chan Event
	answers  chan verdict
	stopping context.Context
	stop     context.CancelFunc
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
	return remote.awaitAnswer()
}

func startWorker(ctx context.Context, request Request, background bool) (*Remote, error) {
	if _, err := hosts.Default(request.Dirs).Find(); err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find mull's own program: %w", err)
	}
	cmd := exec.Command(self, WorkerCommand) //nolint:noctx // It may outlive ctx; closing its input is what stops it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	orders, inErr := cmd.StdinPipe()
	reports, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", self, err)
	}
	r := &Remote{orders: orders, events: make(chan Event, 1024), answers: make(chan verdict, 1), done: make(chan struct{})}
	r.stopping, r.stop = context.WithCancel(ctx)
	// A worker that cannot read this says so by ending.
	_ = json.NewEncoder(orders).Encode(order{
		Dirs: request.Dirs, Root: request.Project.Root, SeedID: request.Seed.ID, Conversation: request.Conversation, Draft: request.Draft,
		Model: request.Config.Get(config.Model), ContextTurns: request.Config.Get(config.ContextTurns),
		SkipPermissions: request.Config.Bool(config.SkipPermissions) && !background, Background: background,
	})
	context.AfterFunc(r.stopping, func() { _ = orders.Close() })
	go func() {
		r.follow(reports)
		_ = cmd.Wait()
	}()
	return r, nil
}

func (r *Remote) follow(reports io.Reader) {
	defer close(r.events)
	defer close(r.done)
	for lines := json.NewDecoder(reports); ; {
		var line report
		switch err := lines.Decode(&line); {
		case err != nil:
			r.outcome.Err = errors.New("the process that ran the agent ended unexpectedly")
			return
		case line.Event != nil && len(r.events) < cap(r.events):
			r.events <- *line.Event
		case line.Detached != nil:
			if r.answers <- *line.Detached; line.Detached.err() == nil {
				return
			}
		case line.Ended != nil:
			r.outcome = Outcome{Plan: line.Ended.Plan, Err: line.Ended.Err.err(), CostUSD: line.Ended.CostUSD}
			if r.outcome.Plan != nil {
				r.outcome.Plan.SaveErr = line.Ended.SaveErr.err()
			}
			return
		}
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
	return r.awaitAnswer()
}

func (r *Remote) awaitAnswer() error {
	select {
	case answer := <-r.answers:
		return answer.err()
	case <-r.done:
	}
	if len(r.answers) > 0 {
		return (<-r.answers).err()
	}
	return r.outcome.Err // it ended first
}
