package claude

import "context"

// Probe is Host.Probe.
func Probe(ctx context.Context) (string, error) { return Host{}.Probe(ctx) }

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

// TellModel adds text to the model's context. At a Stop, it forces another reply.
func TellModel(event, text string) HookReply {
	return HookReply{Specific: &EventReply{Event: event, Context: text}}
}
