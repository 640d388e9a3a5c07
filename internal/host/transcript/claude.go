package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// claudeFormat reads Claude Code's records, in the shapes of versions 2.0 and 2.1.
type claudeFormat struct {
	Queue claudeQueue `json:"queue,omitzero"`
	// A reply is one record per block, each with the usage so far.
	ReplyID string `json:"reply_id,omitempty"`
	Used    Tokens `json:"used,omitzero"`
	// Stopped is set from a rejection or an interrupt until the agent speaks again.
	Stopped bool `json:"stopped,omitempty"`
	Spoken  bool `json:"spoken,omitempty"`
}

// claudeRecord holds the fields of a record that mull reads.
type claudeRecord struct {
	kind, uuid, session, branch string
	// byHarness is set for user records that no person typed.
	byHarness                         bool
	origin, message, attachment, tool value
	denial, feedback, ended           value
	base                              Event
}

func parseClaudeRecord(line string) (r claudeRecord) {
	stamp := ""
	for name, v := range value(line).members() {
		switch name {
		case "type":
			r.kind = v.text()
		case "uuid":
			r.uuid = v.text()
		case "sessionId":
			r.session = v.text()
		case "gitBranch":
			r.branch = v.text()
		case "timestamp":
			stamp = v.text()
		case "cwd":
			r.base.Dir = v.text()
		case "isSidechain":
			r.base.Subagent = v.isTrue()
		case "isMeta", "isCompactSummary", "isApiErrorMessage":
			r.byHarness = r.byHarness || v.isTrue()
		case "rowSource":
			r.byHarness = r.byHarness || v == `"local"` || v == `"hook"`
		case "origin":
			r.origin = v
		case "message":
			r.message = v
		case "attachment":
			r.attachment = v
		case "toolUseResult":
			r.tool = v
		case "toolDenialKind":
			r.denial = v
		case "userFeedback":
			r.feedback = v
		case "toolCallEnded":
			r.ended = v
		}
	}
	r.base.UUID, r.base.Record, r.base.Time = r.uuid, cmp.Or(r.uuid, line), parseTime(stamp)
	return r
}

// bookkeeping are the record types that say nothing about the work.
var bookkeeping = []string{
	"progress", "system", "api-request", "api-request-blob", "api-request-shape", "api-request-route", "agent-name", "last-prompt",
	"mode", "permission-mode", "call-started", "declined-call", "tools-used", "cost-state", "atis-latch", "file-history-snapshot",
	"file-history-delta", "pr-link", "summary", "tag", "agent-color", "agent-setting", "worktree-state",
}

func (f *claudeFormat) decode(line string, header *Header, emit func(Event)) bool {
	r := parseClaudeRecord(line)
	if header.Session == "" {
		header.Session = strings.Clone(r.session)
	}
	if header.Dir == "" {
		header.Dir = strings.Clone(r.base.Dir)
	}
	if r.branch != "" && r.branch != header.Branch {
		header.Branch = strings.Clone(r.branch)
	}
	switch r.kind {
	case "assistant":
		f.assistant(r, emit)
	case "user":
		f.user(r, header, emit)
	case "attachment":
		if r.attachment.get("type").Str == "queued_command" && isHuman(value(r.attachment.get("origin").Raw)) {
			f.message(r.base, blockText(r.attachment.get("prompt")), MidTurn, emit)
		}
	case "queue-operation":
		r.base.Line = header.line
		f.Queue.follow(line, r.base, emit)
	case "custom-title", "ai-title":
		emit(Event{Kind: Title, Record: line, Text: cmp.Or(gjson.Get(line, "customTitle").Str, gjson.Get(line, "aiTitle").Str)})
	default:
		return slices.Contains(bookkeeping, r.kind)
	}
	return true
}

func isHuman(origin value) bool {
	kind := origin.get("kind").Str
	return kind == "" || kind == "human"
}

func (f *claudeFormat) assistant(r claudeRecord, emit func(Event)) {
	var id string
	var content, usage value
	for name, v := range r.message.members() {
		switch name {
		case "id":
			id = v.text()
		case "content":
			content = v
		case "usage":
			usage = v
		case "model":
			r.byHarness = r.byHarness || v == `"<synthetic>"`
		}
	}
	if r.byHarness {
		return
	}
	f.Stopped, f.Spoken = false, true
	for b := range claudeBlocks(content) {
		switch event := r.base; b.kind {
		case "text":
			if event.Kind, event.Text = Reply, strings.TrimSpace(b.text.text()); event.Text != "" {
				emit(event)
			}
		case "tool_use":
			emit(claudeCall(event, b))
		}
	}
	if id != f.ReplyID || id == "" {
		f.ReplyID, f.Used = strings.Clone(id), Tokens{}
	}
	if event := r.base; usage != "" {
		if event.Kind, event.Tokens = Usage, claudeTokens(usage).since(f.Used); event.Tokens != (Tokens{}) {
			f.Used = f.Used.Plus(event.Tokens)
			emit(event)
		}
	}
}

func (f *claudeFormat) user(r claudeRecord, header *Header, emit func(Event)) {
	var typed []string
	channel := Prompt
	for name, content := range r.message.members() {
		if name != "content" {
			continue
		}
		for b := range claudeBlocks(content) {
			switch words := strings.TrimSpace(b.text.text()); {
			case b.kind == "tool_result":
				channel = MidTurn
				f.result(r, b, emit)
			case strings.HasPrefix(words, interruptMarker):
				// After a refused call, the marker only repeats that.
				if event := r.base; !f.Stopped {
					event.Kind, f.Stopped = Interrupt, true
					emit(event)
				}
			case words != "":
				typed = append(typed, words)
			}
		}
	}
	if r.byHarness || !isHuman(r.origin) || len(typed) == 0 {
		return
	}
	words := strings.Join(typed, "\n")
	// Built-in commands put their name first; only newer versions also mark them.
	if strings.HasPrefix(words, "<command-name>") && r.origin == "" {
		return
	}
	header.Own = header.Own || !f.Spoken && IsOwnPrompt(words)
	f.message(r.base, words, channel, emit)
}

func (f *claudeFormat) message(event Event, words string, channel Channel, emit func(Event)) {
	event.Kind = Message
	event.Text, event.Channel = typedByPerson(words, channel)
	if event.Text != "" && !event.Subagent && !f.Queue.repeats(event) {
		emit(event)
	}
}
