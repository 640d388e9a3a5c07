package host

import (
	"context"
	"image/color"

	"mull/internal/system/pane"
)

// Agent starts the thought agent: the host's own program, set to read a project and write one plan.
type Agent interface {
	// Find returns the path of the host's program, or an error that says how to install it.
	Find() (string, error)
	// Probe returns the program's version if it starts and is logged in. It calls no model.
	Probe(ctx context.Context, place Place) (version string, err error)
	// CheckVersion returns an error, with a next step, for a version that is older than mull supports.
	CheckVersion(version string) error
	// Diagnose returns a Check for each thing in the user's set-up that changes or stops a call of the model.
	// If unattended is set, that includes a login that a process started by a hook would not have.
	Diagnose(ctx context.Context, place Place, unattended bool) []Check
	// HasSafePane reports whether a run keeps to its limits when the host's own screen is shown.
	// If not, mull gives Start no Terminal.
	HasSafePane() bool
	// Tools returns the names by which the instructions and the guard's refusals call the agent's tools.
	Tools() ToolNames
	// Start begins a run. The caller must stop the process, even if it has ended by itself.
	Start(run Run) (Process, error)
	// VetCall returns an error, worded for the agent, unless the call is of a tool that a run may use,
	// and its Paths, Pattern and Command are just what that tool will act on.
	// The guard judges only the calls that pass.
	VetCall(call ToolCall) error
	// ExplainFailure turns the host's report of a failed request into an error, with a next step if it knows one.
	ExplainFailure(report string) error
}

// ToolNames are a host's names for the tools of a run. One tool may do several of the jobs.
type ToolNames struct {
	// Read shows a file, Search looks for text in files, and List finds files by name.
	Read, Search, List string
	// Shell runs a command. It is empty if a run has no shell.
	Shell string
	// Write is the tool with which the agent hands over its plan.
	// It is empty if the plan is the agent's last message, and a sandbox keeps the run from writing.
	Write string
}

// Run describes one run of the thought agent. It leaves nothing in the host's list of sessions.
type Run struct {
	// ID names the run. Every process of it has the id in RunVariable.
	ID string
	// Place has the project's root, where the agent works. The agent may read that and Folder.
	// The project's deny rules always apply, and the rest of its settings if the user has trusted it.
	Place Place
	// Folder is the run's own. The host may keep files of its own there, such as settings.
	Folder string

	// InstructionsFile holds what is added to the system prompt.
	InstructionsFile string
	// Prompt is the first message. It must be mull's own words, since a host may attach
	// the files that a prompt mentions. All other text belongs in InstructionsFile.
	Prompt string
	// PlanFile is the only file that the run may change. If the agent hands its plan over as
	// its last message, or through a tool of the host's making, the host writes it here.
	PlanFile string

	// HookCommand is a program and its arguments. The host has it run with a payload that its own
	// ReadHook reads, and obeys what WriteReply prints. The host may do that from its hooks,
	// from a tool that it adds, or by itself between two turns.
	//
	// It must report Stopped whenever the agent ends a turn or offers a plan, once PlanFile is
	// up to date, and must pass the reason of a KeepGoing on to the agent. Unless it has a sandbox
	// that keeps the run to its limits, it must report BeforeTool, and refuse the call if the
	// command fails. In a pane, it should also report Prompted, RequestFailed and CostReported,
	// and AfterTool when the user has answered a question.
	HookCommand []string
	// Guarded reports whether HookCommand has allowed the call with that id or, given "", has run at all.
	// A host must keep the run to its limits even if its hooks do not run, and end it with an error that says so.
	Guarded func(callID string) bool
	// Unguarded lifts the limits on what the agent may read, write and run.
	Unguarded bool
	// MayAskUser gives the agent the host's tool for putting a question, if there is one.
	MayAskUser bool

	Model string
	// BudgetUSD, unless it is 0, ends a headless run after the request that passes it.
	// A host that has no such limit ignores it, since mull also watches the cost that is reported.
	BudgetUSD float64
	// Terminal is the pane to run in, or nil for a headless run.
	Terminal *Terminal
}

// Terminal describes the pane that shows a host's own screen.
type Terminal struct {
	Width, Height int
	Background    color.Color
}

// Process is a run that has been started. Package process has what every host needs to make one.
type Process interface {
	// Pane returns the agent's terminal, or nil in a headless run.
	Pane() *pane.Pane
	// Events delivers what a headless run does, and is closed after the last event.
	// A slow reader may miss steps, but not the outcome. A run in a pane has none but an Err.
	Events() <-chan AgentEvent
	// Exited is closed once the host's program has ended.
	Exited() <-chan struct{}
	// Stop ends the program and everything that it started, and waits for that.
	Stop()
	// Crash describes a failed exit, with the program's last words, and is nil after a clean one.
	// Call it after Stop.
	Crash() error
}

// AgentEvent is one thing that a headless run reported. Any event may carry Usage.
// Of the other groups of fields, at most one is set.
type AgentEvent struct {
	// Tool and Target describe a call for a person to read: the tool's name, and a path or a command.
	Tool, Target string
	// Said is the agent's own words.
	Said string
	// Trouble describes a refused or failed call, or a retry.
	Trouble string
	// Err ends the run.
	Err error
	// Usage is that of the whole run so far.
	Usage Usage
}
