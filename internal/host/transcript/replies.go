package transcript

import (
	"strings"
	"time"

	"mull/internal/text/redact"
)

// Said is a reply of the agent.
type Said struct {
	Time time.Time
	Text string
}

// Replies returns those of the main conversation, redacted, and each cut to limit characters.
func (l Library) Replies(path string, limit int) ([]Said, error) {
	file, _, err := l.Open(path, Cursor{})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var replies []Said
	err = file.readAll(func(event Event) {
		if event.Kind == Reply && !event.Subagent {
			replies = append(replies, Said{Time: event.Time, Text: strings.Clone(redact.Clip(event.Text, limit))})
		}
	})
	return replies, err
}
