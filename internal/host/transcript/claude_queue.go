package transcript

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"mull/internal/text/redact"
)

// MaxMessageLength is how much of a message is worth keeping; the rest is a paste.
const MaxMessageLength = 8000

// claudeQueue follows what is typed while the agent works. Older versions record such
// a message only as it enters the queue, and later that the queue's head was taken.
type claudeQueue struct {
	Waiting []queued `json:"waiting,omitempty"`
	// Taken are the messages given out since the last prompt, which another record may repeat.
	Taken []string `json:"taken,omitempty"`
}

type queued struct {
	Text string    `json:"text"` // empty for a notification
	Line int       `json:"line"`
	Time time.Time `json:"time"`
}

const maxQueued = 20

func (q *claudeQueue) follow(line string, event Event, emit func(Event)) {
	content := gjson.Get(line, "content")
	words, channel := typedByPerson(blockText(content), MidTurn)
	if channel != MidTurn || strings.HasPrefix(words, "/") || strings.HasPrefix(words, `{"`) {
		words = ""
	}
	words = strings.Clone(redact.Clip(words, MaxMessageLength))
	operation := gjson.Get(line, "operation").Str
	if operation == "enqueue" {
		q.Waiting = append(q.Waiting[max(0, len(q.Waiting)-maxQueued):], queued{words, event.Line, event.Time})
		return
	}
	if operation == "popAll" || len(q.Waiting) == 0 { // taken back into the input box
		q.Waiting = nil
		return
	}
	at := 0
	if content.Exists() {
		at = max(0, slices.IndexFunc(q.Waiting, func(m queued) bool { return m.Text == words }))
	}
	head := q.Waiting[at]
	q.Waiting = slices.Delete(q.Waiting, at, at+1)
	// A dequeued message becomes a prompt, and a removal with a reason is followed by an attachment.
	if operation == "remove" && head.Text != "" && !gjson.Get(line, "reason").Exists() {
		q.Taken = append(q.Taken[max(0, len(q.Taken)-maxQueued):], head.Text)
		emit(Event{Kind: Message, Channel: MidTurn, Text: head.Text, Line: head.Line, Time: head.Time, Record: head.Time.UTC().String() + head.Text})
	}
}

// repeats reports whether a message has already been given out from the queue.
func (q *claudeQueue) repeats(message Event) bool {
	if len(q.Taken)+len(q.Waiting) == 0 {
		return false
	}
	words := redact.Clip(message.Text, MaxMessageLength)
	if message.Channel != MidTurn {
		q.Taken = nil
	}
	if at := slices.Index(q.Taken, words); at >= 0 {
		q.Taken = slices.Delete(q.Taken, at, at+1)
		return true
	}
	// Its removal may still follow, and must then give nothing.
	if at := slices.IndexFunc(q.Waiting, func(m queued) bool { return m.Text == words }); at >= 0 {
		q.Waiting[at].Text = ""
	}
	return false
}
