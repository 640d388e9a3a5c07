package claude

import (
	"cmp"
	"slices"
	"strings"

	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
)

// decoder reads Claude Code's records, in the shapes of versions 2.0 and 2.1.
type decoder struct {
	Queue queue `json:"queue,omitzero"`
	// A reply has a record for each of its blocks, and each gives the tokens that the reply has used so far.
	ReplyID string            `json:"reply_id,omitempty"`
	Used    transcript.Tokens `json:"used,omitzero"`
	// Stopped is set from a rejection or an interrupt until the agent speaks again.
	Stopped bool `json:"stopped,omitempty"`
	// Spoken is set once the agent has replied at all.
	Spoken bool `json:"spoken,omitempty"`
}

// bookkeepingRecords are the types that say nothing about the work.
var bookkeepingRecords = []string{
	"progress", "system", "api-request", "api-request-blob", "api-request-shape", "api-request-route",
	"agent-name", "last-prompt", "mode", "permission-mode", "call-started", "declined-call", "tools-used",
	"cost-state", "atis-latch", "file-history-snapshot", "file-history-delta", "pr-link", "summary", "tag",
	"agent-color", "agent-setting", "worktree-state",
}

// ForgetWords drops the messages that wait in the queue.
func (d *decoder) ForgetWords() { d.Queue = queue{} }

// Decode reads one record.
func (d *decoder) Decode(line transcript.Line, header *transcript.Header, emit func(transcript.Event)) bool {
	r := parseRecord(line.Record)
	r.describeSession(header)
	switch r.kind {
	case "assistant":
		d.assistant(&r, emit)
	case "user":
		d.user(&r, header, emit)
	case "attachment":
		d.attachment(&r, emit)
	case "queue-operation":
		d.Queue.follow(line, r.base.Time, emit)
	case "custom-title", "ai-title":
		title := cmp.Or(line.Record.Get("customTitle").Text(), line.Record.Get("aiTitle").Text())
		emit(transcript.Event{Kind: transcript.Title, Record: string(line.Record), Text: title})
	default:
		return slices.Contains(bookkeepingRecords, r.kind)
	}
	return true
}

// describeSession clones what it keeps, so that the header does not hold on to a whole line.
func (r *record) describeSession(header *transcript.Header) {
	if header.Session == "" {
		header.Session = strings.Clone(r.session)
	}
	if header.Dir == "" {
		header.Dir = strings.Clone(r.base.Dir)
	}
	if r.branch != "" && r.branch != header.Branch {
		header.Branch = strings.Clone(r.branch)
	}
}

func (d *decoder) assistant(r *record, emit func(transcript.Event)) {
	message := r.message.Object()
	if r.byHarness || message.Text("model") == "<synthetic>" {
		return
	}
	d.Stopped = false
	d.Spoken = true
	for b := range blocksOf(message.Get("content")) {
		switch b.kind {
		case "text":
			reply := r.event(transcript.Reply)
			reply.Text = strings.TrimSpace(b.text.Text())
			if reply.Text != "" {
				emit(reply)
			}
		case "tool_use":
			call := r.event(transcript.Call)
			call.ToolCall = b.toolCall()
			emit(call)
		}
	}
	usage := r.event(transcript.Usage)
	usage.Tokens = d.newTokens(message.Text("id"), message.Get("usage"))
	if usage.Tokens != (transcript.Tokens{}) {
		emit(usage)
	}
}

// newTokens returns the part of a reply's usage that no earlier record has given.
func (d *decoder) newTokens(replyID string, usage rawjson.Value) transcript.Tokens {
	if replyID != d.ReplyID || replyID == "" {
		d.ReplyID = strings.Clone(replyID)
		d.Used = transcript.Tokens{}
	}
	counts := usage.Object()
	soFar := transcript.Tokens{
		Input:      counts.Get("input_tokens").Int(),
		Output:     counts.Get("output_tokens").Int(),
		CacheRead:  counts.Get("cache_read_input_tokens").Int(),
		CacheWrite: counts.Get("cache_creation_input_tokens").Int(),
	}
	added := soFar.Since(d.Used)
	d.Used = d.Used.Plus(added)
	return added
}

func (d *decoder) user(r *record, header *transcript.Header, emit func(transcript.Event)) {
	var texts []string
	channel := transcript.Prompt
	for b := range blocksOf(r.message.Get("content")) {
		words := strings.TrimSpace(b.text.Text())
		switch {
		case b.kind == "tool_result":
			channel = transcript.MidTurn
			emit(d.result(r, b))
		case strings.HasPrefix(words, interruptMarker):
			// After a refused call, the marker only repeats that the agent was stopped.
			if !d.Stopped {
				emit(r.event(transcript.Interrupt))
			}
			d.Stopped = true
		case words != "":
			texts = append(texts, words)
		}
	}
	if len(texts) == 0 || r.byHarness || !isHumanOrigin(r.origin) {
		return
	}
	words := strings.Join(texts, "\n")
	// A built-in command puts its name first. Only newer versions also give it an origin.
	if strings.HasPrefix(words, "<command-name>") && !r.origin.Exists() {
		return
	}
	if !d.Spoken && transcript.IsOwnPrompt(words) {
		header.Own = true
	}
	d.message(r, words, channel, emit)
}

// attachment reads a message that was typed while the agent worked, as newer versions record it.
func (d *decoder) attachment(r *record, emit func(transcript.Event)) {
	if r.attachment.Get("type").Text() == "queued_command" && isHumanOrigin(r.attachment.Get("origin")) {
		d.message(r, transcript.ContentText(r.attachment.Get("prompt")), transcript.MidTurn, emit)
	}
}

func isHumanOrigin(origin rawjson.Value) bool {
	kind := origin.Get("kind").Text()
	return kind == "" || kind == "human"
}

func (d *decoder) message(r *record, words string, channel transcript.Channel, emit func(transcript.Event)) {
	message := r.event(transcript.Message)
	message.Text, message.Channel = typedByPerson(words, channel)
	if message.Text == "" || message.Subagent {
		return
	}
	if isNew := d.Queue.settle(message); isNew {
		emit(message)
	}
}
