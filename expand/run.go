package expand

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"mull/editor"
	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/host/transcript"
	"mull/internal/project/config"
	"mull/internal/system/clock"
	"mull/internal/system/pane"
	"mull/internal/text"
	"mull/internal/text/hint"
)

const journalPoll = 30 * time.Millisecond

// Run is a thought agent at work.
type Run struct {
	request Request
	folder  folder
	process host.Process
	payment payment

	ctx    context.Context
	cancel context.CancelFunc
	events chan Event
	// actions are run by the supervising goroutine, on behalf of others.
	actions chan func()
	done    chan struct{}

	// These belong to the supervising goroutine until done is closed.
	journalOffset int64
	outcome       Outcome
}

// payment says how a run is paid for.
type payment struct {
	// limitUSD is passed to the host, unless it is 0.
	limitUSD float64
	// record is given the run's entry for the ledger, before Stop returns.
	record func(budget.Call)
}

// Start launches the agent. Ending ctx stops it, as Stop does.
func Start(ctx context.Context, request Request) (*Run, error) {
	request.Interactive = request.Interactive && request.host().HasSafePane()
	if err := request.check(); err != nil {
		return nil, err
	}
	if err := ClearJob(request.Dirs, request.Seed.ID); err != nil {
		return nil, err
	}
	record := func(call budget.Call) {
		// A ledger that cannot be written must not cost the user their plan.
		_ = request.budget().Record(call)
	}
	return launch(ctx, request, payment{record: record})
}

func launch(ctx context.Context, request Request, pay payment) (*Run, error) {
	f, err := prepareFolder(request)
	if err != nil {
		return nil, err
	}
	description, err := describeRun(request, f)
	if err != nil {
		return nil, err
	}
	description.BudgetUSD = pay.limitUSD
	process, err := request.host().Start(description)
	if err != nil {
		return nil, err
	}
	r := &Run{
		request: request,
		folder:  f,
		process: process,
		payment: pay,
		events:  make(chan Event, 64),
		actions: make(chan func(), 8),
		done:    make(chan struct{}),
		outcome: Outcome{Plan: request.Revise},
	}
	r.ctx, r.cancel = context.WithCancel(ctx)
	// In a pane, the host asks about trust itself.
	if !request.Interactive {
		r.tellOfTrust()
	}
	go r.supervise()
	return r, nil
}

func (r *Run) tellOfTrust() {
	policy := r.request.policy()
	files := slices.Concat(policy.UnusedSettings, policy.UnusedInstructions)
	if unused := host.NotTrusted(r.request.Project.Root, files); unused != nil {
		r.emit(Event{Kind: Trouble, Text: unused.Error()})
		r.emit(Event{Kind: Trouble, Text: text.Capitalised(hint.Of(unused))})
	}
}

func describeRun(request Request, f folder) (host.Run, error) {
	self, err := os.Executable()
	if err != nil {
		return host.Run{}, fmt.Errorf("cannot find mull's own program for the run's hooks: %w", err)
	}
	run := host.Run{
		ID:               f.id(),
		Place:            request.place(),
		Folder:           string(f),
		InstructionsFile: f.instructions(),
		Prompt:           firstPrompt(request),
		PlanFile:         f.plan(),
		HookCommand:      []string{self, HookCommand, string(f)},
		Guarded:          f.guarded,
		Unguarded:        request.Config.Bool(config.SkipPermissions),
		MayAskUser:       request.Interactive,
		Model:            request.Config.Get(config.Model),
	}
	if request.Interactive {
		run.Terminal = &host.Terminal{Width: request.Width, Height: request.Height, Background: request.Background}
	}
	return run, nil
}

func firstPrompt(request Request) string {
	switch {
	case request.Revise != nil:
		return transcript.RevisionPrompt
	case request.Enhance:
		return transcript.EnhancePrompt
	}
	return transcript.ExpandPrompt
}

// Events delivers the run's steps, and is closed when it is over.
func (r *Run) Events() <-chan Event { return r.events }

// Pane is the agent's terminal, or nil in auto mode.
func (r *Run) Pane() *pane.Pane { return r.process.Pane() }

// Collect looks for a new plan now, without waiting for the turn to end.
func (r *Run) Collect() { r.schedule(r.takePlan) }

// Adopt gives the agent the user's edit of the plan, so that steering goes on from it.
func (r *Run) Adopt(plan *Plan) {
	r.schedule(func() {
		if err := r.folder.adopt(plan.Text); err == nil {
			r.outcome.Plan = plan
		}
	})
}

// schedule has the supervising goroutine run an action. It drops the action if too many wait already.
func (r *Run) schedule(action func()) {
	select {
	case r.actions <- action:
	default:
	}
}

// Stop ends the run if it is still going, and returns once no process is left.
// A plan that was written by then is saved.
func (r *Run) Stop() Outcome {
	r.cancel()
	<-r.done
	return r.outcome
}

func (r *Run) supervise() {
	defer close(r.events)
	defer close(r.done)
	call := r.request.newCall()
	elapsed := clock.Stopwatch()

	exitedByItself := r.follow()
	r.process.Stop()
	for event := range r.process.Events() {
		r.relay(event)
	}
	r.readJournal()
	r.takePlan()

	if exitedByItself {
		r.fail(r.process.Crash())
	}
	if r.outcome.Plan == nil {
		r.fail(r.ctx.Err())
		next := "try again"
		if r.request.host().HasSafePane() && r.process.Pane() == nil {
			next += ", or steer it in the mode interactive"
		}
		r.fail(hint.Add(ErrNoPlan, "%s", next))
	}
	call.Seconds = elapsed().Round(time.Second).Seconds()
	call.CostUSD = r.outcome.CostUSD
	call.Tokens = r.outcome.Tokens
	r.payment.record(call)
}

// fail keeps the first error of a run, since later ones follow from it. A nil error changes nothing.
func (r *Run) fail(err error) {
	if r.outcome.Err == nil {
		r.outcome.Err = err
	}
}

// follow returns when the agent exits, fails or is to be stopped.
func (r *Run) follow() (exitedByItself bool) {
	poll := time.NewTicker(journalPoll)
	defer poll.Stop()
	agentEvents := r.process.Events()
	for r.outcome.Err == nil {
		select {
		case <-r.ctx.Done():
			return false
		case <-r.process.Exited():
			return true
		case <-poll.C:
			r.readJournal()
		case action := <-r.actions:
			action()
		case event, open := <-agentEvents:
			if !open {
				agentEvents = nil
				continue
			}
			// What the hooks wrote before this event is told before it.
			r.readJournal()
			r.relay(event)
		}
	}
	return false
}

func (r *Run) emit(event Event) {
	select {
	case r.events <- event:
	case <-r.ctx.Done():
	}
}

func (r *Run) relay(event host.AgentEvent) {
	r.noteCost(event.Usage.CostUSD)
	r.noteTokens(event.Usage.Tokens)
	switch {
	case event.Err != nil:
		r.fail(event.Err)
	case event.Tool != "":
		r.emit(Event{Kind: Called, Tool: event.Tool, Text: r.shortenPaths(event.Target)})
	case event.Said != "":
		r.emit(Event{Kind: Said, Text: r.shortenPaths(event.Said)})
	case event.Trouble != "":
		trouble := event.Trouble
		if _, reason, refused := strings.Cut(trouble, refusalLead); refused {
			trouble = "Refused: " + reason
		}
		r.emit(Event{Kind: Trouble, Text: r.shortenPaths(trouble)})
	}
}

func (r *Run) shortenPaths(s string) string {
	return strings.NewReplacer(r.folder.plan(), "the plan", r.request.Project.Root+"/", "").Replace(s)
}

func (r *Run) noteCost(totalUSD float64) {
	if totalUSD > r.outcome.CostUSD {
		r.outcome.CostUSD = totalUSD
		r.outcome.Tokens = 0
		r.emit(Event{Kind: Spent, CostUSD: totalUSD})
	}
}

func (r *Run) noteTokens(total int64) {
	if r.outcome.CostUSD == 0 && total > r.outcome.Tokens {
		r.outcome.Tokens = total
		r.emit(Event{Kind: Spent, Tokens: total})
	}
}

// readJournal turns what the hooks have written since the last call into events.
func (r *Run) readJournal() {
	entries, offset := r.folder.readJournal(r.journalOffset)
	r.journalOffset = offset
	for _, entry := range entries {
		switch entry.Kind {
		case userSpoke, toolCalled:
			r.emit(Event{Kind: Working})
		case userAsked:
			r.emit(Event{Kind: Idle})
		case userAnswered:
			r.emit(Event{Kind: Answered})
		case sentBack:
			r.emit(Event{Kind: SentBack, Text: entry.Text})
		case planHandedOver, turnEnded:
			// In auto mode the plan is taken at the end, when its cost is known too.
			if r.request.Interactive {
				r.takePlan()
				r.emit(Event{Kind: Idle})
			}
		case costReported:
			r.noteCost(entry.CostUSD)
		case requestFailed:
			report := cmp.Or(entry.Text, "the request to the API failed")
			r.fail(r.request.host().ExplainFailure(report))
		}
	}
}

// takePlan checks and saves plan.md if it has changed.
func (r *Run) takePlan() {
	written, err := r.folder.readPlan()
	if err != nil {
		r.fail(err)
		return
	}
	unchanged := r.outcome.Plan != nil && written == r.outcome.Plan.Text
	if written == "" || unchanged {
		return
	}
	plan := &Plan{
		SeedID:   r.request.Seed.ID,
		Title:    r.request.Seed.Title,
		Original: r.request.original(),
		Text:     written,
		Path:     r.folder.plan(),
	}
	plan.check(r.request.Project.Root)
	plan.save(r.request.Store, editor.OpenDrafts(r.request.Dirs.State))
	r.outcome.Plan = plan
	r.emit(Event{Kind: PlanReady, Plan: plan})
}
