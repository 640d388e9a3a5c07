package transcript

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// piFormat reads the sessions of pi. Branches that the person left are read too: they did happen.
type piFormat struct {
	// Asked is the Record of the agent's last message, which the tool results after it answer.
	Asked   string `json:"asked,omitempty"`
	Working bool   `json:"working,omitempty"`
	Stopped bool   `json:"stopped,omitempty"`
	// Began and Ended enclose the agent's latest run, in Unix milliseconds.
	Began int64 `json:"began,omitempty"`
	Ended int64 `json:"ended,omitempty"`
}

var (
	piIdleEntries = []string{"model_change", "thinking_level_change", "compaction", "branch_summary", "custom", "custom_message", "label"}
	piIdleRoles   = []string{"bashExecution", "custom", "hookMessage", "branchSummary", "compactionSummary", "system"}
)

func (f *piFormat) decode(line string, header *Header, emit func(Event)) bool {
	entry := fieldsOf(value(line))
	// Records are known by their time and content. Ids are short, and pi makes them up anew when it migrates a file.
	event := Event{Record: entry.text("timestamp"), UUID: entry.text("id"), Dir: header.Dir}
	event.Time = parseTime(event.Record)
	switch kind := entry.text("type"); kind {
	case "session":
		header.Session, header.Dir = cmp.Or(header.Session, keptName(event.UUID)), cmp.Or(header.Dir, keptName(entry.text("cwd")))
	case "session_info":
		if name := entry.text("name"); name != "" {
			event.Kind, event.Text, event.Record = Title, name, digestOf(event.Record, kind, name)
			emit(event)
		}
	case "message":
		return f.message(fieldsOf(entry.raw("message")), event, emit)
	default:
		return slices.Contains(piIdleEntries, kind)
	}
	return true
}

func (f *piFormat) message(message jsonFields, event Event, emit func(Event)) bool {
	role, created := message.text("role"), gjson.Parse(string(message.raw("timestamp")))
	if event.Time.IsZero() && created.Int() > 0 && created.Int() < 1<<43 {
		event.Time = time.UnixMilli(created.Int()).UTC()
	}
	event.Record = digestOf(event.Record, role, created.Raw)
	switch role {
	case "user":
		f.user(piText(message), created.Int(), event, emit)
	case "assistant":
		f.assistant(message, event, emit)
	case "toolResult":
		f.result(message, event, emit)
	default:
		return slices.Contains(piIdleRoles, role)
	}
	return true
}

func piText(message jsonFields) string { return blockText(gjson.Parse(string(message.raw("content")))) }

func (f *piFormat) user(words string, typed int64, event Event, emit func(Event)) {
	event.Kind, event.Record = Message, digestOf(event.Record, words)
	event.Text, event.Channel = piTyped(words)
	// A queued message is written when the agent gets to it, but keeps the time at which it was typed.
	if queued := typed > f.Began && typed < f.Ended; event.Channel == Prompt && (f.Working || queued) {
		event.Channel = MidTurn
	} else {
		f.Began = event.Time.UnixMilli()
	}
	if f.Stopped = false; event.Text != "" && !isBareCommand(event.Text) {
		emit(event)
	}
}

// piTyped undoes what pi expands in a prompt: attached files, and a skill's command.
func piTyped(words string) (string, Channel) {
	for strings.HasPrefix(words, `<file name="`) {
		_, rest, closed := strings.Cut(words, "</file>")
		if !closed {
			break
		}
		words = strings.TrimSpace(rest)
	}
	if skill, ok := strings.CutPrefix(words, `<skill name="`); ok {
		name, _, _ := strings.Cut(skill, `"`)
		_, arguments, _ := strings.Cut(skill, "</skill>")
		return strings.TrimSpace("/skill:" + name + " " + strings.TrimSpace(arguments)), Slash
	}
	return words, Prompt
}

func (f *piFormat) assistant(message jsonFields, base Event, emit func(Event)) {
	var events []Event
	identity := []string{base.Record}
	stop := message.text("stopReason")
	for _, raw := range message.raw("content").members() {
		event, block := base, fieldsOf(raw)
		switch block.text("type") {
		case "text":
			event.Kind, event.Text = Reply, strings.TrimSpace(block.text("text"))
		case "toolCall":
			event = piCall(event, block)
		}
		identity = append(identity, event.Text, event.CallID, event.Command, strings.Join(event.Paths, ""))
		// The calls of a message that broke off are never run.
		if event.Text != "" || event.Kind == Call && stop != "aborted" && stop != "error" {
			events = append(events, event)
		}
	}
	if words := strings.TrimSpace(message.text("content")); words != "" {
		event := base
		event.Kind, event.Text = Reply, words
		events, identity = append(events, event), append(identity, words)
	}
	f.Working = slices.ContainsFunc(events, func(event Event) bool { return event.Kind == Call })
	if event := base; message.raw("usage") != "" {
		if event.Kind, event.Tokens = Usage, piTokens(message.raw("usage")); event.Tokens != (Tokens{}) {
			events = append(events, event)
		}
	}
	if event := base; stop == "aborted" && !f.Stopped {
		event.Kind = Interrupt
		events = append(events, event)
	}
	f.Asked, f.Stopped, f.Ended = digestOf(identity...), false, base.Time.UnixMilli()
	for _, event := range events {
		event.Record = f.Asked
		emit(event)
	}
}

func piTokens(usage value) Tokens {
	return Tokens{usage.get("input").Int(), usage.get("output").Int(), usage.get("cacheRead").Int(), usage.get("cacheWrite").Int()}.since(Tokens{})
}

func piCall(event Event, block jsonFields) Event {
	event.Kind, event.CallID, event.Tool = Call, block.text("id"), block.text("name")
	arguments := fieldsOf(block.raw("arguments"))
	switch event.Tool {
	case "bash":
		event.Category, event.Command = Shell, arguments.text("command")
	case "read":
		event.Category = Read
	case "edit", "write":
		event.Category = Edit
	case "grep", "find", "ls":
		event.Category = Search
	case "subagent":
		event.Category = Delegate
	default:
		event.Category = Other
	}
	if file := cmp.Or(arguments.text("path"), arguments.text("file_path")); file != "" && (event.Category == Read || event.Category == Edit) {
		event.Paths = []string{file}
	}
	return event
}

func (f *piFormat) result(message jsonFields, event Event, emit func(Event)) {
	event.Kind, event.CallID, event.Failed = Result, message.text("toolCallId"), message.raw("isError").isTrue()
	event.Record = digestOf(event.Record, f.Asked, event.CallID)
	event.Output = func() string { return piText(message) }
	if !event.Failed {
		emit(event)
		return
	}
	// pi ends the output of a failed command with a line of its own.
	output := event.Output()
	lastLine := strings.LastIndexByte(output, '\n') + 1
	switch status := output[lastLine:]; {
	case status == "Command aborted", output == "Operation aborted":
		if f.Stopped {
			return
		}
		event.Kind, f.Stopped, f.Working = Interrupt, true, false
	case output == "Blocked by user": // pi asks for no approval, but its sample extension for that says this
		event.Kind = Rejection
	case strings.HasPrefix(status, "Command exited with code ") && lastLine > 0:
		output = strings.TrimSpace(output[:lastLine])
	}
	event.Output = func() string { return output }
	emit(event)
}
