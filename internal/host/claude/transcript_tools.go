package claude

import (
	"cmp"
	"strings"

	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
)

// toolCategory says what one of Claude Code's tools is for.
func toolCategory(tool string) transcript.Category {
	switch tool {
	case "Read", "NotebookRead":
		return transcript.Read
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		return transcript.Edit
	case "Grep", "Glob", "LS", "LSP":
		return transcript.Search
	case "Bash", "PowerShell":
		return transcript.Shell
	case "WebFetch", "WebSearch":
		return transcript.Web
	case "Task", "Agent":
		return transcript.Delegate
	case "TodoWrite", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet", "EnterPlanMode", "ExitPlanMode":
		return transcript.Plan
	case "AskUserQuestion":
		return transcript.Ask
	}
	if strings.HasPrefix(tool, "mcp__") {
		return transcript.MCP
	}
	return transcript.Other
}

// toolCall reads a tool_use block.
func (b block) toolCall() transcript.ToolCall {
	call := transcript.ToolCall{CallID: b.callID, Tool: b.tool, Category: toolCategory(b.tool)}
	if call.Category == transcript.Edit {
		input := b.input
		call.Added = func() string { return addedBy(input) }
	}
	for name, value := range b.input.Members() {
		switch {
		case (name == "file_path" || name == "notebook_path") && call.Category != transcript.MCP:
			call.Paths = []string{value.Text()}
		case name == "skill" && b.tool == "Skill":
			call.Skill = value.Text()
		case name == "command" && call.Category == transcript.Shell:
			call.Command = value.Text()
		case name == "run_in_background":
			call.Background = value.IsTrue()
		case name == "todos" && b.tool == "TodoWrite":
			call.Todos = todoList(value)
		case name == "status" && b.tool == "TaskUpdate":
			if status := value.Text(); status == "completed" || status == "deleted" {
				call.Todos = []transcript.Todo{{ID: b.input.Get("taskId").ID(), Done: true}}
			}
		}
	}
	return call
}

// todoList is never nil, since an empty list also replaces the one before it.
func todoList(items rawjson.Value) []transcript.Todo {
	todos := []transcript.Todo{}
	for item := range items.Items() {
		done := item.Get("status").Text() == "completed"
		todos = append(todos, transcript.Todo{Text: item.Get("content").Text(), Done: done})
	}
	return todos
}

// result reads a tool_result block. Claude Code reports an interrupt or a rejection as a failure of the call.
func (d *decoder) result(r *record, b block) transcript.Event {
	event := r.event(transcript.Result)
	event.ToolCall = r.resultDetails()
	event.CallID = b.callID
	event.Failed = b.failed
	if !b.failed {
		content := b.output
		event.Output = func() string { return transcript.ContentText(content) }
		return event
	}
	output := transcript.ContentText(b.output)
	event.Output = func() string { return output }
	opening := output[:min(len(output), 80)]
	blamesUser := r.refusal.kind == refusedByUser ||
		strings.HasPrefix(strings.TrimPrefix(opening, "Error: "), refusalOpening)
	switch {
	case r.ending.Text() == "stopped_during_run", strings.Contains(opening, interruptMarker):
		event.Kind = transcript.Interrupt
		event.ByMachine = d.Scripted
		d.Stopped = true
	case blamesUser, r.refusal.isAutomatic():
		event.Kind = transcript.Rejection
		event.ByMachine = d.Scripted || r.refusal.isAutomatic()
		event.Text = cmp.Or(r.refusal.feedback, reasonInRefusal(output))
		event = cleanMessage(event)
		d.Stopped = d.Stopped || blamesUser
	}
	return event
}

// resultDetails reads what Claude Code noted of a result beside the text that the model saw.
func (r *record) resultDetails() transcript.ToolCall {
	var call transcript.ToolCall
	for name, value := range r.toolResult.Members() {
		switch name {
		case "hiddenRunFailure":
			call.HiddenFailure = value != "null" && value != "false" && value != `""`
		case "backgroundTaskId":
			call.Background = true
		case "task": // A new work item learns its id only here.
			subject := value.Get("subject").Text()
			if subject != "" && !value.Get("status").Exists() {
				call.Todos = []transcript.Todo{{ID: value.Get("id").ID(), Text: subject}}
			}
		}
	}
	return call
}

// reasonInRefusal finds the person's words inside the error that tells the agent of a refusal.
func reasonInRefusal(refusal string) string {
	_, reason, _ := strings.Cut(refusal, "the user said:")
	reason, _, _ = strings.Cut(reason, "\n\nNote: The user's next message")
	return reason
}

// addedBy returns the text that an edit's input brings in.
func addedBy(input rawjson.Value) string {
	added := input.Get("content").Text() + input.Get("new_source").Text() +
		transcript.NewLines(input.Get("old_string").Text(), input.Get("new_string").Text())
	for edit := range input.Get("edits").Items() {
		added += addedBy(edit)
	}
	return added
}
