// Package expand runs the thought agent, which turns a seed into a checked plan.
//
// Start begins a run. The agent is a claude that may read the project and write one
// file; per-run hooks (see Hook) enforce that and send a faulty plan back. Each plan
// is saved on its seed as soon as it exists. The agent never sees the prompt file.
package expand

import (
	"cmp"
	"context"
	"errors"
	"image/color"
	"strings"
	"time"

	"mull/editor"
	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/host/claude"
	"mull/internal/host/hosts"
	"mull/internal/host/transcript"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/system/pane"
	"mull/internal/text/hint"
	"mull/seeds"
)

const journalPoll = 30 * time.Millisecond

// Request says what to expand, and how.
type Request struct {
	Seed    seeds.Seed
	Store   *seeds.Store
	Project project.Project
	Dirs    config.Dirs
	Config  config.Config
	// Conversation is the session that pressed Ctrl+G, if any, and Draft its unsent text.
	Conversation host.Session
	Draft        string
	// Enhance has the agent rewrite Draft; there is then no Seed.
	Enhance bool
	// Revise is an earlier plan to start from.
	Revise *Plan

	Interactive   bool
	Width, Height int
	Background    color.Color

	// budgetUSD, if not 0, is passed to claude; unattended says whether the daily cap counts this run.
	budgetUSD  float64
	unattended func() bool
}

// EventKind says what an Event reports.
type EventKind int

// The kinds of event.
const (
	Called    EventKind = iota // the agent used a tool: Tool and Text
	Said                       // the agent's words: Text
	Trouble                    // a refusal or a retry: Text
	SentBack                   // the checks returned the plan: Text
	Working                    // the agent is at work
	Answered                   // the user has answered its question
	Idle                       // it is the user's turn
	Spent                      // CostUSD has grown
	PlanReady                  // Plan is new, checked and saved
)

// Event is a step in a run.
type Event struct {
	Kind       EventKind
	Tool, Text string
	CostUSD    float64
	Plan       *Plan
}

// Outcome is how a run ended. A run that failed late may have both a plan and an error.
type Outcome struct {
	Plan    *Plan
	Err     error
	CostUSD float64
}

// ErrNoPlan is the outcome of an agent that finished without writing a plan.
var ErrNoPlan = errors.New("the agent ended without writing a plan")

// Run is a thought agent at work.
type Run struct {
	request Request
	folder  folder
	process *claude.Process
	started time.Time

	ctx     context.Context
	cancel  context.CancelFunc
	events  chan Event
	errands chan func()
	done    chan struct{}

	// These belong to the supervising goroutine until done is closed.
	journalOffset int64
	outcome       Outcome
}

// Start launches the agent. Ending ctx stops it, as Stop does.
func Start(ctx context.Context, request Request) (*Run, error) {
	if _, err := hosts.Default(request.Dirs).Find(); err != nil {
		return nil, err
	}
	if err := request.checkDraft(); err != nil {
		return nil, err
	}
	if request.unattended == nil || !request.unattended() {
		if err := ClearJob(request.Dirs, request.Seed.ID); err != nil {
			return nil, err
		}
	}
	f, err := prepareFolder(request)
	if err != nil {
		return nil, err
	}
	r := &Run{
		request: request, folder: f, started: time.Now(), outcome: Outcome{Plan: request.Revise},
		events: make(chan Event, 64), errands: make(chan func(), 8), done: make(chan struct{}),
	}
	if request.Interactive {
		r.process, err = claude.StartInPane(r.spec(), request.Width, request.Height, request.Background)
	} else {
		r.process, err = claude.StartHeadless(r.spec())
	}
	if err != nil {
		return nil, err
	}
	r.ctx, r.cancel = context.WithCancel(ctx)
	go r.supervise()
	return r, nil
}

func (r *Run) spec() claude.Spec {
	request := r.request
	spec := claude.Spec{
		RunID: r.folder.id(), Dir: request.Project.Root, Model: request.Config.Get(config.Model),
		Prompt: transcript.ExpandPrompt, InstructionsFile: r.folder.instructions(), SettingsFile: r.folder.settings(),
		Tools:           []string{"Read", "Grep", "Glob", "Bash", "Write", "Edit"},
		BudgetUSD:       request.budgetUSD,
		SkipPermissions: request.Config.Bool(config.SkipPermissions),
		DirTrusted:      request.Conversation.Dir != "" && project.RealPath(request.Conversation.Dir) == request.Project.Root,
	}
	if request.Interactive {
		spec.Tools = append(spec.Tools, askTool)
	}
	if request.Enhance {
		spec.Prompt = transcript.EnhancePrompt
	}
	if request.Revise != nil {
		spec.Prompt = transcript.RevisionPrompt
	}
	return spec
}

// Events delivers the run's steps, and is closed when it is over.
func (r *Run) Events() <-chan Event { return r.events }

// Pane is the agent's terminal, or nil in auto mode.
func (r *Run) Pane() *pane.Pane { return r.process.Pane }

// Collect looks for a new plan now, without waiting for the turn to end.
func (r *Run) Collect() { r.send(r.takePlan) }

// Adopt gives the agent the user's edit of the plan, so that steering goes on from it.
func (r *Run) Adopt(plan *Plan) {
	r.send(func() {
		if r.folder.handOver(plan.Text) == nil {
			r.outcome.Plan = plan
		}
	})
}

// send has the supervising goroutine run errand, unless it is swamped or over.
func (r *Run) send(errand func()) {
	select {
	case r.errands <- errand:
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
	exitedByItself := r.follow()
	r.process.Stop()
	if r.process.Stream != nil {
		for event := range r.process.Stream {
			r.relay(event)
		}
	}
	r.readJournal()
	r.takePlan()

	if exitedByItself && r.outcome.Err == nil {
		r.outcome.Err = r.process.Crash()
	}
	if r.outcome.Err == nil && r.outcome.Plan == nil {
		r.outcome.Err = cmp.Or(r.ctx.Err(), hint.Add(ErrNoPlan, "try again, or steer it in the mode interactive"))
	}
	r.recordCost()
}

func (r *Run) recordCost() {
	request := r.request
	call := budget.Call{
		Time: r.started, Purpose: "expand", Model: request.Config.Get(config.Model), Project: request.Project.Identity,
		Seconds: time.Since(r.started).Round(time.Second).Seconds(), CostUSD: r.outcome.CostUSD,
		Unattended: request.unattended != nil && request.unattended(),
	}
	if request.Enhance {
		call.Purpose = "enhance"
	}
	// A ledger that cannot be written must not cost the user their plan.
	_ = budget.Budget{State: request.Dirs.Paths()}.Record(call)
}

// follow returns when the agent exits, fails or is to be stopped.
func (r *Run) follow() (exitedByItself bool) {
	poll := time.NewTicker(journalPoll)
	defer poll.Stop()
	stream := r.process.Stream
	for r.outcome.Err == nil {
		select {
		case <-r.ctx.Done():
			return false
		case <-r.process.Exited():
			return true
		case <-poll.C:
			r.readJournal()
		case errand := <-r.errands:
			errand()
		case event, open := <-stream:
			if !open {
				stream = nil
			}
			r.readJournal() // keeps the two sources in order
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

func (r *Run) relay(event claude.Event) {
	r.spend(event.CostUSD)
	shorten := strings.NewReplacer(r.folder.plan(), "the plan", r.request.Project.Root+"/", "").Replace
	switch {
	case event.Err != nil:
		r.outcome.Err = cmp.Or(r.outcome.Err, event.Err)
	case event.Tool != "":
		r.emit(Event{Kind: Called, Tool: event.Tool, Text: shorten(event.Target)})
	case event.Said != "":
		r.emit(Event{Kind: Said, Text: shorten(event.Said)})
	case event.Trouble != "":
		if _, reason, refused := strings.Cut(event.Trouble, refusalLead); refused {
			event.Trouble = "Refused: " + reason
		}
		r.emit(Event{Kind: Trouble, Text: shorten(event.Trouble)})
	}
}

func (r *Run) spend(totalUSD float64) {
	if totalUSD > r.outcome.CostUSD {
		r.outcome.CostUSD = totalUSD
		r.emit(Event{Kind: Spent, CostUSD: totalUSD})
	}
}

func (r *Run) readJournal() {
	var entries []journalEntry
	entries, r.journalOffset = r.folder.readJournal(r.journalOffset)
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
			r.spend(entry.CostUSD)
		case requestFailed:
			r.outcome.Err = cmp.Or(r.outcome.Err, claude.Failure(cmp.Or(entry.Text, "the request to the API failed")))
		}
	}
}

// takePlan checks and saves plan.md if it has changed.
func (r *Run) takePlan() {
	text, err := r.folder.readPlan()
	if err != nil {
		r.outcome.Err = cmp.Or(r.outcome.Err, err)
	}
	if text == "" || r.outcome.Plan != nil && text == r.outcome.Plan.Text {
		return
	}
	plan := &Plan{SeedID: r.request.Seed.ID, Title: r.request.Seed.Title, Original: r.request.original(), Text: text, Path: r.folder.plan()}
	plan.check(r.request.Project.Root)
	plan.save(r.request.Store, editor.OpenDrafts(r.request.Dirs.State))
	r.outcome.Plan = plan
	r.emit(Event{Kind: PlanReady, Plan: plan})
}
