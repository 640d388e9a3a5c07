package recall

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"mull/internal/lessons"
	"mull/internal/text"
	"mull/internal/text/redact"
)

const (
	replyHeading = "Recalled by mull from this project's past. It is advisory, and may not apply:"
	// maxReplyLength is in UTF-16 units, of which a text never has fewer than it has characters.
	maxReplyLength = 1400
)

// reply is the text that is added to a prompt. It is "" until it has a line.
type reply struct{ text string }

// add appends a line if the whole of it fits, and reports whether it did.
func (r *reply) add(line string) bool {
	longer := cmp.Or(r.text, replyHeading) + "\n" + text.Inert(redact.Text(text.Line(line)))
	if text.UTF16Len(longer) > maxReplyLength {
		return false
	}
	r.text = longer
	return true
}

// addLessons adds the first few that still hold in the working tree, and returns those.
func (r *reply) addLessons(
	ctx context.Context, store *lessons.Store, format lessons.Format, relevant []lessons.Lesson,
) []lessons.Lesson {
	const mostTold, mostChecked = 3, 6
	told := []lessons.Lesson{}
	if len(relevant) == 0 {
		return told
	}
	relevant = relevant[:min(len(relevant), mostChecked)]
	checkout := store.Checkout(ctx, relevant)
	format.Uncited = false
	for _, lesson := range relevant {
		if len(told) == mostTold {
			break
		}
		if !checkout.Unfounded(lesson) && r.add(checkout.Line(lesson, format)) {
			told = append(told, lesson)
		}
	}
	return told
}

// line tells an agent of the task.
func (t Task) line(now time.Time) string {
	line := fmt.Sprintf(`- Past task, %s: "%s" Approach: %s, editing %s. Outcome: %s.`,
		text.Ago(now.Sub(t.Time)), t.Prompt, t.Strategy, listFiles(t.Files), t.Verdict)
	if t.Correction != "" {
		line += ` The user corrected it: "` + t.Correction + `"`
	}
	return fmt.Sprintf("%s (session %s, task %s)", line, text.ShortID(t.Session), t.ID)
}
