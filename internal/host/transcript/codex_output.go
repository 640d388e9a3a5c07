package transcript

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// codexOutcome is what the first lines of a tool's output say of how it went.
type codexOutcome struct {
	failed, rejected, aborted bool
	process                   string // set while the command still runs
	output                    func() string
}

func (f *codexFormat) output(l codexLine) {
	id, outcome := l.fields.text("call_id"), readCodexOutput(l.fields.raw("output"))
	if poll, ok := f.Calls.take(func(c codexCall) bool { return c.ID == id && c.Polls != "" }); ok {
		if outcome.process != "" {
			return
		}
		command, running := f.Calls.take(func(c codexCall) bool { return c.Process == poll.Polls })
		if id = command.ID; !running && !outcome.aborted {
			return
		}
	}
	declined := f.Calls.Declined != "" && (f.Calls.Declined == id || isScriptedCall(f.Calls.Declined))
	event := f.aside(l, Result, id)
	event.CallID, event.Failed, event.Output = id, outcome.failed, outcome.output
	switch {
	case outcome.process != "":
		f.Calls.open(codexCall{ID: keptName(id), Process: keptName(outcome.process)})
	case outcome.rejected, outcome.aborted && declined: // refusing with Esc also aborts the turn
		if event.Kind, f.Stopped = Rejection, outcome.aborted; declined {
			event.CallID = f.Calls.Declined
		}
		l.emit(event)
	case outcome.aborted:
		f.interrupt(l, id)
	default:
		l.emit(event)
	}
	if declined {
		f.Calls.Declined = ""
	}
}

var (
	codexRefusals = []string{"exec command rejected by user", "patch rejected by user", "rejected by user", "user rejected MCP tool call", "user cancelled MCP tool call"}
	// codexErrors start the output of a call that Codex could not carry out.
	codexErrors = []string{
		"apply_patch verification failed", "exec_command failed", "write_stdin failed", "execution error", "failed to parse function arguments",
		"failed in sandbox", "unsupported call", "unsupported custom tool call", "patch rejected", "exec command rejected", "tool call error", "Script failed",
	}
	codexStatusLines = []string{"Chunk ID: ", "Wall time", "Exit code: ", "Process ", "Original token count: ", "Total output lines: ", "Script "}
)

func readCodexOutput(raw value) (o codexOutcome) {
	head := codexHead(raw)
	whole := func() string { return codexText(raw) }
	if strings.HasPrefix(head, "{") { // older versions wrap the output in JSON once more
		wrapper := codexText(raw)
		if code := gjson.Get(wrapper, "metadata.exit_code"); code.Exists() {
			return codexOutcome{failed: code.Int() != 0, output: func() string { return strings.TrimSpace(gjson.Get(wrapper, "output").Str) }}
		}
	}
	statusLength := o.readStatus(head)
	o.output = func() string {
		output := whole()
		return strings.TrimSpace(output[min(statusLength, len(output)):])
	}
	if slices.ContainsFunc(codexErrors, func(opening string) bool { return strings.HasPrefix(head, opening) }) {
		message := whole()
		o.failed, o.rejected = true, strings.Contains(message, "Rejected(") && (strings.Contains(message, `rejected by user\"`) || strings.Contains(message, `rejected by user"`))
	}
	o.rejected = o.rejected || slices.Contains(codexRefusals, strings.TrimSpace(head))
	o.aborted = o.aborted || head == "aborted"
	return o
}

// readStatus reads the lines ahead of "Output:", and returns their length. What a command printed is never taken for them.
func (o *codexOutcome) readStatus(head string) (length int) {
	for line := range strings.Lines(head) {
		length += len(line)
		line = strings.TrimSpace(line)
		last := line[strings.LastIndexByte(line, ' ')+1:]
		switch {
		case line == "Output:":
			return length
		case strings.HasPrefix(line, "aborted by user"):
			o.aborted = true
		case strings.HasPrefix(line, "Exit code: "), strings.HasPrefix(line, "Process exited with code "):
			o.failed = last != "0"
		case strings.HasPrefix(line, "Process running with session ID "):
			o.process = last
		case !slices.ContainsFunc(codexStatusLines, func(opening string) bool { return strings.HasPrefix(line, opening) }):
			return 0
		}
	}
	return 0
}

// codexHead decodes only the start of an output.
func codexHead(raw value) string {
	const enough = 400
	if raw.isList() {
		for _, block := range raw.members() {
			raw = fieldsOf(block).raw("text")
			break
		}
	}
	if len(raw) > enough {
		raw = value(strings.TrimRight(string(raw[:enough]), `\`) + `"`)
	}
	return raw.text()
}
