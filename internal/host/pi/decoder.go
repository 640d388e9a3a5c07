package pi

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
)

// decoder reads a session. Branches that the person left are read too, since they did happen.
//
// Records are known by their time and content. Their ids are short, and pi makes them up anew
// when it migrates a file.
type decoder struct {
	// Asked is the Record of the agent's last message, which the tool results after it answer.
	Asked string `json:"asked,omitempty"`
	// Working is set while the agent waits for its tools.
	Working bool `json:"working,omitempty"`
	// Stopped is set from an interrupt until the next message.
	Stopped bool `json:"stopped,omitempty"`
	// Began and Ended enclose the agent's latest run, in Unix milliseconds.
	Began int64 `json:"began,omitempty"`
	Ended int64 `json:"ended,omitempty"`
}

// These types of entries and roles of messages say nothing about the work.
var (
	bookkeepingEntries = []string{
		"model_change", "thinking_level_change", "compaction", "branch_summary", "custom", "custom_message", "label",
	}
	bookkeepingRoles = []string{
		"bashExecution", "custom", "hookMessage", "branchSummary", "compactionSummary", "system",
	}
)

// Decode reads one entry.
func (d *decoder) Decode(line transcript.Line, header *transcript.Header, emit func(transcript.Event)) bool {
	entry := line.Record.Object()
	stamp := entry.Text("timestamp")
	event := transcript.Event{UUID: entry.Text("id"), Time: transcript.ParseTime(stamp), Dir: header.Dir}
	switch kind := entry.Text("type"); kind {
	case "session":
		header.Session = cmp.Or(header.Session, transcript.KeptName(event.UUID))
		header.Dir = cmp.Or(header.Dir, transcript.KeptName(entry.Text("cwd")))
	case "session_info":
		event.Kind = transcript.Title
		event.Text = entry.Text("name")
		event.Record = transcript.Digest(stamp, kind, event.Text)
		if event.Text != "" {
			emit(event)
		}
	case "message":
		return d.message(entry, event, emit)
	default:
		return slices.Contains(bookkeepingEntries, kind)
	}
	return true
}

func (d *decoder) message(entry rawjson.Object, base transcript.Event, emit func(transcript.Event)) bool {
	const latestPlausible = 1 << 43 // In Unix milliseconds, this is the year 2248.
	message := entry.Get("message").Object()
	role := message.Text("role")
	created := message.Get("timestamp")
	if base.Time.IsZero() && created.Int() > 0 && created.Int() < latestPlausible {
		base.Time = time.UnixMilli(created.Int()).UTC()
	}
	base.Record = transcript.Digest(entry.Text("timestamp"), role, string(created))
	switch role {
	case "user":
		d.user(message, base, emit)
	case "assistant":
		d.assistant(message, base, emit)
	case "toolResult":
		d.result(message, base, emit)
	default:
		return slices.Contains(bookkeepingRoles, role)
	}
	return true
}

func (d *decoder) user(message rawjson.Object, event transcript.Event, emit func(transcript.Event)) {
	words := transcript.ContentText(message.Get("content"))
	event.Kind = transcript.Message
	event.Record = transcript.Digest(event.Record, words)
	event.Text, event.Channel = typedByPerson(words)
	// A queued message is written when the agent gets to it, but keeps the time at which it was typed.
	typedAt := message.Get("timestamp").Int()
	wasQueued := typedAt > d.Began && typedAt < d.Ended
	if event.Channel == transcript.Prompt && (d.Working || wasQueued) {
		event.Channel = transcript.MidTurn
	} else {
		d.Began = event.Time.UnixMilli()
	}
	d.Stopped = false
	if event.Text != "" && !transcript.IsBareCommand(event.Text) {
		emit(event)
	}
}

// typedByPerson undoes what pi expands in a prompt: attached files, and a skill's command.
func typedByPerson(words string) (string, transcript.Channel) {
	for strings.HasPrefix(words, `<file name="`) {
		_, rest, isClosed := strings.Cut(words, "</file>")
		if !isClosed {
			break
		}
		words = strings.TrimSpace(rest)
	}
	skill, isSkill := strings.CutPrefix(words, `<skill name="`)
	if !isSkill {
		return words, transcript.Prompt
	}
	name, _, _ := strings.Cut(skill, `"`)
	_, arguments, _ := strings.Cut(skill, "</skill>")
	return strings.TrimSpace("/skill:" + name + " " + strings.TrimSpace(arguments)), transcript.Slash
}

func (d *decoder) assistant(message rawjson.Object, base transcript.Event, emit func(transcript.Event)) {
	stopReason := message.Text("stopReason")
	brokeOff := stopReason == "aborted" || stopReason == "error"
	events, identity := contentEvents(message.Get("content"), base)
	base.Record = identity

	d.Working = false
	for _, event := range events {
		if event.Kind == transcript.Call {
			if brokeOff { // The calls of such a message are never run.
				continue
			}
			d.Working = true
		}
		event.Record = identity
		emit(event)
	}
	if tokens := tokensOf(message.Get("usage")); tokens != (transcript.Tokens{}) {
		usage := base
		usage.Kind = transcript.Usage
		usage.Tokens = tokens
		emit(usage)
	}
	if stopReason == "aborted" && !d.Stopped {
		interrupt := base
		interrupt.Kind = transcript.Interrupt
		emit(interrupt)
	}
	d.Asked = identity
	d.Stopped = false
	d.Ended = base.Time.UnixMilli()
}

// contentEvents returns the replies and calls in the agent's message, and a digest that identifies the message.
func contentEvents(content rawjson.Value, base transcript.Event) (events []transcript.Event, identity string) {
	parts := []string{base.Record}
	for item := range content.Items() {
		block := item.Object()
		event := base
		switch block.Text("type") {
		case "text":
			event.Kind = transcript.Reply
			event.Text = strings.TrimSpace(block.Text("text"))
		case "toolCall":
			event.Kind = transcript.Call
			event.ToolCall = toolCall(block)
		}
		parts = append(parts, event.Text, event.CallID, event.Command, strings.Join(event.Paths, ""))
		if event.Text != "" || event.Kind == transcript.Call {
			events = append(events, event)
		}
	}
	if words := strings.TrimSpace(content.Text()); words != "" {
		reply := base
		reply.Kind = transcript.Reply
		reply.Text = words
		events = append(events, reply)
		parts = append(parts, words)
	}
	return events, transcript.Digest(parts...)
}

func tokensOf(usage rawjson.Value) transcript.Tokens {
	counts := usage.Object()
	return transcript.Tokens{
		Input:      max(0, counts.Get("input").Int()),
		Output:     max(0, counts.Get("output").Int()),
		CacheRead:  max(0, counts.Get("cacheRead").Int()),
		CacheWrite: max(0, counts.Get("cacheWrite").Int()),
	}
}
