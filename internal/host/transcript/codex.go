package transcript

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// codexFormat reads the rollouts of Codex CLI. Most things are in them twice, as
// what the model saw (response_item) and as what the screen showed (event_msg).
type codexFormat struct {
	// Trail is a digest of the turn so far, from which records get their identity. Their
	// timestamps cannot give it, since a fork stamps its copies anew, and many have no id.
	Trail string `json:"trail,omitempty"`
	Turn  string `json:"turn,omitempty"`
	Dir   string `json:"dir,omitempty"`

	Forked bool `json:"forked,omitempty"`
	// Spawned is when a subagent began. Turns from before are Inherited from its parent.
	Spawned   string `json:"spawned,omitempty"`
	Inherited bool   `json:"inherited,omitempty"`

	InTurn  bool `json:"in_turn,omitempty"`
	Working bool `json:"working,omitempty"`
	Stopped bool `json:"stopped,omitempty"`

	Said    codexEchoes `json:"said,omitempty"`
	Replied codexEchoes `json:"replied,omitempty"`
	Calls   codexCalls  `json:"calls"`
	Total   Tokens      `json:"total"`
}

// codexLine is a record being decoded.
type codexLine struct {
	fields jsonFields // of the payload
	base   Event
	header *Header
	emit   func(Event)
}

var (
	codexIdleRecords = []string{
		"compacted", "world_state", "token_usage_record", "inter_agent_communication", "inter_agent_communication_metadata",
	}
	codexIdleItems = []string{
		"reasoning", "ghost_snapshot", "compaction", "compaction_summary", "context_compaction", "agent_message",
		"tool_search_call", "tool_search_output", "image_generation_call",
	}
)

func (f *codexFormat) decode(line string, header *Header, emit func(Event)) bool {
	record := fieldsOf(value(line))
	l := codexLine{fields: fieldsOf(record.raw("payload")), header: header}
	l.base = Event{Time: parseTime(record.text("timestamp")), Dir: cmp.Or(f.Dir, header.Dir)}
	l.emit = func(event Event) {
		if !f.Inherited {
			emit(event)
		}
	}
	if f.Trail == "" { // all that tells apart the pieces of rollouts that have lost their first line
		f.Trail = digestOf(record.text("timestamp"))
	}
	switch kind := record.text("type"); kind {
	case "session_meta":
		f.meta(l)
	case "turn_context":
		f.enterTurn(l.fields.text("turn_id"))
		f.Dir = cmp.Or(keptName(l.fields.text("cwd")), f.Dir)
	case "event_msg":
		f.event(l)
	case "response_item":
		return f.item(l, record.raw("metadata"))
	default:
		return slices.Contains(codexIdleRecords, kind)
	}
	return true
}

func (f *codexFormat) meta(l codexLine) {
	id, origin, source := l.fields.text("id"), l.fields.text("forked_from_id"), l.fields.raw("source")
	// A fork goes on with a copy of its origin's first line, and so with the same trail.
	f.Trail = digestOf(cmp.Or(origin, id, f.Trail))
	if l.header.Session != "" {
		return
	}
	parent := cmp.Or(l.fields.text("parent_thread_id"), source.get("subagent.thread_spawn.parent_thread_id").Str)
	l.header.Subagent = parent != "" || source.get("subagent").Exists()
	l.header.Session = keptName(id)
	if l.header.Subagent {
		// session_id names the session at the top, also for the subagent of a subagent.
		if top := l.fields.text("session_id"); top != "" && top != id {
			parent = top
		}
		l.header.Session, f.Spawned = keptName(cmp.Or(parent, id)), uuidTime(id)
	}
	l.header.Dir = cmp.Or(l.header.Dir, keptName(l.fields.text("cwd")))
	l.header.Branch = keptName(l.fields.raw("git").get("branch").Str)
	f.Forked = origin != ""
}

// uuidTime is the part of a version 7 UUID that sorts by time, or "".
func uuidTime(id string) string {
	if !isUUID(id) || id[14] != '7' {
		return ""
	}
	return strings.Clone(id[:13])
}

func (f *codexFormat) enterTurn(id string) {
	turn := digestOf(id)
	if id == "" || turn == f.Turn {
		return
	}
	if isUUID(id) {
		f.Trail = turn
	}
	began := uuidTime(id)
	f.Turn, f.Working, f.Inherited = turn, false, f.Forked && began != "" && began < f.Spawned
}

// event takes every type as known: there are dozens, and they only repeat or decorate the items.
func (f *codexFormat) event(l codexLine) {
	switch l.fields.text("type") {
	case "task_started", "turn_started":
		f.enterTurn(l.fields.text("turn_id"))
		f.InTurn, f.Working = true, false
	case "task_complete", "turn_complete":
		f.endTurn()
	case "turn_aborted":
		if reason := l.fields.text("reason"); reason == "interrupted" || reason == "" {
			f.interrupt(l, "")
		}
		f.endTurn()
	case "user_message":
		if kind := l.fields.text("kind"); kind == "" || kind == "plain" {
			f.message(l, codexTyped(l.fields.text("message")), fromEvent)
		}
	case "agent_message":
		f.reply(l, strings.TrimSpace(l.fields.text("message")), fromEvent)
	case "item_completed":
		l.fields = fieldsOf(l.fields.raw("item"))
		f.completed(l)
	case "exec_command_end", "patch_apply_end":
		f.ended(l, l.fields.text("call_id"))
	case "token_count":
		f.usage(l)
	case "thread_name_updated":
		if name := l.fields.text("thread_name"); name != "" {
			event := f.aside(l, Title, name)
			event.Text = name
			l.emit(event)
		}
	}
}

func (f *codexFormat) completed(l codexLine) {
	l.base.UUID = l.fields.text("id")
	switch l.fields.text("type") {
	case "UserMessage":
		f.message(l, codexTypedBlocks(l.fields.raw("content"), nil), fromCompletion)
	case "AgentMessage":
		f.reply(l, codexText(l.fields.raw("content")), fromCompletion)
	case "CommandExecution", "FileChange":
		f.ended(l, l.base.UUID)
	}
}

func (f *codexFormat) item(l codexLine, metadata value) bool {
	l.base.UUID = l.fields.text("id")
	switch kind := l.fields.text("type"); kind {
	case "message":
		content := l.fields.raw("content")
		if role := l.fields.text("role"); role == "user" {
			kinds := l.fields.raw("internal_chat_message_metadata_passthrough").get("content_item_kinds")
			f.message(l, codexTypedBlocks(content, kinds.Array()), fromModel)
		} else if role == "assistant" && !metadata.get("compaction_output").Bool() {
			f.reply(l, codexText(content), fromModel)
		}
	case "function_call", "custom_tool_call", "local_shell_call", "web_search_call":
		f.call(l, kind)
	case "function_call_output", "custom_tool_call_output":
		f.output(l)
	default:
		return slices.Contains(codexIdleItems, kind)
	}
	return true
}

// step starts an event that every kind of rollout has at the same place, and adds it to the trail.
func (f *codexFormat) step(l codexLine, kind Kind, key string) Event {
	event := f.aside(l, kind, key)
	f.Trail = event.Record
	return event
}

// aside starts an event that some rollouts lack, or have elsewhere.
func (f *codexFormat) aside(l codexLine, kind Kind, key string) Event {
	event := l.base
	event.Kind, event.Record = kind, digestOf(f.Trail, strconv.Itoa(int(kind)), key)
	return event
}

func (f *codexFormat) endTurn() {
	f.InTurn, f.Working, f.Said = false, false, nil
}

// interrupt emits once for the aborted calls and the aborted turn of one press of a key.
func (f *codexFormat) interrupt(l codexLine, callID string) {
	if !f.Stopped {
		event := f.aside(l, Interrupt, f.Turn)
		event.CallID = callID
		l.emit(event)
	}
	f.Stopped, f.Working = true, false
}

func (f *codexFormat) usage(l codexLine) {
	info := l.fields.raw("info")
	total, last := codexTokens(info.get("total_token_usage")), codexTokens(info.get("last_token_usage"))
	if total == (Tokens{}) {
		return
	}
	spent := total.since(f.Total)
	// A fork counts on from its origin's total, and a resumed session may count anew.
	if (f.Forked && f.Total == Tokens{} || total.Output < f.Total.Output) && last != (Tokens{}) {
		spent = last
	}
	if f.Total = total; spent != (Tokens{}) {
		event := f.aside(l, Usage, strconv.FormatInt(total.Input+total.Output+total.CacheRead+total.CacheWrite, 10))
		event.Tokens = spent
		l.emit(event)
	}
}

func codexTokens(usage gjson.Result) Tokens {
	read, written := usage.Get("cached_input_tokens").Int(), usage.Get("cache_write_input_tokens").Int()
	return Tokens{usage.Get("input_tokens").Int() - read - written, usage.Get("output_tokens").Int(), read, written}.since(Tokens{})
}

// jsonFields are the members of an object, found in one pass and not yet decoded.
type jsonFields []jsonField

type jsonField struct {
	name  string
	value value
}

func fieldsOf(object value) jsonFields {
	fields := make(jsonFields, 0, 8)
	for name, v := range object.members() {
		fields = append(fields, jsonField{name, v})
	}
	return fields
}

func (fields jsonFields) raw(name string) value {
	for _, field := range fields {
		if field.name == name {
			return field.value
		}
	}
	return ""
}

func (fields jsonFields) text(name string) string { return fields.raw(name).text() }

func digestOf(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = io.WriteString(hash, part+"\x00")
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

// keptName prepares an id or a path for the saved state. One of absurd length is dropped.
func keptName(s string) string {
	if len(s) > 1024 {
		return ""
	}
	return strings.Clone(strings.ToValidUTF8(s, "\ufffd"))
}
