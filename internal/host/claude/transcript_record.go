package claude

import (
	"cmp"
	"iter"

	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
)

// record holds the fields of a transcript's line that mull reads.
type record struct {
	kind, session, branch string
	// byHarness is set for a record that Claude Code made up, in the name of the person or of the model.
	byHarness bool
	// isMeta is set for one that only the model sees, and isLocal for one that needed no model.
	isMeta, isLocal bool
	sender          sender

	message, attachment rawjson.Value
	subtype             string
	// These tell how a tool call ended.
	toolResult, ending rawjson.Value
	refusal            refusal

	// base holds what all the events of the record share.
	base transcript.Event
}

func parseRecord(line rawjson.Value) record {
	var r record
	for name, value := range line.Members() {
		switch name {
		case "type":
			r.kind = value.Text()
		case "uuid":
			r.base.UUID = value.Text()
		case "sessionId":
			r.session = value.Text()
		case "gitBranch":
			r.branch = value.Text()
		case "timestamp":
			r.base.Time = transcript.ParseTime(value.Text())
		case "cwd":
			r.base.Dir = value.Text()
		case "isSidechain":
			r.base.Subagent = value.IsTrue()
		case "isCompactSummary", "isApiErrorMessage":
			r.byHarness = r.byHarness || value.IsTrue()
		case "isMeta":
			r.isMeta = value.IsTrue()
		case "rowSource":
			r.byHarness = r.byHarness || value == `"hook"`
			r.isLocal = value == `"local"`
		case "origin":
			r.sender.origin = value.Get("kind").Text()
		case "entrypoint":
			r.sender.entrypoint = value.Text()
		case "promptSource":
			r.sender.promptSource = value.Text()
		case "turnOrigin":
			r.sender.turnOrigin = value.Text()
		case "subtype":
			r.subtype = value.Text()
		case "message":
			r.message = value
		case "attachment":
			r.attachment = value
		case "toolUseResult":
			r.toolResult = value
		case "toolDenialKind":
			r.refusal.kind = value.Text()
		case "toolDenialBeforeRun":
			r.refusal.beforeRun = value.IsTrue()
		case "toolDenialByPerson":
			r.refusal.byPerson = value.IsTrue()
		case "permissionDecision":
			r.refusal.decision = value
		case "userFeedback":
			r.refusal.feedback = value.Text()
		case "toolCallEnded":
			r.ending = value
		}
	}
	r.base.Record = cmp.Or(r.base.UUID, string(line))
	return r
}

// event starts an event of the record.
func (r *record) event(kind transcript.Kind) transcript.Event {
	event := r.base
	event.Kind = kind
	return event
}

// block is one part of a message: text, a tool call or a tool's result.
type block struct {
	kind, callID, tool  string
	text, input, output rawjson.Value
	failed              bool
}

// blocksOf takes content that is plain text as one text block.
func blocksOf(content rawjson.Value) iter.Seq[block] {
	return func(yield func(block) bool) {
		if !content.IsList() {
			yield(block{kind: "text", text: content})
			return
		}
		for item := range content.Items() {
			if !yield(parseBlock(item)) {
				return
			}
		}
	}
}

func parseBlock(item rawjson.Value) block {
	var b block
	for name, value := range item.Members() {
		switch name {
		case "type":
			b.kind = value.Text()
		case "id", "tool_use_id":
			b.callID = value.Text()
		case "name":
			b.tool = value.Text()
		case "text":
			b.text = value
		case "input":
			b.input = value
		case "content":
			b.output = value
		case "is_error":
			b.failed = value.IsTrue()
		}
	}
	return b
}
