package hooks

import (
	"context"
	"time"

	"github.com/tidwall/gjson"

	"mull/internal/app"
	"mull/internal/host/claude"
	"mull/internal/host/transcript"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/recall"
	"mull/internal/system/clock"
)

// callIn reads a PostToolUse or PostToolUseFailure payload, whose shape depends on the tool.
func callIn(payload claude.HookPayload, raw gjson.Result) recall.Call {
	category, response := transcript.ClaudeCategory(payload.Tool), raw.Get("tool_response")
	hidden := response.Get("hiddenRunFailure")
	call := recall.Call{
		Tool: payload.Tool, Input: raw.Get("tool_input").Raw, IsShell: category == transcript.Shell, IsEdit: category == transcript.Edit,
		Failed: payload.Event == claude.PostToolUseFailure && !raw.Get("is_interrupt").Bool(), Hidden: hidden.Str != "" || hidden.Bool(),
		Agent: raw.Get("agent_id").Str, Output: raw.Get("error").Str, Duration: time.Duration(raw.Get("duration_ms").Int()) * time.Millisecond,
	}
	if call.IsShell && !response.Get("backgroundTaskId").Exists() {
		call.Input = payload.Input.Command
	}
	if call.IsShell && payload.Event == claude.PostToolUse {
		call.Output = response.Get("stdout").Str + "\n" + response.Get("stderr").Str
	}
	return call
}

// duringTask answers the events from a prompt to the agent's stop.
func duringTask(dirs config.Dirs, settings config.Config, payload claude.HookPayload, raw gjson.Result) (claude.HookReply, error) {
	var call recall.Call
	isCall := payload.Event == claude.PostToolUse || payload.Event == claude.PostToolUseFailure
	if isCall {
		call = callIn(payload, raw)
	}
	if payload.SessionID == "" || isCall && !settings.Bool(config.BudgetAlerts) && call.IsUneventful() {
		return claude.HookReply{}, nil
	}
	found, err := project.Find(projectDir(payload))
	if err != nil {
		return claude.HookReply{}, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), deadline*3/4)
	defer cancel()
	session := recall.Session{Recaller: app.New(dirs, found, clock.System()).Recall(), ID: payload.SessionID, Transcript: payload.TranscriptPath, Fleeting: true}
	var remark recall.Remark
	switch {
	case isCall:
		remark, err = session.Called(ctx, call)
	case payload.Event == claude.UserPromptSubmit:
		_, remark, err = session.Prompt(ctx, payload.Prompt)
	default:
		remark, err = session.Stopped()
	}
	// What was found is worth saying even if it could not be recorded.
	if logFailure(dirs, err); !isCall && !claude.Unattended() {
		words, err := nudge(dirs, settings.Get(config.Nudge), found.Identity, payload)
		logFailure(dirs, err)
		remark = remark.And(recall.Remark{ToModel: words})
	}
	var reply claude.HookReply
	if remark.ToModel != "" {
		reply = claude.TellModel(payload.Event, remark.ToModel)
	}
	reply.ToUser = remark.ToUser
	return reply, nil
}
