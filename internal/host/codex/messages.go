package codex

import (
	"slices"
	"strings"

	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
)

// carrier is a kind of record that words can come in. A rollout may use any of them, in any order.
type carrier uint8

const (
	fromModel      carrier = 1 << iota // response_item
	fromEvent                          // user_message, agent_message
	fromCompletion                     // item_completed
)

// echoes holds the latest words that may yet come again in another carrier.
type echoes []echo

type echo struct {
	Digest string `json:"digest"`
	// Carriers is the set of those that the words have come in.
	Carriers carrier `json:"sources"`
}

// note takes words, and returns their digest if they are new. The same words in the same carrier are new again.
func (e *echoes) note(words string, from carrier) (digest string, isNew bool) {
	const kept = 8
	// Spaces are left out, since the carriers join a message's blocks differently.
	digest = transcript.Digest(strings.Join(strings.Fields(words), ""))
	for i, known := range *e {
		if known.Digest == digest && known.Carriers&from == 0 {
			(*e)[i].Carriers |= from
			return "", false
		}
	}
	*e = append(*e, echo{Digest: digest, Carriers: from})
	if len(*e) > kept {
		*e = (*e)[1:]
	}
	return digest, true
}

// modelMessage reads a message as the model saw it.
func (d *decoder) modelMessage(r record, metadata rawjson.Value) {
	content := r.payload.Get("content")
	switch r.payload.Text("role") {
	case "user":
		kinds := r.payload.Get("internal_chat_message_metadata_passthrough").Get("content_item_kinds")
		d.message(r, typedBlocks(content, slices.Collect(kinds.Items())), fromModel)
	case "assistant":
		if !metadata.Get("compaction_output").IsTrue() {
			d.reply(r, contentText(content), fromModel)
		}
	}
}

func (d *decoder) message(r record, words string, from carrier) {
	if words == "" || transcript.IsBareCommand(words) {
		return
	}
	digest, isNew := d.Said.note(words, from)
	if !isNew {
		return
	}
	event := d.trailEvent(r, transcript.Message, digest)
	event.Text = words
	event.Channel = transcript.Prompt
	if d.Working {
		event.Channel = transcript.MidTurn
	} else if opensWithAny(words, handoffOpenings) {
		event.Channel = transcript.Handoff
	}
	d.Replied = nil
	d.Stopped = false
	if !r.header.Subagent {
		r.emit(event)
	}
}

func (d *decoder) reply(r record, words string, from carrier) {
	if words == "" {
		return
	}
	digest, isNew := d.Replied.note(words, from)
	if !isNew {
		return
	}
	event := d.trailEvent(r, transcript.Reply, digest)
	event.Text = words
	d.Said = nil
	d.Stopped = false
	// Where turns are not marked, a reply may be the end of one.
	d.Working = d.InTurn && r.payload.Text("phase") != "final_answer"
	r.emit(event)
}

// contentText is a string, or the texts of a list of blocks, whose types vary.
func contentText(content rawjson.Value) string {
	if !content.IsList() {
		return content.Text()
	}
	var parts []string
	for block := range content.Items() {
		if part := block.Get("text").Text(); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

// typedBlocks is the person's part of a user message. Newer versions list the kinds of its blocks.
func typedBlocks(content rawjson.Value, kinds []rawjson.Value) string {
	if !content.IsList() {
		return typedByPerson(content.Text())
	}
	var parts []string
	for i, block := range slices.Collect(content.Items()) {
		if i < len(kinds) && !mayBeTyped(kinds[i].Text()) {
			continue
		}
		if part := typedByPerson(block.Get("text").Text()); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "\n")
}

func mayBeTyped(blockKind string) bool {
	return blockKind == "unknown" || strings.HasPrefix(blockKind, "user.")
}

var (
	// harnessOpenings start the texts that Codex sends in the person's name.
	harnessOpenings = []string{
		"# AGENTS.md instructions", "Another language model started to solve this problem",
		"<image name=", "<image>", "</image>",
		"Warning: apply_patch was requested via", "Warning: The maximum number of unified exec",
		"Warning: Your account was flagged",
	}
	// Codex's own elements have a name in snake case, which tells them from pasted HTML. These are the exceptions.
	harnessTags = []string{"skill", "permissions", "INSTRUCTIONS", "heartbeat", "in-app-browser-context"}
	// handoffOpenings start a plan that the agent wrote and the person accepted.
	handoffOpenings = []string{"PLEASE IMPLEMENT THIS PLAN:"}
	// requestHeadings stand between the context that an editor adds and the person's words.
	requestHeadings = []string{"## My request for Codex:", "## My request:"}
)

// typedByPerson strips what Codex and editors put before a person's words, or in their place.
func typedByPerson(words string) string {
	words = withoutLeadingElements(strings.TrimSpace(words))
	if opensWithAny(words, harnessOpenings) {
		return ""
	}
	if strings.HasPrefix(words, "#") {
		for _, heading := range requestHeadings {
			if at := strings.LastIndex(words, heading); at >= 0 {
				return strings.TrimSpace(words[at+len(heading):])
			}
		}
	}
	return words
}

func withoutLeadingElements(words string) string {
	for strings.HasPrefix(words, "<") {
		tagEnd := strings.IndexAny(words, " >\n")
		if tagEnd < 0 {
			break
		}
		tag := words[1:tagEnd]
		if !strings.Contains(tag, "_") && !slices.Contains(harnessTags, tag) {
			break
		}
		_, closing, isClosed := strings.Cut(words, "</"+tag)
		if !isClosed {
			break
		}
		_, rest, _ := strings.Cut(closing, ">")
		words = strings.TrimSpace(rest)
	}
	return words
}

func opensWithAny(s string, openings []string) bool {
	return slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(s, opening) })
}
