package codex

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/project"
)

// userMustDecide follows the reason for a call that another host would put to the user.
const userMustDecide = "\nThe user must decide on this call, and Codex cannot put it to them, so it was refused. " +
	"Do not look for a way round it. Stop and tell the user, who can run it themselves."

var moments = map[string]host.Moment{
	"SessionStart":     host.SessionStarted,
	"UserPromptSubmit": host.Prompted,
	"PreToolUse":       host.BeforeTool,
	"PostToolUse":      host.AfterTool,
	"Stop":             host.Stopped,
	"SessionEnd":       host.SessionEnded,
}

var starts = map[string]host.Start{"resume": host.Resumed, "compact": host.Compacted, "fork": host.Forked}

// payload is what a hook reads on stdin.
type payload struct {
	Event          string `json:"hook_event_name"`
	Session        string `json:"session_id"`
	Rollout        string `json:"transcript_path"`
	Dir            string `json:"cwd"`
	Subagent       string `json:"agent_id"`
	PermissionMode string `json:"permission_mode"`
	Source         string `json:"source"`
	Prompt         string `json:"prompt"`
	ForcedReply    bool   `json:"stop_hook_active"`
	LastReply      string `json:"last_assistant_message"`

	Tool     string          `json:"tool_name"`
	CallID   string          `json:"tool_use_id"`
	Input    json.RawMessage `json:"tool_input"`
	Response json.RawMessage `json:"tool_response"`
}

// MaxContextLength is what is known to reach the model uncut.
func (Host) MaxContextLength() int { return 9_990 }

// ReadHook decodes a payload, and adds what only the rollout tells.
func (h Host) ReadHook(in io.Reader) (host.HookEvent, error) {
	var p payload
	if err := host.DecodePayload(in, &p); err != nil {
		return host.HookEvent{}, err
	}
	return host.HookEvent{
		Name:        p.Event,
		Moment:      moments[p.Event],
		Session:     p.Session,
		Transcript:  p.Rollout,
		Dir:         p.Dir,
		ProjectDir:  p.Dir,
		Subagent:    p.Subagent,
		Unattended:  isUnattended(p.Rollout),
		Planning:    p.PermissionMode == "plan",
		Start:       starts[p.Source],
		Prompt:      h.ReadPrompt(p.Prompt),
		Call:        p.call(),
		LastReply:   p.LastReply,
		ForcedReply: p.ForcedReply,
	}, nil
}

func (p payload) call() host.ToolCall {
	call := host.ToolCall{CallID: p.CallID, Tool: p.Tool, Category: toolCategory(p.Tool, ""), Arguments: string(p.Input)}
	command := gjson.GetBytes(p.Input, "command").Str
	switch {
	case call.Category == transcript.Edit, p.Tool == "Bash" && strings.HasPrefix(command, "apply_patch"):
		call.Category = transcript.Edit
		describePatch(&call, command)
		for i, path := range call.Paths {
			call.Paths[i] = project.Resolve(p.Dir, path)
		}
	case p.Tool == "Bash":
		call.Category = transcript.Shell
		call.Command = command
	}
	if moments[p.Event] != host.AfterTool {
		return call
	}

	response := gjson.ParseBytes(p.Response)
	call.Output = response.String
	if call.Category == transcript.Shell {
		call.Failed = commandFailed(p.Rollout, p.CallID)
		return call
	}
	status, hasStatus := strings.CutPrefix(response.Str, "Exit code: ")
	call.Failed = hasStatus && !strings.HasPrefix(status, "0") || response.Get("isError").Bool()
	return call
}

// ReadPrompt knows a skill by the $ before its name. A variable such as $PATH is in capitals.
func (Host) ReadPrompt(raw string) host.Prompt {
	words := strings.TrimSpace(raw)
	firstWord := words[:strings.IndexAny(words+" ", " \t\r\n")]
	name, isMarked := strings.CutPrefix(firstWord, "$")
	if isMarked && name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz-") == "" {
		return host.Prompt{Kind: host.Command, Words: words, Skill: name}
	}
	return host.Prompt{Kind: host.Typed, Words: words}
}

// WriteReply prints the reply as one line.
func (Host) WriteReply(out io.Writer, event host.HookEvent, reply host.HookReply) error {
	answer := jsondoc.Empty
	if reply.ToUser != "" {
		answer = answer.Set("systemMessage", reply.ToUser)
	}
	if event.Moment == host.Stopped {
		// Feedback is the only way to reach the model at the end of a turn.
		if feedback := strings.TrimSpace(reply.Reason + "\n\n" + reply.ToModel); feedback != "" {
			answer = answer.Set("decision", "block").Set("reason", feedback)
		}
	} else if specific := eventReply(reply); specific != jsondoc.Empty {
		answer = answer.Set("hookSpecificOutput", specific.Set("hookEventName", event.Name))
	}
	if answer == jsondoc.Empty {
		return nil
	}
	_, err := fmt.Fprintf(out, "%s\n", answer)
	return err
}

func eventReply(reply host.HookReply) jsondoc.Doc {
	specific := jsondoc.Empty
	if reply.ToModel != "" {
		specific = specific.Set("additionalContext", reply.ToModel)
	}
	if reply.Verdict == host.AskUser {
		reply.Verdict = host.Deny
		reply.Reason += userMustDecide
	}
	if reply.Verdict == host.Deny {
		specific = specific.Set("permissionDecision", "deny").Set("permissionDecisionReason", reply.Reason)
	}
	return specific
}
