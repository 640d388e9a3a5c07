package claude

import (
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
	// Scripted is set while a program drives the session, and Due from a schedule's firing until its prompt.
	Scripted bool `json:"scripted,omitempty"`
	Due      bool `json:"due,omitempty"`
}

// bookkeepingRecords are the types that say nothing about the work.
var bookkeepingRecords = []string{
	"progress", "api-request", "api-request-blob", "api-request-shape", "api-request-route",
	"agent-name", "last-prompt", "mode", "permission-mode", "call-started", "declined-call", "tools-used",
	"cost-state", "atis-latch", "isolation-latch", "file-history-snapshot", "file-history-delta", "pr-link",
	"summary", "ai-title", "tag", "agent-color", "agent-setting", "worktree-state", "relocated", "bridge-session",
	"attribution-snapshot", "content-replacement", "fork-context-ref", "observer-ref", "frame-link", "task-summary",
	"history-suppression", "memory-mode", "repl-mode", "speculation-accept", "ended-by-model", "continued-in",
	"marble-origami-commit", "marble-origami-snapshot", "marble-origami-reset",
	"artifact-autoreact-ledger", "artifact-comment-monitor",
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
	case "system":
		d.Due = d.Due || r.subtype == "scheduled_task_fire"
	case "queue-operation":
		d.Queue.follow(line, r.base.Time, func(message transcript.Event) {
			message.ByMachine = d.Scripted
			emit(message)
		})
	case "custom-title":
		title := line.Record.Get("customTitle").Text()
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
	if r.byHarness || r.isMeta || r.isLocal || message.Text("model") == "<synthetic>" {
		return
	}
	d.Stopped = false
	d.Spoken = true
	d.Due = false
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
	soFar := tokensIn(counts)
	// The totals leave out the other models that a reply has called on, such as an advisor.
	for item := range counts.Get("iterations").Items() {
		if iteration := item.Object(); iteration.Text("type") != "message" {
			soFar = soFar.Plus(tokensIn(iteration))
		}
	}
	added := soFar.Since(d.Used)
	d.Used = d.Used.Plus(added)
	return added
}

func tokensIn(counts rawjson.Object) transcript.Tokens {
	return transcript.Tokens{
		Input:      counts.Get("input_tokens").Int(),
		Output:     counts.Get("output_tokens").Int(),
		CacheRead:  counts.Get("cache_read_input_tokens").Int(),
		CacheWrite: counts.Get("cache_creation_input_tokens").Int(),
	}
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
				interrupt := r.event(transcript.Interrupt)
				interrupt.ByMachine = d.Scripted
				emit(interrupt)
			}
			d.Stopped = true
		case words != "":
			texts = append(texts, words)
		}
	}
	if len(texts) > 0 && !r.byHarness {
		d.prompt(r, strings.Join(texts, "\n"), channel, header, emit)
	}
}

// prompt reads the text of a user record, which may be a prompt, a command, or a note of Claude Code's own.
func (d *decoder) prompt(
	r *record, words string, channel transcript.Channel, header *transcript.Header, emit func(transcript.Event),
) {
	isScheduled := d.Due && r.sender.origin != "human"
	d.Due = false
	if r.isMeta && !r.sender.startsTurn() && !isScheduled {
		return
	}
	message := r.messageEvent(words, channel)
	message.ByMachine = message.ByMachine || r.isMeta || isScheduled

	// A built-in command puts its name first, and has no origin. Few of them carry a request.
	isBuiltIn := strings.HasPrefix(words, "<command-name>") && !r.sender.startsTurn()
	isLocalNote := r.isLocal && !r.sender.startsTurn() && !isBuiltIn
	if isLocalNote || (isBuiltIn && message.Channel == transcript.Slash) {
		return
	}
	if !d.Spoken && transcript.IsOwnPrompt(words) {
		header.Own = true
	}
	d.Scripted = r.sender.isScripted()
	d.send(message, emit)
}

// attachment reads a message that came while the agent worked, as newer versions record it.
func (d *decoder) attachment(r *record, emit func(transcript.Event)) {
	if r.attachment.Get("type").Text() != "queued_command" {
		return
	}
	queued := r.attachment.Object()
	r.sender.origin = queued.Get("origin").Get("kind").Text()
	message := r.messageEvent(transcript.ContentText(queued.Get("prompt")), transcript.MidTurn)
	message.ByMachine = message.ByMachine || queued.Get("isMeta").IsTrue()
	if queued.Text("commandMode") != notificationTag {
		d.send(message, emit)
	}
}

// messageEvent gives no text for a subagent's report, which is a tool's output.
func (r *record) messageEvent(words string, channel transcript.Channel) transcript.Event {
	message := r.event(transcript.Message)
	message.Channel = channel
	message.ByMachine = r.sender.isMachine()
	if r.sender.origin != notificationTag {
		message.Text = words
	}
	return cleanMessage(message)
}

func (d *decoder) send(message transcript.Event, emit func(transcript.Event)) {
	if message.Text == "" || message.Subagent {
		return
	}
	if isNew := d.Queue.settle(message); isNew {
		emit(message)
	}
}
