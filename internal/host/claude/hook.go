package claude

import "mull/internal/files/jsondoc"

// These are the hook events, as settings and payloads name them.
const (
	SessionStart       = "SessionStart"
	UserPromptSubmit   = "UserPromptSubmit"
	PreToolUse         = "PreToolUse"
	PermissionRequest  = "PermissionRequest"
	PostToolUse        = "PostToolUse"
	PostToolUseFailure = "PostToolUseFailure"
	Stop               = "Stop"
	StopFailure        = "StopFailure"
	SessionEnd         = "SessionEnd"
	SubagentStart      = "SubagentStart"
)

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
	// Answer takes the user's place in a PermissionRequest.
	Answer jsondoc.Doc `json:"decision,omitempty"`
}
