package app

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/text/redact"
	"mull/seeds"
)

const (
	// momentsAround is how many moments are given on each side of the cited one.
	momentsAround   = 6
	maxMomentLength = 600
)

// moment is one thing that was said or done in a session.
type moment struct {
	time  time.Time
	words string
	cited bool
	// isRequest is set for the start of a task.
	isRequest bool
}

// describeTurns tells what happened around a cited place, from the request that led to it.
// A source with no place stands for the session's end.
func describeTurns(ix *history.Index, story history.Story, source seeds.Source) string {
	moments := momentsOf(ix, story, source)
	center := slices.IndexFunc(moments, func(m moment) bool { return m.cited })
	if center < 0 {
		center = len(moments) - 1
	}
	first := max(0, center-momentsAround)
	last := min(len(moments), center+momentsAround+1)

	var lines []string
	for i, earlier := range slices.Backward(moments[:first]) {
		if earlier.isRequest {
			lines = append(lines, earlier.line())
			if i < first-1 {
				lines = append(lines, "…")
			}
			break
		}
	}
	for _, m := range moments[first:last] {
		lines = append(lines, m.line())
	}
	return strings.Join(lines, "\n")
}

func (m moment) line() string {
	if m.cited {
		return "[cited] " + m.words
	}
	return m.words
}

func momentsOf(ix *history.Index, story history.Story, source seeds.Source) (moments []moment) {
	isCited := func(uuid string, line int) bool {
		if source.UUID != "" {
			return uuid == source.UUID
		}
		return source.Line > 0 && line == source.Line
	}
	add := func(m moment, label, words string) {
		m.words = label + ": " + redact.Clip(strings.TrimSpace(words), maxMomentLength)
		moments = append(moments, m)
	}
	// A correction is a signal, and may be a task's request as well. It is told once.
	requests := map[string]bool{}
	for _, signal := range story.Signals {
		if signal.Kind == history.Correction && signal.Reply != "" {
			reply := redact.Tail(signal.Reply, maxMomentLength)
			moments = append(moments, moment{time: signal.Time, words: "Agent: " + reply})
		}
	}
	for _, task := range story.Tasks {
		requests[task.UUID] = true
		add(moment{time: task.Started, cited: isCited(task.UUID, task.Line), isRequest: true}, "User", task.Prompt)
		for _, step := range ix.Steps(task) {
			add(moment{time: step.Time}, "Agent used "+step.Tool+" ("+step.Status+")", step.Target)
		}
	}
	for _, signal := range story.Signals {
		at := moment{time: signal.Time, cited: isCited(signal.UUID, signal.Line)}
		switch {
		case signal.Kind != history.Correction:
			add(at, signalLabel(signal), signal.Summary())
		case signal.UUID == "" || !requests[signal.UUID]:
			add(at, "User", signal.Text)
		}
	}
	if !slices.ContainsFunc(moments, func(m moment) bool { return m.cited }) {
		for _, message := range ix.Messages(story.ID) {
			if message.Line == source.Line && message.Typed != "" {
				add(moment{time: message.Time, cited: true}, "User", message.Typed)
			}
		}
	}
	slices.SortStableFunc(moments, func(a, b moment) int { return cmp.Compare(a.time.UnixMilli(), b.time.UnixMilli()) })
	return moments
}

func signalLabel(signal history.Signal) string {
	if signal.Command == "" {
		return string(signal.Kind)
	}
	return string(signal.Kind) + " of " + redact.Clip(signal.Command, maxMomentLength)
}
