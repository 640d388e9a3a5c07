package codex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
	"mull/internal/text/redact"
)

// decoder reads a rollout. Most things are in it twice: as what the model saw (response_item)
// and as what the screen showed (event_msg).
type decoder struct {
	// Trail is a digest of the turn so far, from which records get their identity. Their
	// timestamps cannot give it, since a fork stamps its copies anew, and many have no id.
	Trail string `json:"trail,omitempty"`
	// Turn is a digest of the current turn's id, and Dir the folder that it runs in.
	Turn string `json:"turn,omitempty"`
	Dir  string `json:"dir,omitempty"`

	// Scripted is set for a session that a program or a schedule began.
	Scripted bool `json:"scripted,omitempty"`
	Forked   bool `json:"forked,omitempty"`
	// Spawned is when a subagent began. Turns from before are Inherited from its parent.
	Spawned   string `json:"spawned,omitempty"`
	Inherited bool   `json:"inherited,omitempty"`

	InTurn bool `json:"in_turn,omitempty"`
	// Working is set while a message would reach the agent in the middle of its work.
	Working bool `json:"working,omitempty"`
	// Stopped is set from an interrupt until the conversation goes on.
	Stopped bool `json:"stopped,omitempty"`

	Said    echoes `json:"said,omitempty"`
	Replied echoes `json:"replied,omitempty"`
	Calls   calls  `json:"calls"`
	// Total is the session's running count.
	Total transcript.Tokens `json:"total"`
}

// record is a line being decoded.
type record struct {
	payload rawjson.Object
	// base holds what all the events of the record share.
	base   transcript.Event
	header *transcript.Header
	emit   func(transcript.Event)
}

// These types of records and of items say nothing about the work.
var (
	bookkeepingRecords = []string{
		"compacted", "world_state", "token_usage_record",
		"inter_agent_communication", "inter_agent_communication_metadata",
	}
	bookkeepingItems = []string{
		"reasoning", "ghost_snapshot", "compaction", "compaction_summary", "context_compaction", "agent_message",
		"additional_tools", "tool_search_call", "tool_search_output", "image_generation_call",
	}
)

// Decode reads one record.
func (d *decoder) Decode(line transcript.Line, header *transcript.Header, emit func(transcript.Event)) bool {
	fields := line.Record.Object()
	stamp := fields.Text("timestamp")
	r := record{
		payload: fields.Get("payload").Object(),
		base:    transcript.Event{Time: transcript.ParseTime(stamp), Dir: cmp.Or(d.Dir, header.Dir)},
		header:  header,
		emit: func(event transcript.Event) {
			if !d.Inherited {
				event.ByMachine = d.Scripted && event.IsUserAct()
				emit(event)
			}
		},
	}
	// Nothing but the time tells apart the pieces of rollouts that have lost their first line.
	if d.Trail == "" {
		d.Trail = transcript.Digest(stamp)
	}
	switch kind := fields.Text("type"); kind {
	case "session_meta":
		d.sessionMeta(r)
	case "turn_context":
		d.enterTurn(r.payload.Text("turn_id"))
		d.Dir = cmp.Or(transcript.KeptName(r.payload.Text("cwd")), d.Dir)
	case "event_msg":
		d.screenEvent(r)
	case "response_item":
		return d.modelItem(r, fields.Get("metadata"))
	default:
		return slices.Contains(bookkeepingRecords, kind)
	}
	return true
}

func (d *decoder) sessionMeta(r record) {
	id := r.payload.Text("id")
	origin := r.payload.Text("forked_from_id")
	// A fork goes on with a copy of its origin's first line, and so with the same trail.
	d.Trail = transcript.Digest(cmp.Or(origin, id, d.Trail))
	if r.header.Session != "" {
		return
	}
	d.Forked = origin != ""
	d.Scripted = isScripted(r.payload)

	subagent := r.payload.Get("source").Get("subagent")
	parent := cmp.Or(r.payload.Text("parent_thread_id"), subagent.Get("thread_spawn", "parent_thread_id").Text())
	r.header.Subagent = parent != "" || subagent.Exists()
	session := id
	if r.header.Subagent {
		// session_id names the session at the top, also for the subagent of a subagent.
		if top := r.payload.Text("session_id"); top != "" && top != id {
			parent = top
		}
		session = cmp.Or(parent, id)
		d.Spawned = uuidTime(id)
	}
	r.header.Session = transcript.KeptName(session)
	r.header.Dir = cmp.Or(r.header.Dir, transcript.KeptName(r.payload.Text("cwd")))
	repository := r.payload.Get("git").Object()
	r.header.Branch = transcript.KeptName(repository.Text("branch"))
	r.header.Commit = transcript.KeptName(repository.Text("commit_hash"))
	// An address may hold a token, and the header is saved.
	r.header.Remote = transcript.KeptName(redact.Text(repository.Text("repository_url")))
}

// isScripted reads a session's first record. Only a thread that is marked as the user's, or not at all, is a person's.
func isScripted(meta rawjson.Object) bool {
	isHeadless := meta.Text("originator") == "codex_exec" || slices.Contains([]string{"exec", "mcp"}, meta.Text("source"))
	return isHeadless || !slices.Contains([]string{"", "user"}, meta.Text("thread_source"))
}

// uuidTime is the part of a version 7 UUID that sorts by time, or "".
func uuidTime(id string) string {
	const timeLength = len("01234567-89ab")
	if !transcript.IsUUID(id) || id[timeLength+1] != '7' {
		return ""
	}
	return strings.Clone(id[:timeLength])
}

func (d *decoder) enterTurn(id string) {
	turn := transcript.Digest(id)
	if id == "" || turn == d.Turn {
		return
	}
	if transcript.IsUUID(id) {
		d.Trail = turn
	}
	began := uuidTime(id)
	d.Turn = turn
	d.Working = false
	d.Inherited = d.Forked && began != "" && began < d.Spawned
}

func (d *decoder) endTurn() {
	d.InTurn = false
	d.Working = false
	d.Said = nil
}

// screenEvent takes every type as known: there are dozens, and they only repeat or decorate the items.
func (d *decoder) screenEvent(r record) {
	switch r.payload.Text("type") {
	case "task_started", "turn_started":
		d.enterTurn(r.payload.Text("turn_id"))
		d.InTurn = true
		d.Working = false
	case "task_complete", "turn_complete":
		d.endTurn()
	case "turn_aborted":
		if reason := r.payload.Text("reason"); reason == "interrupted" || reason == "" {
			d.interrupt(r, "")
		}
		d.endTurn()
	case "user_message":
		if kind := r.payload.Text("kind"); kind == "" || kind == "plain" {
			d.message(r, typedByPerson(r.payload.Text("message")), fromEvent)
		}
	case "agent_message":
		d.reply(r, strings.TrimSpace(r.payload.Text("message")), fromEvent)
	case "item_completed":
		r.payload = r.payload.Get("item").Object()
		d.completedItem(r)
	case "exec_command_end", "patch_apply_end":
		d.callEnded(r, r.payload.Text("call_id"))
	case "token_count":
		d.usage(r)
	case "thread_name_updated":
		if name := r.payload.Text("thread_name"); name != "" {
			event := d.sideEvent(r, transcript.Title, name)
			event.Text = name
			r.emit(event)
		}
	}
}

func (d *decoder) completedItem(r record) {
	r.base.UUID = r.payload.Text("id")
	switch r.payload.Text("type") {
	case "UserMessage":
		d.message(r, typedBlocks(r.payload.Get("content"), nil), fromCompletion)
	case "AgentMessage":
		d.reply(r, contentText(r.payload.Get("content")), fromCompletion)
	case "CommandExecution", "FileChange":
		d.callEnded(r, r.base.UUID)
	}
}

func (d *decoder) modelItem(r record, metadata rawjson.Value) (known bool) {
	r.base.UUID = r.payload.Text("id")
	switch kind := r.payload.Text("type"); kind {
	case "message":
		d.modelMessage(r, metadata)
	case "function_call", "custom_tool_call", "local_shell_call", "web_search_call":
		d.call(r, kind)
	case "function_call_output", "custom_tool_call_output":
		d.output(r)
	default:
		return slices.Contains(bookkeepingItems, kind)
	}
	return true
}

// trailEvent starts an event that every kind of rollout has at the same place, and adds it to the trail.
func (d *decoder) trailEvent(r record, kind transcript.Kind, key string) transcript.Event {
	event := d.sideEvent(r, kind, key)
	d.Trail = event.Record
	return event
}

// sideEvent starts an event that some rollouts lack or have elsewhere, and so leaves the trail alone.
func (d *decoder) sideEvent(r record, kind transcript.Kind, key string) transcript.Event {
	event := r.base
	event.Kind = kind
	event.Record = transcript.Digest(d.Trail, strconv.Itoa(int(kind)), key)
	return event
}

// interrupt emits one event for one press of a key, although that aborts both the calls and the turn.
func (d *decoder) interrupt(r record, callID string) {
	if !d.Stopped {
		event := d.sideEvent(r, transcript.Interrupt, d.Turn)
		event.CallID = callID
		r.emit(event)
	}
	d.Stopped = true
	d.Working = false
}

func (d *decoder) usage(r record) {
	var none transcript.Tokens
	info := r.payload.Get("info")
	total := tokensOf(info.Get("total_token_usage"))
	if total == none {
		return
	}
	spent := total.Since(d.Total)
	// A fork counts on from its origin's total, and a resumed session may count anew.
	isFirstOfFork := d.Forked && d.Total == none
	hasRestarted := total.Output < d.Total.Output
	last := tokensOf(info.Get("last_token_usage"))
	if (isFirstOfFork || hasRestarted) && last != none {
		spent = last
	}
	d.Total = total
	if spent == none {
		return
	}
	sum := total.Input + total.Output + total.CacheRead + total.CacheWrite
	event := d.sideEvent(r, transcript.Usage, strconv.FormatInt(sum, 10))
	event.Tokens = spent
	r.emit(event)
}

// tokensOf takes the cached tokens out of the input, where Codex counts them too.
func tokensOf(usage rawjson.Value) transcript.Tokens {
	counts := usage.Object()
	read := counts.Get("cached_input_tokens").Int()
	written := counts.Get("cache_write_input_tokens").Int()
	return transcript.Tokens{
		Input:      max(0, counts.Get("input_tokens").Int()-read-written),
		Output:     max(0, counts.Get("output_tokens").Int()),
		CacheRead:  max(0, read),
		CacheWrite: max(0, written),
	}
}
