package transcript

import (
	"errors"
	"io"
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
func (l Library) Replies(path string, limit int) (replies []Said, err error) {
	file, _, err := l.Open(path, Cursor{})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for err == nil {
		err = file.Next(func(event Event) {
			if event.Kind == Reply && !event.Subagent {
				replies = append(replies, Said{event.Time, strings.Clone(redact.Clip(event.Text, limit))})
			}
		})
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return replies, err
}
