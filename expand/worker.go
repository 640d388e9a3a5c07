package expand

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/seeds"
)

const maxStepLength = 120

// worker is the far end of a Remote.
type worker struct {
	request Request
	reports *json.Encoder
	job     Job
	// call is the run's entry for the ledger. It is nil until a run has been started and has ended.
	call *budget.Call

	// slot and timeUp are set once the run is in the background.
	slot   *slot
	timeUp <-chan time.Time
	// stopReason says which limit stopped a background run.
	stopReason error
}

// Work carries out the order on in, and reports on out. Ending ctx cancels the run.
func Work(ctx context.Context, in io.Reader, out io.Writer) error {
	// Whoever reads the reports may be gone. The signal is caught, since the agent would inherit an ignored one.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	orders := json.NewDecoder(in)
	var first order
	if err := orders.Decode(&first); err != nil {
		return fmt.Errorf("cannot read the order: %w", err)
	}
	w := &worker{reports: json.NewEncoder(out)}
	outcome := w.work(ctx, first, orders)
	// A ledger that cannot be written must not cost the user their plan.
	_ = w.recordCost()
	if w.inBackground() {
		w.notePlan(outcome.Plan)
		w.slot.release(w.endedJob(outcome))
	}
	w.send(report{Ended: new(packOutcome(outcome))})
	return nil
}

// notePlan leaves word for the next prompt's hook. Without it, the plan only waits unannounced.
func (w *worker) notePlan(plan *Plan) {
	if plan != nil && plan.SaveErr == nil {
		_ = safefile.Append(w.request.Dirs.Paths().FinishedPlans(w.request.Project.Identity), []byte(plan.SeedID))
	}
}

func (w *worker) inBackground() bool { return w.slot != nil }

// send ignores a failure, since nobody listens to a run in the background.
func (w *worker) send(line report) { _ = w.reports.Encode(line) }

func (w *worker) work(ctx context.Context, first order, orders *json.Decoder) Outcome {
	run, err := w.start(ctx, first)
	if err != nil {
		return Outcome{Err: err}
	}
	if first.Background {
		w.send(report{Detached: &packedError{}})
	}
	w.follow(run, detachRequests(orders))
	return run.Stop()
}

func (w *worker) start(ctx context.Context, first order) (*Run, error) {
	request, err := first.request()
	if err != nil {
		return nil, err
	}
	if err := request.check(); err != nil {
		return nil, err
	}
	w.request = request
	if first.Background {
		err = w.goToBackground()
	} else {
		err = ClearJob(request.Dirs, request.Seed.ID)
	}
	if err != nil {
		return nil, err
	}
	// The run may yet go to the background, so its cost is recorded only once it is over.
	keep := func(call budget.Call) { w.call = &call }
	return launch(ctx, request, payment{limitUSD: w.job.BudgetUSD, record: keep})
}

func (o order) request() (Request, error) {
	found, err := project.Find(cmp.Or(o.Dir, o.Root))
	if err != nil {
		return Request{}, err
	}
	store := seeds.Open(o.Dirs.Store, o.Dirs.State)
	seed, err := store.Get(o.SeedID)
	if err != nil {
		return Request{}, err
	}
	settings := config.Load(o.Dirs).
		With(config.Model, o.Model).
		With(config.ContextTurns, o.ContextTurns).
		With(config.SkipPermissions, strconv.FormatBool(o.SkipPermissions))
	return Request{
		Seed:         seed,
		Store:        store,
		Project:      found,
		Dirs:         o.Dirs,
		Config:       settings,
		Conversation: host.Session{ID: o.Conversation.ID, Dir: o.Conversation.Dir, Host: o.Conversation.Host},
		Draft:        o.Draft,
		Evidence:     o.Evidence,
	}, nil
}

// detachRequests has a value for each further line of orders, and is closed when the Remote stops or dies.
func detachRequests(orders *json.Decoder) <-chan struct{} {
	requests := make(chan struct{})
	go func() {
		defer close(requests)
		for orders.Decode(new(json.RawMessage)) == nil {
			requests <- struct{}{}
		}
	}()
	return requests
}

func (w *worker) goToBackground() error {
	settings := w.request.Config
	if settings.Bool(config.SkipPermissions) {
		return errors.New("a run that skips permissions cannot go to the background")
	}
	claimed, err := claimSlot(w.request, &w.job)
	if err != nil {
		return err
	}
	w.slot = claimed
	w.timeUp = time.After(time.Duration(settings.Number(config.BackgroundMinutes) * float64(time.Minute)))
	return nil
}

// follow returns when the run is over or is to be stopped.
func (w *worker) follow(run *Run, detachRequests <-chan struct{}) {
	seedCheck := time.NewTicker(time.Second)
	defer seedCheck.Stop()
	for w.stopReason == nil {
		if w.inBackground() {
			// The Remote no longer has a say.
			detachRequests = nil
		}
		select {
		case <-seedCheck.C:
			w.checkSeed()
		case <-w.timeUp:
			minutes := w.request.Config.Get(config.BackgroundMinutes)
			w.stopReason = fmt.Errorf("it reached the limit of %s minutes (%s)", minutes, config.BackgroundMinutes)
		case _, open := <-detachRequests:
			if !open {
				return
			}
			refusal := packError(w.goToBackground())
			w.send(report{Detached: &refusal})
		case event, open := <-run.Events():
			if !open {
				return
			}
			w.note(event)
		}
	}
}

// checkSeed stops a background run whose seed is gone, since nobody could see or cancel it.
func (w *worker) checkSeed() {
	_, err := os.Stat(w.request.Seed.Path)
	if w.inBackground() && errors.Is(err, os.ErrNotExist) {
		w.stopReason = errors.New("its seed was deleted")
	}
}

// note passes an event on to the Remote or, in the background, to the job's file.
func (w *worker) note(event Event) {
	switch event.Kind {
	case Spent:
		w.job.CostUSD = event.CostUSD
		w.job.Tokens = event.Tokens
	case Called, Trouble:
		step := strings.TrimSpace(event.Tool + " " + event.Text)
		w.job.Step = text.Clip(text.Line(step), maxStepLength)
	}
	if !w.inBackground() {
		w.send(report{Event: &event})
		return
	}
	// Progress that cannot be written is no reason to stop a run.
	if event.Kind == Spent {
		_ = w.slot.reservation.Spent(event.CostUSD)
	}
	_ = w.slot.save(w.job)
	if w.job.charge() > w.job.BudgetUSD {
		w.stopReason = fmt.Errorf("it reached its budget of %s (%s, %s)",
			budget.DescribeCap(w.job.BudgetUSD, w.job.Tokens > 0), config.BackgroundCost, config.DailyCost)
	}
}

func (w *worker) recordCost() error {
	ran := w.call != nil
	switch {
	case w.inBackground() && ran:
		return w.slot.reservation.Settle(*w.call)
	case w.inBackground():
		return w.slot.reservation.Cancel()
	case ran:
		return w.request.budget().Record(*w.call)
	}
	return nil
}

// endedJob returns the job as it ended. It has no Failure if the run finished, or the user cancelled it.
func (w *worker) endedJob(outcome Outcome) Job {
	job := w.job
	job.Running = false
	job.Ended = systemClock().Now()
	job.CostUSD = outcome.CostUSD
	job.Tokens = outcome.Tokens

	failure := cmp.Or(w.stopReason, outcome.Err)
	if errors.Is(failure, context.Canceled) {
		failure = nil
	}
	if outcome.Plan != nil {
		failure = cmp.Or(outcome.Plan.SaveErr, failure)
		job.Partial = outcome.Plan.SaveErr == nil
	}
	if failure == nil {
		return job
	}
	job.Failure = failure.Error()
	if next := hint.Of(failure); next != "" {
		job.Failure += "; " + next
	}
	return job
}
