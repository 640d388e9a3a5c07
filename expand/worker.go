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
	"sync/atomic"
	"syscall"
	"time"

	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/seeds"
)

// worker is the far end of a Remote.
type worker struct {
	request Request
	reports *json.Encoder
	// detached is set once the run is in the background, where it is job and holds lock.
	detached atomic.Bool
	job      Job
	lock     *os.File
	overtime <-chan time.Time
	// overrun is the limit that stopped the run.
	overrun error
}

// Work carries out the order on in, and reports on out. Ending ctx cancels the run.
func Work(ctx context.Context, in io.Reader, out io.Writer) error {
	// Whoever reads the reports may be gone. Not Ignore, which claude would inherit.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	orders := json.NewDecoder(in)
	var first order
	if err := orders.Decode(&first); err != nil {
		return fmt.Errorf("cannot read the order: %w", err)
	}
	w := &worker{reports: json.NewEncoder(out)}
	outcome := w.work(ctx, first, orders)
	end := ending{Plan: outcome.Plan, CostUSD: outcome.CostUSD, Err: verdictOf(outcome.Err)}
	if outcome.Plan != nil {
		end.SaveErr = verdictOf(outcome.Plan.SaveErr)
	}
	if w.detached.Load() {
		w.closeJob(outcome)
	}
	_ = w.reports.Encode(report{Ended: &end})
	return nil
}

func (w *worker) work(ctx context.Context, first order, orders *json.Decoder) Outcome {
	err := w.prepare(first)
	if err == nil && first.Background {
		err = w.claim()
		w.request.budgetUSD = w.job.BudgetUSD
	}
	var run *Run
	if err == nil {
		run, err = Start(ctx, w.request)
	}
	if err != nil {
		return Outcome{Err: err}
	}
	if first.Background {
		_ = w.reports.Encode(report{Detached: &verdict{}})
	}
	detachRequests := make(chan struct{})
	go func() {
		defer close(detachRequests)
		for orders.Decode(new(json.RawMessage)) == nil {
			detachRequests <- struct{}{}
		}
	}()
	w.follow(run, detachRequests)
	return run.Stop()
}

func (w *worker) prepare(o order) error {
	found, err := project.Find(o.Root)
	if err != nil {
		return err
	}
	w.request = Request{
		Store: seeds.Open(o.Dirs.Store, o.Dirs.State), Project: found, Dirs: o.Dirs, Conversation: o.Conversation, Draft: o.Draft,
		Config: config.Load(o.Dirs).With(config.Model, o.Model).With(config.ContextTurns, o.ContextTurns).
			With(config.SkipPermissions, strconv.FormatBool(o.SkipPermissions)),
		unattended: w.detached.Load,
	}
	w.request.Seed, err = w.request.Store.Get(o.SeedID)
	return err
}

func (w *worker) claim() error {
	if w.request.Config.Bool(config.SkipPermissions) {
		return errors.New("a run that skips permissions cannot go to the background")
	}
	job, lock, err := claimJob(w.request.Dirs, w.request.Config, w.request.Seed.ID, w.job)
	if err != nil {
		return err
	}
	w.job, w.lock = job, lock
	w.overtime = time.After(time.Duration(w.request.Config.Number(config.BackgroundMinutes) * float64(time.Minute)))
	w.detached.Store(true)
	return nil
}

// follow returns when the run is over or is to be stopped.
func (w *worker) follow(run *Run, detachRequests <-chan struct{}) {
	seedCheck := time.NewTicker(time.Second)
	defer seedCheck.Stop()
	for w.overrun == nil {
		select {
		case <-seedCheck.C:
			// Nobody could see or cancel a run on a deleted seed.
			if _, err := os.Stat(w.request.Seed.Path); w.detached.Load() && errors.Is(err, os.ErrNotExist) {
				w.overrun = errors.New("its seed was deleted")
			}
		case <-w.overtime:
			w.overrun = fmt.Errorf("it reached the limit of %s minutes (%s)", w.request.Config.Get(config.BackgroundMinutes), config.BackgroundMinutes)
		case _, open := <-detachRequests:
			switch {
			case open && !w.detached.Load():
				_ = w.reports.Encode(report{Detached: new(verdictOf(w.claim()))})
			case !w.detached.Load():
				return
			case !open:
				detachRequests = nil
			}
		case event, open := <-run.Events():
			if !open {
				return
			}
			w.note(event)
		}
	}
}

func (w *worker) note(event Event) {
	switch event.Kind {
	case Spent:
		w.job.CostUSD = event.CostUSD
	case Called, Trouble:
		w.job.Step = text.Clip(text.Line(strings.TrimSpace(event.Tool+" "+event.Text)), 120)
	}
	if !w.detached.Load() {
		_ = w.reports.Encode(report{Event: &event})
		return
	}
	_ = jobsIn(w.request.Dirs.State).save(w.request.Seed.ID, w.job)
	if w.job.CostUSD > w.job.BudgetUSD {
		w.overrun = fmt.Errorf("it reached its budget of %s (%s, %s)", text.Dollars(w.job.BudgetUSD), config.BackgroundCost, config.DailyCost)
	}
}

// closeJob leaves a record only of a run that did not finish by itself or at the user's wish.
func (w *worker) closeJob(outcome Outcome) {
	defer w.lock.Close()
	folder, seedID := jobsIn(w.request.Dirs.State), w.request.Seed.ID
	failure := cmp.Or(w.overrun, outcome.Err)
	if errors.Is(failure, context.Canceled) {
		failure = nil
	}
	if outcome.Plan != nil {
		failure = cmp.Or(outcome.Plan.SaveErr, failure)
		w.job.Partial = outcome.Plan.SaveErr == nil
	}
	if failure == nil {
		_ = os.Remove(folder.file(seedID))
		return
	}
	w.job.Running, w.job.Ended, w.job.CostUSD = false, time.Now(), outcome.CostUSD
	w.job.Failure = strings.TrimSuffix(failure.Error()+"; "+verdictOf(failure).Hint, "; ")
	_ = folder.save(seedID, w.job)
}
