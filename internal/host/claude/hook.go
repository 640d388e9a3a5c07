package claude

// Hook events, as named in settings and payloads.
const (
	SessionStart       = "SessionStart"
	UserPromptSubmit   = "UserPromptSubmit"
	PreToolUse         = "PreToolUse"
	PostToolUse        = "PostToolUse"
	PostToolUseFailure = "PostToolUseFailure"
	Stop               = "Stop"
	StopFailure        = "StopFailure"
	SessionEnd         = "SessionEnd"
)

// MaxContextLength is what a hook may add to the context. More is replaced by a file's path.
const MaxContextLength = 10_000

// HookPayload is what a hook reads on stdin.
type HookPayload struct {
	Event          string    `json:"hook_event_name"`
	SessionID      string    `json:"session_id"`
	TranscriptPath string    `json:"transcript_path"`
	Dir            string    `json:"cwd"`
	Tool           string    `json:"tool_name"`
	Input          ToolInput `json:"tool_input"`
	// ForcedReply is set at a Stop that follows a Stop hook's feedback.
	ForcedReply bool   `json:"stop_hook_active"`
	LastReply   string `json:"last_assistant_message"`
	// Source is why a session started: startup, resume, clear, compact or fork.
	Source          string `json:"source"`
	Prompt          string `json:"prompt"`
	PermissionMode  string `json:"permission_mode"`
	BackgroundTasks []any  `json:"background_tasks"`
}

// ToolInput holds the arguments of the built-in tools that mull looks at.
type ToolInput struct {
	FilePath string `json:"file_path"`
	Path     string `json:"path"`
	Pattern  string `json:"pattern"`
	Glob     string `json:"glob"`
	Command  string `json:"command"`
}

// HookReply is what a hook prints.
type HookReply struct {
	// ToUser is shown to the user, and not to the model.
	ToUser   string      `json:"systemMessage,omitempty"`
	Decision string      `json:"decision,omitempty"`
	Reason   string      `json:"reason,omitempty"`
	Specific *EventReply `json:"hookSpecificOutput,omitempty"`
}

// EventReply is the part of a reply that belongs to one kind of event.
type EventReply struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
}

// AllowTool lets a tool call run unasked. The user's deny rules still apply.
func AllowTool() HookReply {
	return HookReply{Specific: &EventReply{Event: PreToolUse, Decision: "allow"}}
}

// DenyTool refuses a tool call, whatever the user's allow rules say, and tells the model why.
func DenyTool(reason string) HookReply {
	return HookReply{Specific: &EventReply{Event: PreToolUse, Decision: "deny", Reason: reason}}
}

// KeepGoing answers a Stop with feedback that forces another reply.
func KeepGoing(feedback string) HookReply {
	return HookReply{Decision: "block", Reason: feedback}
}

// TellModel adds text to the model's context. At a Stop, it forces another reply.
func TellModel(event, text string) HookReply {
	return HookReply{Specific: &EventReply{Event: event, Context: text}}
}
