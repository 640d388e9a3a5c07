package transcript

import (
	"cmp"
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// claudeBlock is one part of a message.
type claudeBlock struct {
	kind, callID, tool  string
	text, input, output value
	failed              bool
}

// claudeBlocks takes plain text as one text block.
func claudeBlocks(content value) iter.Seq[claudeBlock] {
	return func(yield func(claudeBlock) bool) {
		if !content.isList() {
			yield(claudeBlock{kind: "text", text: content})
			return
		}
		for _, item := range content.members() {
			var b claudeBlock
			for name, v := range item.members() {
				switch name {
				case "type":
					b.kind = v.text()
				case "id", "tool_use_id":
					b.callID = v.text()
				case "name":
					b.tool = v.text()
				case "text":
					b.text = v
				case "input":
					b.input = v
				case "content":
					b.output = v
				case "is_error":
					b.failed = v.isTrue()
				}
			}
			if !yield(b) {
				return
			}
		}
	}
}

// ClaudeCategory says what one of Claude Code's tools is for.
func ClaudeCategory(tool string) Category {
	switch tool {
	case "Read", "NotebookRead":
		return Read
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		return Edit
	case "Grep", "Glob", "LS", "LSP":
		return Search
	case "Bash", "PowerShell":
		return Shell
	case "WebFetch", "WebSearch":
		return Web
	case "Task", "Agent":
		return Delegate
	case "TodoWrite", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet", "EnterPlanMode", "ExitPlanMode":
		return Plan
	case "AskUserQuestion":
		return Ask
	}
	if strings.HasPrefix(tool, "mcp__") {
		return MCP
	}
	return Other
}

func claudeCall(event Event, b claudeBlock) Event {
	event.Kind, event.CallID, event.Tool, event.Category = Call, b.callID, b.tool, ClaudeCategory(b.tool)
	for name, v := range b.input.members() {
		switch {
		case (name == "file_path" || name == "notebook_path") && event.Category != MCP:
			event.Paths = []string{v.text()}
		case name == "skill" && b.tool == "Skill":
			event.Skill = v.text()
		case name == "command" && event.Category == Shell:
			event.Command = v.text()
		case name == "run_in_background":
			event.Background = v.isTrue()
		case name == "todos" && b.tool == "TodoWrite":
			event.Todos = []Todo{}
			for _, todo := range v.members() {
				event.Todos = append(event.Todos, Todo{Text: todo.get("content").Str, Done: todo.get("status").Str == "completed"})
			}
		case name == "status" && b.tool == "TaskUpdate" && (v == `"completed"` || v == `"deleted"`):
			event.Todos = []Todo{{ID: b.input.get("taskId").String(), Done: true}}
		}
	}
	return event
}

func claudeTokens(usage value) (t Tokens) {
	for name, v := range usage.members() {
		switch name {
		case "input_tokens":
			t.Input = gjson.Parse(string(v)).Int()
		case "output_tokens":
			t.Output = gjson.Parse(string(v)).Int()
		case "cache_read_input_tokens":
			t.CacheRead = gjson.Parse(string(v)).Int()
		case "cache_creation_input_tokens":
			t.CacheWrite = gjson.Parse(string(v)).Int()
		}
	}
	return t
}

func (f *claudeFormat) result(r claudeRecord, b claudeBlock, emit func(Event)) {
	event := r.base
	event.Kind, event.CallID, event.Failed = Result, b.callID, b.failed
	event.Output = func() string { return blockText(gjson.Parse(string(b.output))) }
	for name, v := range r.tool.members() {
		switch name {
		case "hiddenRunFailure":
			event.HiddenFailure = v != "null" && v != "false" && v != `""`
		case "backgroundTaskId":
			event.Background = true
		case "task": // a work item learns its id only here
			if subject := v.get("subject").Str; subject != "" && !v.get("status").Exists() {
				event.Todos = []Todo{{ID: v.get("id").String(), Text: subject}}
			}
		}
	}
	if b.failed {
		output := event.Output()
		event.Output = func() string { return output }
		opening := output[:min(len(output), 80)]
		switch {
		case r.ended == `"stopped_during_run"`, strings.Contains(opening, interruptMarker):
			event.Kind, f.Stopped = Interrupt, true
		case r.denial == `"user-rejected"`, strings.HasPrefix(strings.TrimPrefix(opening, "Error: "), "The user doesn't want to"):
			event.Kind, f.Stopped = Rejection, true
			event.Text, _ = typedByPerson(cmp.Or(r.feedback.text(), reasonIn(output)), Reason)
		}
	}
	emit(event)
}

// reasonIn finds the person's words inside the error that tells the agent of a refusal.
func reasonIn(refusal string) string {
	_, reason, _ := strings.Cut(refusal, "the user said:")
	reason, _, _ = strings.Cut(reason, "\n\nNote: The user's next message")
	return reason
}
