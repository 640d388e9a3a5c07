package codex

import (
	"slices"
	"strings"

	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
)

// outcome is what the first lines of a tool's output say of how it went.
type outcome struct {
	failed, rejected, aborted bool
	// process is set while the command still runs.
	process string
	output  func() string
}

// output reads what a call gave back to the model.
func (d *decoder) output(r record) {
	result := readOutcome(r.payload.Get("output"))
	id, isNews := d.Calls.subjectOf(r.payload.Text("call_id"), result)
	if !isNews {
		return
	}
	declined := d.Calls.Declined != "" && (d.Calls.Declined == id || isScriptedCall(d.Calls.Declined))
	event := d.sideEvent(r, transcript.Result, id)
	event.CallID = id
	event.Failed = result.failed
	event.Output = result.output
	switch {
	case result.process != "":
		d.Calls.open(openCall{ID: transcript.KeptName(id), Process: transcript.KeptName(result.process)})
	case result.rejected, result.aborted && declined: // Refusing with Esc also aborts the turn.
		event.Kind = transcript.Rejection
		if declined {
			event.CallID = d.Calls.Declined
		}
		d.Stopped = result.aborted
		r.emit(event)
	case result.aborted:
		d.interrupt(r, id)
	default:
		r.emit(event)
	}
	if declined {
		d.Calls.Declined = ""
	}
}

// subjectOf returns the call that an output is about. The output of a poll is about the command that
// it looked after, and is no news while that still runs or if its end is already known.
func (c *calls) subjectOf(id string, result outcome) (subject string, isNews bool) {
	poll, isPoll := c.take(func(call openCall) bool { return call.ID == id && call.Polls != "" })
	if !isPoll {
		return id, true
	}
	if result.process != "" {
		return "", false
	}
	command, wasRunning := c.take(func(call openCall) bool { return call.Process == poll.Polls })
	return command.ID, wasRunning || result.aborted
}

var (
	// refusals are the whole output of a call that the person refused.
	refusals = []string{
		"exec command rejected by user", "patch rejected by user", "rejected by user",
		"user rejected MCP tool call", "user cancelled MCP tool call",
	}
	// errorOpenings start the output of a call that Codex could not carry out.
	errorOpenings = []string{
		"apply_patch verification failed", "exec_command failed", "write_stdin failed", "execution error",
		"failed to parse function arguments", "failed in sandbox", "unsupported call", "unsupported custom tool call",
		"patch rejected", "exec command rejected", "tool call error", "Script failed",
	}
	// statusOpenings start the lines that Codex puts ahead of what a command printed.
	statusOpenings = []string{
		"Chunk ID: ", "Wall time", "Exit code: ", "Process ", "Original token count: ", "Total output lines: ",
		"Script ",
	}
)

func readOutcome(content rawjson.Value) outcome {
	head := headOf(content)
	// Older versions wrap the output in JSON once more.
	if strings.HasPrefix(head, "{") {
		wrapper := rawjson.Parse(contentText(content))
		if code := wrapper.Get("metadata", "exit_code"); code.Exists() {
			output := func() string { return strings.TrimSpace(wrapper.Get("output").Text()) }
			return outcome{failed: code.Int() != 0, output: output}
		}
	}
	result, statusLength := readStatus(head)
	result.output = func() string {
		whole := contentText(content)
		return strings.TrimSpace(whole[min(statusLength, len(whole)):])
	}
	if opensWithAny(head, errorOpenings) {
		result.failed = true
		result.rejected = wrapsRefusal(contentText(content))
	}
	if slices.Contains(refusals, strings.TrimSpace(head)) {
		result.rejected = true
	}
	if head == "aborted" {
		result.aborted = true
	}
	return result
}

// wrapsRefusal finds the person's refusal inside an error, where its quotes may be escaped.
func wrapsRefusal(message string) bool {
	byUser := strings.Contains(message, `rejected by user\"`) || strings.Contains(message, `rejected by user"`)
	return byUser && strings.Contains(message, "Rejected(")
}

// readStatus reads the lines up to "Output:", and returns their length.
// It never takes what a command printed for one of them.
func readStatus(head string) (result outcome, length int) {
	for line := range strings.Lines(head) {
		length += len(line)
		line = strings.TrimSpace(line)
		lastWord := line[strings.LastIndexByte(line, ' ')+1:]
		switch {
		case line == "Output:":
			return result, length
		case strings.HasPrefix(line, "aborted by user"):
			result.aborted = true
		case strings.HasPrefix(line, "Exit code: "), strings.HasPrefix(line, "Process exited with code "):
			result.failed = lastWord != "0"
		case strings.HasPrefix(line, "Process running with session ID "):
			result.process = lastWord
		case !opensWithAny(line, statusOpenings):
			return result, 0
		}
	}
	return result, 0
}

// headOf decodes only the start of an output.
func headOf(content rawjson.Value) string {
	const enough = 400
	for firstBlock := range content.Items() {
		content = firstBlock.Get("text")
		break
	}
	if len(content) > enough {
		// The string is closed early, and a backslash at the cut would escape the new quote.
		content = rawjson.Value(strings.TrimRight(string(content[:enough]), `\`) + `"`)
	}
	return content.Text()
}
