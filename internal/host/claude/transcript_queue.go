package claude

import (
	"slices"
	"strings"
	"time"

	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
	"mull/internal/text/redact"
)

// queueLength bounds the saved state.
const queueLength = 20

// queue follows what is typed while the agent works. Older versions record such a message
// only as it enters the queue, and later that the queue's head was taken.
type queue struct {
	Waiting []queued `json:"waiting,omitempty"`
	// Taken are the messages emitted since the last prompt, which another record may repeat.
	Taken []string `json:"taken,omitempty"`
}

type queued struct {
	// Text is redacted. It is empty for anything that should not be emitted, such as a notification.
	Text string    `json:"text"`
	Line int       `json:"line"`
	Time time.Time `json:"time"`
}

// follow reads a queue-operation record.
func (q *queue) follow(line transcript.Line, at time.Time, emit func(transcript.Event)) {
	fields := line.Record.Object()
	operation := fields.Text("operation")
	content := fields.Get("content")
	if operation == "enqueue" {
		message := queued{Text: queuedWords(content), Line: line.Number, Time: at}
		q.Waiting = append(queueTail(q.Waiting), message)
		return
	}
	if operation == "popAll" || len(q.Waiting) == 0 { // The person took everything back into the input box.
		q.Waiting = nil
		return
	}
	message := q.take(content)
	// A dequeued message becomes a prompt, and a removal with a reason is followed by an attachment.
	// Only after a plain removal does no other record have to give the message.
	if operation != "remove" || fields.Get("reason").Exists() || message.Text == "" {
		return
	}
	q.Taken = append(queueTail(q.Taken), message.Text)
	emit(transcript.Event{
		Kind:    transcript.Message,
		Channel: transcript.MidTurn,
		Text:    message.Text,
		Line:    message.Line,
		Time:    message.Time,
		Record:  message.Time.UTC().String() + message.Text,
	})
}

// take removes the message with this content, or else the head of the queue.
func (q *queue) take(content rawjson.Value) queued {
	index := 0
	if content.Exists() {
		index = max(0, q.indexOf(queuedWords(content)))
	}
	message := q.Waiting[index]
	q.Waiting = slices.Delete(q.Waiting, index, index+1)
	return message
}

func (q *queue) indexOf(words string) int {
	return slices.IndexFunc(q.Waiting, func(message queued) bool { return message.Text == words })
}

// settle takes note of a message that another record gives, and reports whether the queue has not given it already.
func (q *queue) settle(message transcript.Event) (isNew bool) {
	if len(q.Taken) == 0 && len(q.Waiting) == 0 {
		return true
	}
	if message.Channel != transcript.MidTurn {
		q.Taken = nil
	}
	words := redact.Clip(message.Text, transcript.MaxMessageLength)
	if index := slices.Index(q.Taken, words); index >= 0 {
		q.Taken = slices.Delete(q.Taken, index, index+1)
		return false
	}
	// Its removal from the queue may still follow, and must then give nothing.
	if index := q.indexOf(words); index >= 0 {
		q.Waiting[index].Text = ""
	}
	return true
}

// queuedWords returns what a person typed, ready to be saved. Commands and notifications give "".
// So do relayed messages and marked pastes, since the versions that have them also write an attachment.
func queuedWords(content rawjson.Value) string {
	message := cleanMessage(transcript.Event{Text: transcript.ContentText(content), Channel: transcript.MidTurn})
	isPlain := message.Channel == transcript.MidTurn && !message.ByMachine && len(message.Pastes) == 0
	if !isPlain || strings.HasPrefix(message.Text, "/") || strings.HasPrefix(message.Text, `{"`) {
		return ""
	}
	return strings.Clone(redact.Clip(message.Text, transcript.MaxMessageLength))
}

func queueTail[T any](items []T) []T { return items[max(0, len(items)-queueLength):] }
