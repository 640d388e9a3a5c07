package transcript

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"syscall"

	"github.com/tidwall/gjson"

	"mull/internal/safefile"
)

const (
	// backlogLimit is how far back ActivitySince reaches, so that a hook that meets
	// a long session for the first time is as quick as on a short one.
	backlogLimit = safefile.MB
	// longestLine is far above any prompt or error; longer lines are tool output.
	longestLine = 256 << 10
)

// Activity counts what happened in a part of a session.
type Activity struct {
	Prompts, Interrupts, Rejections, Failures int
	// Reflected is set if the agent itself ran the reflection skill.
	Reflected bool
}

// ActivitySince reads the whole lines of a Claude Code transcript after offset, and
// returns the offset to go on from. A transcript that has shrunk is followed from its new end.
func ActivitySince(path string, offset int64) (Activity, int64, error) {
	var activity Activity
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return activity, offset, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return activity, offset, err
	}
	// Starting inside a line is harmless: its rest is not JSON.
	offset = min(info.Size(), max(offset, info.Size()-backlogLimit, 0))
	unread := info.Size() - offset
	lines := bufio.NewReaderSize(io.NewSectionReader(file, offset, unread), int(min(longestLine, unread+1)))
	for {
		line, err := lines.ReadSlice('\n')
		if err != nil && len(line) < longestLine {
			return activity, offset, nil // the end, or half a line that the next call will read whole
		}
		offset += int64(len(line))
		activity.count(line)
	}
}

func (a *Activity) count(line []byte) {
	// Most bytes are in other records and in tool results that went well, which need no parsing.
	has := func(s string) bool { return bytes.Contains(line, []byte(s)) }
	kind := gjson.GetBytes(line, "type").Str
	if kind == "assistant" && has(`reflection"`) && gjson.GetBytes(line, `message.content.#(name=="Skill").input.skill`).Str == "reflection" {
		a.Reflected = true
	}
	if worthParsing := kind == "user" && (!has(`tool_use_id"`) || has(`"is_error":true`) || has(`"is_error": true`)) ||
		kind == "attachment" && has("queued_command"); !worthParsing {
		return
	}
	switch r, _ := parseClaudeRecord(bytes.TrimPrefix(line, []byte("\ufeff"))); {
	case r.friction == interrupt:
		a.Interrupts++
	case r.friction == rejection:
		a.Rejections++
	case r.friction == failure:
		a.Failures++
	case r.prompt != "":
		a.Prompts++
	}
}
