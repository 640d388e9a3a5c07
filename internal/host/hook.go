package host

import (
	"encoding/json"
	"fmt"
	"io"

	"mull/internal/files/safefile"
	"mull/internal/host/transcript"
)

// Hooks translates between a host's hook protocol and mull's one event and one reply.
type Hooks interface {
	// ReadHook decodes one payload. It does not wait for the end of in, which a host may leave open.
	ReadHook(in io.Reader) (HookEvent, error)
	// WriteReply prints the reply to an event, or nothing if it has nothing to say.
	WriteReply(out io.Writer, event HookEvent, reply HookReply) error
	// ReadPrompt tells what the person typed from what the host added to a prompt.
	ReadPrompt(raw string) Prompt
	// MaxContextLength is the most that a reply may tell the model, in UTF-16 units.
	MaxContextLength() int
}

// Moment is the point in a session at which a hook runs.
type Moment int

// The moments, with the fields of HookEvent that each fills. The zero value is one that mull does not know.
const (
	SessionStarted Moment = iota + 1 // Start
	Prompted                         // Prompt
	BeforeTool                       // Call, without its result
	AfterTool                        // Call, whether it failed or not
	Stopped                          // LastReply, ForcedReply, BackgroundWork
	RequestFailed                    // LastReply, which is the API's error
	SessionEnded
	CostReported    // CostUSD
	SubagentStarted // Subagent
)

// Start says how a session came to start.
type Start int

// The ways to start.
const (
	Fresh Start = iota
	Resumed
	// Compacted means that the session goes on, but has lost what it was told.
	Compacted
	// Forked means that its transcript begins with another session's records.
	Forked
)

// ToolCall is a call of a tool, the same whether a hook or a transcript reports it.
type ToolCall = transcript.ToolCall

// HookEvent is what a host tells a hook.
type HookEvent struct {
	Moment  Moment
	Session string
	// Transcript is the session's file, and "" if it keeps none.
	Transcript string
	// Dir is the agent's working folder, which follows a cd. ProjectDir is where the session started.
	Dir        string
	ProjectDir string
	// OutputDir is where the host parks long tool output for the agent to read, if it does.
	OutputDir string
	// Subagent is the id of the subagent that the event comes from, and "" for the main agent.
	Subagent string
	// Unattended is set if no person is at the session.
	Unattended bool
	// Planning is set while the agent may change nothing.
	Planning bool

	Start  Start
	Prompt Prompt
	Call   ToolCall

	LastReply string
	// ForcedReply is set if the turn that ends was forced by a hook's feedback.
	ForcedReply bool
	// BackgroundWork is set if something that the agent started is still running.
	BackgroundWork bool
	// CostUSD is the host's estimate for the session so far.
	CostUSD float64

	// Name is the host's own name for the event. Only that host may look at it.
	Name string
}

// PromptKind says who made a prompt, and how.
type PromptKind int

// The kinds of prompt.
const (
	// Typed is a request in a person's words.
	Typed PromptKind = iota
	// Command runs a skill or one of the host's own commands.
	Command
	// Notification is a message that the host sends by itself.
	Notification
)

// Prompt is what was sent to the agent.
type Prompt struct {
	Kind PromptKind
	// Words is the person's part of it.
	Words string
	// Skill is the name of the command or skill that it runs, if that is known.
	Skill string
}

// Verdict is a hook's decision on a tool call or on the end of a turn.
type Verdict int

// The verdicts.
const (
	// NoVerdict leaves the matter to the host.
	NoVerdict Verdict = iota
	// Allow lets a call run unasked. The user's deny rules still apply.
	Allow
	// Deny refuses a call, whatever the user's allow rules say.
	Deny
	// AskUser has the host put a call to the user, whatever their allow rules say.
	AskUser
	// KeepGoing answers the end of a turn with feedback that forces another reply.
	KeepGoing
)

// HookReply is mull's answer to an event. The zero value says nothing.
type HookReply struct {
	// ToModel is added to the model's context. At the end of a turn, it forces another reply.
	ToModel string
	// ToUser is shown to the user, and not to the model.
	ToUser  string
	Verdict Verdict
	// Reason tells the model why it was denied or must keep going.
	Reason string
}

// maxPayload bounds a hook's memory, since a payload can hold a tool's whole output.
const maxPayload = 64 * safefile.MB

// DecodePayload reads the JSON that a host sends to a hook.
func DecodePayload(in io.Reader, payload any) error {
	if err := json.NewDecoder(io.LimitReader(in, maxPayload)).Decode(payload); err != nil {
		return fmt.Errorf("cannot read the payload: %w", err)
	}
	return nil
}
