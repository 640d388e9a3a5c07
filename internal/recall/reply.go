package recall

import (
	"cmp"
	"context"
	"fmt"
	"slices"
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

// tasksToTell looks only at the best two matches, so that a session is not given ever worse ones as it goes on.
func (s *search) tasksToTell(matches []match) []Task {
	const most = 2
	var tasks []Task
	var followUps []int
	for _, m := range matches[:min(len(matches), most)] {
		if m.score < threshold {
			break
		}
		task, ok := s.taskAsKnown(m.task)
		if !ok {
			break
		}
		task.Score = roundScore(m.score)
		task.Files = s.paths(s.likeliestFirst(s.tasks[m.task].edited()))
		tasks = append(tasks, task)
		if next, ok := s.followUp(m.task, task); ok {
			followUps = append(followUps, next)
		}
	}

	// A correction is told with the task that it corrects, and not again as a task of its own.
	var told []Task
	for i, task := range tasks {
		if !slices.Contains(followUps, matches[i].task) {
			told = append(told, task)
		}
	}
	return told
}

func (s *search) likeliestFirst(files []int32) []int32 {
	return slices.SortedStableFunc(slices.Values(files), func(a, b int32) int {
		return cmp.Compare(s.chances[b], s.chances[a])
	})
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
