package transcript

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/text"
)

// codexSource is a kind of record that words can come in. A rollout may use any of them, in any order.
type codexSource uint8

const (
	fromModel      codexSource = 1 << iota // response_item
	fromEvent                              // user_message, agent_message
	fromCompletion                         // item_completed
)

// codexEchoes holds the latest words that may yet come again from another source.
type codexEchoes []codexEcho

type codexEcho struct {
	Digest  string      `json:"digest"`
	Sources codexSource `json:"sources"`
}

// first returns the digest of words that are new. The same words from the same source are new again.
func (e *codexEchoes) first(words string, source codexSource) (digest string, ok bool) {
	const kept = 8
	digest = digestOf(strings.Join(strings.Fields(words), "")) // the sources join blocks differently
	for i, echo := range *e {
		if echo.Digest == digest && echo.Sources&source == 0 {
			(*e)[i].Sources |= source
			return "", false
		}
	}
	*e = append((*e)[max(0, len(*e)+1-kept):], codexEcho{digest, source})
	return digest, true
}

func (f *codexFormat) message(l codexLine, words string, source codexSource) {
	if words == "" || isBareCommand(words) {
		return
	}
	digest, ok := f.Said.first(words, source)
	if !ok {
		return
	}
	event := f.step(l, Message, digest)
	event.Text, event.Channel = words, Prompt
	if f.Working {
		event.Channel = MidTurn
	}
	if f.Replied, f.Stopped = nil, false; !l.header.Subagent {
		l.emit(event)
	}
}

func (f *codexFormat) reply(l codexLine, words string, source codexSource) {
	if words == "" {
		return
	}
	if digest, ok := f.Replied.first(words, source); ok {
		event := f.step(l, Reply, digest)
		event.Text = words
		// Where turns are not marked, a reply may be the end of one.
		f.Said, f.Stopped, f.Working = nil, false, f.InTurn && l.fields.text("phase") != "final_answer"
		l.emit(event)
	}
}

var bareCommand = text.Pattern(`^/[\w:-]+$`)

func isBareCommand(words string) bool {
	return strings.HasPrefix(words, "/") && bareCommand().MatchString(words)
}

// codexText is a string, or the texts of a list of blocks, whose types vary.
func codexText(content value) string {
	if !content.isList() {
		return content.text()
	}
	var parts []string
	for _, block := range content.members() {
		if part := fieldsOf(block).text("text"); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

// codexTypedBlocks is the person's part of a user message. Newer versions list the kinds of its blocks.
func codexTypedBlocks(content value, kinds []gjson.Result) string {
	if !content.isList() {
		return codexTyped(content.text())
	}
	var parts []string
	for _, block := range content.members() {
		kind := "unknown"
		if len(kinds) > 0 {
			kind, kinds = kinds[0].Str, kinds[1:]
		}
		if kind != "unknown" && !strings.HasPrefix(kind, "user.") {
			continue
		}
		if part := codexTyped(fieldsOf(block).text("text")); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "\n")
}

var (
	// codexOpenings start the texts that Codex sends in the person's name.
	codexOpenings = []string{
		"# AGENTS.md instructions", "Another language model started to solve this problem", "<image name=", "<image>", "</image>",
		"Warning: apply_patch was requested via", "Warning: The maximum number of unified exec", "Warning: Your account was flagged",
	}
	// Codex's own elements have a name in snake case, which tells them from pasted HTML. These are the exceptions.
	codexTags = []string{"skill", "permissions", "INSTRUCTIONS", "heartbeat", "in-app-browser-context"}
)

// codexTyped strips what Codex and editors put before a person's words, or in their place.
func codexTyped(words string) string {
	words = strings.TrimSpace(words)
	for strings.HasPrefix(words, "<") {
		tag := words[1:max(1, strings.IndexAny(words, " >\n"))]
		if !strings.Contains(tag, "_") && !slices.Contains(codexTags, tag) {
			break
		}
		_, closing, closed := strings.Cut(words, "</"+tag)
		if !closed {
			break
		}
		_, words, _ = strings.Cut(closing, ">")
		words = strings.TrimSpace(words)
	}
	if slices.ContainsFunc(codexOpenings, func(opening string) bool { return strings.HasPrefix(words, opening) }) {
		return ""
	}
	if strings.HasPrefix(words, "#") {
		for _, heading := range []string{"## My request for Codex:", "## My request:"} {
			if at := strings.LastIndex(words, heading); at >= 0 {
				return strings.TrimSpace(words[at+len(heading):])
			}
		}
	}
	return words
}
