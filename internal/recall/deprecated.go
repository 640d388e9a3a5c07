package recall

import (
	"context"
	"time"

	"mull/internal/host"
	"mull/internal/host/transcript"
)

// Call is a tool call that has ended. Use host.ToolCall.
type Call struct {
	Tool, Input, Output string
	Agent               string
	IsShell, IsEdit     bool
	Failed, Hidden      bool
	Duration            time.Duration
}

func (c Call) toolCall() host.ToolCall {
	call := host.ToolCall{
		Tool: c.Tool, Arguments: c.Input, Duration: c.Duration,
		Output: func() string { return c.Output }, Failed: c.Failed, HiddenFailure: c.Hidden,
	}
	if c.IsShell {
		call.Category = transcript.Shell
		call.Command = c.Input
	} else if c.IsEdit {
		call.Category = transcript.Edit
	}
	return call
}

// IsUneventful gives way to the function of that name.
func (c Call) IsUneventful() bool { return IsUneventful(c.toolCall()) }

// Called gives way to AfterCall.
func (s Session) Called(ctx context.Context, c Call) (Remark, error) {
	return s.AfterCall(ctx, c.toolCall(), c.Agent)
}

// Prompt gives way to Prompted.
func (s Session) Prompt(ctx context.Context, raw string) (Answer, Remark, error) {
	return s.Prompted(ctx, s.Host.ReadPrompt(raw))
}
