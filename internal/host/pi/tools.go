package pi

import (
	"cmp"
	"slices"
	"strings"

	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
)

func toolCategory(tool string) transcript.Category {
	switch tool {
	case "bash":
		return transcript.Shell
	case "read":
		return transcript.Read
	case "edit", "write":
		return transcript.Edit
	case "grep", "find", "ls":
		return transcript.Search
	case "subagent":
		return transcript.Delegate
	}
	return transcript.Other
}

// toolCall reads a toolCall block.
func toolCall(block rawjson.Object) transcript.ToolCall {
	tool := block.Text("name")
	call := transcript.ToolCall{CallID: block.Text("id"), Tool: tool, Category: toolCategory(tool)}
	arguments := block.Get("arguments").Object()
	switch call.Category {
	case transcript.Shell:
		call.Command = arguments.Text("command")
	case transcript.Read, transcript.Edit:
		if file := cmp.Or(arguments.Text("path"), arguments.Text("file_path")); file != "" {
			call.Paths = []string{file}
		}
	}
	if call.Category == transcript.Edit {
		input := block.Get("arguments")
		call.Added = func() string { return addedBy(input) }
	}
	return call
}

// addedBy returns the text that an edit's arguments bring in.
func addedBy(input rawjson.Value) string {
	added := input.Get("content").Text() + transcript.NewLines(input.Get("oldText").Text(), input.Get("newText").Text())
	for edit := range input.Get("edits").Items() {
		added += addedBy(edit)
	}
	return added
}

// result reads a toolResult message. pi reports an interrupt or a rejection as a failure of the call.
func (d *decoder) result(message rawjson.Object, event transcript.Event, emit func(transcript.Event)) {
	event.Kind = transcript.Result
	event.CallID = message.Text("toolCallId")
	event.Failed = message.Get("isError").IsTrue()
	event.Record = transcript.Digest(event.Record, d.Asked, event.CallID)
	content := message.Get("content")
	if !event.Failed {
		event.Output = func() string { return transcript.ContentText(content) }
		emit(event)
		return
	}
	output, how := splitEnding(transcript.ContentText(content))
	switch how {
	case interrupted:
		if d.Stopped {
			return
		}
		event.Kind = transcript.Interrupt
		d.Stopped = true
		d.Working = false
	case rejected, held:
		event.Kind = transcript.Rejection
		event.ByMachine = how == held
	}
	event.Output = func() string { return output }
	emit(event)
}

// ending says what cut a call short. The zero value is that nothing did.
type ending int

const (
	interrupted ending = iota + 1
	rejected
	// held is for a call that one of mull's triggers stopped.
	held
)

var holdOpenings = []string{"mull held this call", "mull refused this call", "mull: this goes against a rule"}

// splitEnding reads the line of its own with which pi ends the output of a failed call.
func splitEnding(output string) (string, ending) {
	lastLineStart := strings.LastIndexByte(output, '\n') + 1
	lastLine := output[lastLineStart:]
	switch {
	case lastLine == "Command aborted", output == "Operation aborted":
		return output, interrupted
	case output == "Blocked by user": // pi asks for no approval, but mull's extension and pi's sample of one say this.
		return output, rejected
	case slices.ContainsFunc(holdOpenings, func(opening string) bool { return strings.HasPrefix(output, opening) }):
		return output, held
	case strings.HasPrefix(lastLine, "Command exited with code ") && lastLineStart > 0:
		return strings.TrimSpace(output[:lastLineStart]), 0
	}
	return output, 0
}
