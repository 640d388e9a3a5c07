// Package expand runs the thought agent, which turns a seed into a checked plan.
//
// Start begins a run. The agent is the host's own program, which may read the project and write
// one file. The run's hooks (see Hook) enforce that, and send a faulty plan back. Each plan is
// saved on its seed as soon as it exists. The agent never sees the prompt file.
//
// StartRemote and StartInBackground do the same in a worker process (see Work).
package expand

import (
	"errors"
	"fmt"
	"image/color"

	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/host/hosts"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/system/clock"
	"mull/seeds"
)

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
	// Evidence is what the seed rests on, for the agent to read.
	Evidence []Evidence

	// Interactive runs the agent in a pane of this size and background.
	Interactive   bool
	Width, Height int
	Background    color.Color
}

// Evidence is a piece of history or a lesson. Whoever gathers it bounds it, and masks its secrets.
type Evidence struct{ Title, Text string }

// EventKind says what an Event reports. Its numbers pass between processes, so new kinds go last.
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
	Spent                      // CostUSD or Tokens has grown
	PlanReady                  // Plan is new, checked and saved
)

// Event is a step in a run.
type Event struct {
	Kind       EventKind
	Tool, Text string
	CostUSD    float64
	Tokens     int64 `json:",omitempty"`
	Plan       *Plan
}

// Outcome is how a run ended. A run that failed late may have both a plan and an error.
type Outcome struct {
	Plan    *Plan
	Err     error
	CostUSD float64
	// Tokens is the measure where the host reports no cost, and otherwise 0.
	Tokens int64
}

// ErrNoPlan is the outcome of an agent that finished without writing a plan.
var ErrNoPlan = errors.New("the agent ended without writing a plan")

// errNoSteering is why a plan cannot be revised in a host that has no safe pane.
var errNoSteering = errors.New("this agent cannot be kept read-only in a pane, so it cannot be steered")

// systemClock is where this package learns the time.
func systemClock() clock.Clock { return clock.System() }

// hostWithoutFiles is the host whose rules every text for a prompt box keeps to, since they are the strictest.
func hostWithoutFiles() host.Host { return hosts.Default(config.Dirs{}) }

func (r Request) host() host.Host { return hosts.Default(r.Dirs) }

func (r Request) place() host.Place {
	return host.Place{Project: r.Project, SessionDir: r.Conversation.Dir}
}

func (r Request) policy() host.Policy { return r.host().PolicyAt(r.place()) }

func (r Request) budget() budget.Budget {
	return budget.Budget{State: r.Dirs.Paths(), Config: r.Config, Clock: systemClock()}
}

// newCall returns the ledger's entry for a run of this request that starts now.
func (r Request) newCall() budget.Call {
	call := budget.Call{
		Time:    systemClock().Now(),
		Purpose: budget.Expand,
		Model:   r.Config.Get(config.Model),
		Project: r.Project.Identity,
	}
	if r.Enhance {
		call.Purpose = budget.Enhance
	}
	return call
}

// check returns an error if no run of the request can start.
func (r Request) check() error {
	if _, err := r.host().Find(); err != nil {
		return err
	}
	if r.Revise != nil && !r.host().HasSafePane() {
		return errNoSteering
	}
	if err := r.checkDraft(); err != nil {
		return err
	}
	policy := r.policy()
	if policy.NoHooks != nil && !r.Config.Bool(config.SkipPermissions) {
		return fmt.Errorf("the agent was not started, since it cannot be guarded: %w", policy.NoHooks)
	}
	return policy.Unreadable
}
