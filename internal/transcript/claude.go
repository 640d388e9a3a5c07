package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// record is one line of a Claude Code transcript. At most one of prompt and reply is set.
type record struct {
	id, parent    string
	prompt, reply string
	friction      friction
}

type friction int

const (
	smooth friction = iota
	interrupt
	rejection
	failure
)

func frictionIn(entry gjson.Result) friction {
	content := entry.Get("message.content")
	failed := content.Get(`#(is_error==true)`)
	switch {
	case entry.Get("toolDenialKind").Str == "user-rejected", strings.HasPrefix(failed.Get("content").Str, "The user doesn't want to proceed"):
		return rejection
	case failed.Exists():
		return failure
	// The marker "… for tool use" only repeats a rejection.
	case strings.HasPrefix(blockText(content), "[Request interrupted by user]"):
		return interrupt
	}
	return smooth
}

// harnessPrefixes start user records that no person typed. Older versions mark them in no other way.
var harnessPrefixes = []string{
	"[Request interrupted", "<local-command-", "<bash-", "<task-notification>", "<system-reminder>",
}

func parseClaudeRecord(line []byte) (record, bool) {
	if !gjson.ValidBytes(line) {
		return record{}, false
	}
	entry := gjson.ParseBytes(line)
	if entry.Get("isSidechain").Bool() {
		return record{}, false
	}
	r := record{id: entry.Get("uuid").Str, parent: cmp.Or(entry.Get("parentUuid").Str, entry.Get("logicalParentUuid").Str)}
	switch entry.Get("type").Str {
	case "user":
		if !entry.Get("isMeta").Bool() && !entry.Get("isCompactSummary").Bool() && entry.Get("rowSource").Str != "local" {
			r.prompt = cmp.Or(entry.Get("userFeedback").Str, typedText(entry, "message.content"))
		}
		r.friction = frictionIn(entry)
	case "attachment":
		if attachment := entry.Get("attachment"); attachment.Get("type").Str == "queued_command" {
			r.prompt = typedText(attachment, "prompt")
		}
	case "assistant":
		if !entry.Get("isApiErrorMessage").Bool() {
			r.reply = blockText(entry.Get("message.content"))
		}
	}
	return r, true
}

func typedText(entry gjson.Result, path string) string {
	if origin := entry.Get("origin.kind").Str; origin != "" && origin != "human" {
		return ""
	}
	typed := blockText(entry.Get(path))
	for _, prefix := range harnessPrefixes {
		if strings.HasPrefix(typed, prefix) {
			return ""
		}
	}
	if strings.HasPrefix(typed, "<command-") {
		return strings.TrimSpace(tagged(typed, "command-name") + " " + tagged(typed, "command-args"))
	}
	return typed
}

func tagged(s, tag string) string {
	_, rest, _ := strings.Cut(s, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return inside
}

func blockText(content gjson.Result) string {
	if !content.IsArray() {
		return strings.TrimSpace(content.Str)
	}
	var parts []string
	for _, block := range content.Array() {
		if part := block.Get("text").Str; block.Get("type").Str == "text" && !strings.HasPrefix(part, "<system-reminder>") {
			parts = append(parts, part)
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}
