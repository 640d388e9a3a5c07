package claude

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
)

// moments has the events by their names. A status line's payload has no name.
var moments = map[string]host.Moment{
	SessionStart:       host.SessionStarted,
	UserPromptSubmit:   host.Prompted,
	PreToolUse:         host.BeforeTool,
	PermissionRequest:  host.BeforeTool,
	PostToolUse:        host.AfterTool,
	PostToolUseFailure: host.AfterTool,
	Stop:               host.Stopped,
	StopFailure:        host.RequestFailed,
	SessionEnd:         host.SessionEnded,
	SubagentStart:      host.SubagentStarted,
}

var starts = map[string]host.Start{"resume": host.Resumed, "compact": host.Compacted, "fork": host.Forked}

// payload is what a hook reads on stdin.
type payload struct {
	Event           string `json:"hook_event_name"`
	Session         string `json:"session_id"`
	Transcript      string `json:"transcript_path"`
	Dir             string `json:"cwd"`
	Subagent        string `json:"agent_id"`
	PermissionMode  string `json:"permission_mode"`
	Source          string `json:"source"`
	Prompt          string `json:"prompt"`
	ForcedReply     bool   `json:"stop_hook_active"`
	LastReply       string `json:"last_assistant_message"`
	BackgroundTasks []any  `json:"background_tasks"`
	Cost            struct {
		USD float64 `json:"total_cost_usd"`
	} `json:"cost"`

	Tool   string `json:"tool_name"`
	CallID string `json:"tool_use_id"`
	// Input and Response differ from tool to tool, and so are read by name.
	Input       json.RawMessage `json:"tool_input"`
	Response    json.RawMessage `json:"tool_response"`
	Error       json.RawMessage `json:"error"`
	Interrupted bool            `json:"is_interrupt"`
	Millis      float64         `json:"duration_ms"`
}

// MaxContextLength is what a hook may add to the context. More is replaced by a file's path.
func (Host) MaxContextLength() int { return 10_000 }

// ReadHook decodes the payload of a hook or of a status line.
func (h Host) ReadHook(in io.Reader) (host.HookEvent, error) {
	var p payload
	if err := host.DecodePayload(in, &p); err != nil {
		return host.HookEvent{}, err
	}
	event := host.HookEvent{
		Name:           p.Event,
		Moment:         moments[p.Event],
		Session:        p.Session,
		Transcript:     p.Transcript,
		Dir:            p.Dir,
		ProjectDir:     cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), p.Dir),
		Subagent:       p.Subagent,
		Unattended:     unattended(),
		Planning:       p.PermissionMode == "plan",
		Start:          starts[p.Source],
		Prompt:         h.ReadPrompt(p.Prompt),
		Call:           p.call(),
		LastReply:      p.LastReply,
		ForcedReply:    p.ForcedReply,
		BackgroundWork: len(p.BackgroundTasks) > 0,
		CostUSD:        p.Cost.USD,
	}
	if event.Moment == 0 && event.CostUSD > 0 {
		event.Moment = host.CostReported
	}
	if p.Transcript != "" && p.Session != "" {
		event.OutputDir = filepath.Join(filepath.Dir(p.Transcript), p.Session)
	}
	return event, nil
}

func (p payload) call() host.ToolCall {
	input := gjson.ParseBytes(p.Input)
	response := gjson.ParseBytes(p.Response)
	hidden := response.Get("hiddenRunFailure")
	call := host.ToolCall{
		CallID:        p.CallID,
		Tool:          p.Tool,
		Category:      toolCategory(p.Tool),
		Arguments:     input.Raw,
		Background:    response.Get("backgroundTaskId").Exists(),
		Duration:      time.Duration(p.Millis) * time.Millisecond,
		Failed:        p.Event == PostToolUseFailure && !p.Interrupted,
		HiddenFailure: hidden.Str != "" || hidden.Bool(),
	}
	switch call.Category {
	case transcript.Shell:
		call.Command = input.Get("command").Str
	case transcript.Read, transcript.Edit:
		call.Paths = []string{cmp.Or(input.Get("file_path").Str, input.Get("notebook_path").Str)}
	case transcript.Search:
		call.Paths = []string{input.Get("path").Str}
		call.Pattern = input.Get("glob").Str
		if p.Tool == "Glob" {
			call.Pattern = input.Get("pattern").Str
		}
	}
	if call.Category == transcript.Edit {
		call.Added = func() string { return addedBy(rawjson.Parse(string(p.Input))) }
	}
	if moments[p.Event] == host.AfterTool {
		call.Output = func() string {
			if call.Category == transcript.Shell && p.Event == PostToolUse {
				return response.Get("stdout").Str + "\n" + response.Get("stderr").Str
			}
			return gjson.ParseBytes(p.Error).Str
		}
	}
	return call
}

// WriteReply prints the reply as one line.
func (Host) WriteReply(out io.Writer, event host.HookEvent, reply host.HookReply) error {
	if reply == (host.HookReply{}) {
		return nil
	}
	answer := HookReply{ToUser: reply.ToUser}
	specific := EventReply{Context: reply.ToModel}
	switch {
	case event.Name == PermissionRequest:
		// Anything but a yes is left to the user.
		if reply.Verdict == host.Allow {
			specific.Answer = jsondoc.Empty.Set("behavior", "allow")
		}
	case reply.Verdict == host.Allow:
		specific.Decision = "allow"
	case reply.Verdict == host.Deny:
		specific.Decision = "deny"
		specific.Reason = reply.Reason
	case reply.Verdict == host.AskUser:
		specific.Decision = "ask"
		specific.Reason = reply.Reason
	case reply.Verdict == host.KeepGoing:
		answer.Decision = "block"
		answer.Reason = reply.Reason
	}
	if specific != (EventReply{}) {
		specific.Event = event.Name
		answer.Specific = &specific
	}
	_, err := fmt.Fprintf(out, "%s\n", jsondoc.Marshal(answer))
	return err
}
