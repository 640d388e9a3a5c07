// Package transcript reads hosts' session files into one model: a Header and a stream of Events.
// It never changes the files, and passes over records that it does not understand.
//
// Start at Library, which finds and reads them. What is particular to a host lies in that host's
// folder, behind Source.
package transcript

import "time"

// Agent names the program that wrote a transcript.
type Agent string

// Header is what a transcript says of its session. A reader fills it in as it learns.
type Header struct {
	Agent Agent `json:"agent"`
	// Session is the id to resume. In a subagent's transcript it is the parent's.
	Session  string `json:"session"`
	Subagent bool   `json:"subagent,omitempty"`
	// Dir is the folder that the session started in, and Branch the latest branch.
	Dir    string `json:"dir"`
	Branch string `json:"branch,omitempty"`
	// Remote and Commit are the repository's address and its head at the start, if the host records them.
	Remote string `json:"remote,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Own is set for a session of mull's own agent, which is never evidence.
	Own bool `json:"own,omitempty"`
}

// Kind is what happened in an event.
type Kind int

// The kinds, with the fields of Event that each fills.
const (
	Message   Kind = iota + 1 // what the agent was told: Text, Channel, Pastes, ByMachine
	Reply                     // the agent's words: Text
	Call                      // CallID, Tool, Category, and what applies of Command, Paths, Background, Todos
	Result                    // CallID, Output, Failed, HiddenFailure
	Rejection                 // a call was refused: CallID, ByMachine, and the reason in Text and Pastes
	Interrupt                 // the agent was stopped: ByMachine, and CallID if that ended a call
	Usage                     // Tokens spent since the last Usage
	Title                     // the user's name for the session: Text
)

// Channel is the way that a message reached the agent.
type Channel string

// The channels.
const (
	Prompt  Channel = "prompt"
	MidTurn Channel = "mid-turn"  // typed while the agent worked
	Reason  Channel = "rejection" // typed when refusing a call
	Slash   Channel = "command"   // a skill or custom command, with its arguments
	Handoff Channel = "plan"      // a plan that the agent wrote and the person accepted
)

// Category is what a tool is for, whatever an agent calls it.
type Category string

// The categories.
const (
	Read     Category = "read"
	Edit     Category = "edit"
	Search   Category = "search"
	Shell    Category = "shell"
	Web      Category = "web"
	Delegate Category = "delegate"
	Plan     Category = "plan"
	Ask      Category = "ask"
	MCP      Category = "mcp"
	Other    Category = "other"
)

// Event is one thing that happened in a session. Its strings are neither redacted nor bounded.
// Each may be a slice of a very long line, so clone one that is kept for long.
type Event struct {
	Kind Kind
	// Record identifies the transcript record in every copy of it, such as a fork's or a
	// checkpoint's, and differs from that of any other record in any session.
	Record string
	// UUID is the record's own id, if the format gives it one.
	UUID string
	Line int
	// Offset is where the record starts, for Reread.
	Offset int64
	Time   time.Time
	// Dir is the working directory, against which relative Paths are resolved.
	Dir string
	// Subagent is set for what a subagent did. A subagent's instructions are never a Message.
	Subagent bool

	Text    string
	Channel Channel
	// Pastes are the parts of Text that the host marks as pasted or attached.
	Pastes []string
	// ByMachine is set if the host's marks show that a program did this, or cannot show that a person did.
	ByMachine bool

	ToolCall

	Tokens Tokens
}

// IsUserAct reports whether the event is of a kind that the user causes, be that a person or a machine.
func (e Event) IsUserAct() bool {
	return e.Kind == Message || e.Kind == Rejection || e.Kind == Interrupt
}

// Todo is an item of the agent's own work list. A Call with Todos that have no ID replaces the list.
type Todo struct {
	ID   string `json:"id,omitempty"`
	Text string `json:"text"`
	Done bool   `json:"done,omitempty"`
}

// Tokens counts what requests to the model used. Input leaves out what came from or went to the cache.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}

// Plus adds two counts.
func (t Tokens) Plus(other Tokens) Tokens {
	return Tokens{
		Input:      t.Input + other.Input,
		Output:     t.Output + other.Output,
		CacheRead:  t.CacheRead + other.CacheRead,
		CacheWrite: t.CacheWrite + other.CacheWrite,
	}
}

// Since is the growth of a running total, which is never negative.
func (t Tokens) Since(earlier Tokens) Tokens {
	return Tokens{
		Input:      max(0, t.Input-earlier.Input),
		Output:     max(0, t.Output-earlier.Output),
		CacheRead:  max(0, t.CacheRead-earlier.CacheRead),
		CacheWrite: max(0, t.CacheWrite-earlier.CacheWrite),
	}
}
