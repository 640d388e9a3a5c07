package ingest

import (
	"fmt"
	"slices"

	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/text"
)

// pitfalls makes one finding of each change that was reverted. The reverts come newest first.
func pitfalls(reverts []history.Signal) (findings []finding) {
	// Putting a change back marks all its reverts so far, so one that stands is the newest, even within a second.
	var standing, restored []history.Signal
	for _, revert := range reverts {
		switch {
		case !revert.UndoesAChange():
		case revert.Restored:
			restored = append(restored, revert)
		default:
			standing = append(standing, revert)
		}
	}
	for _, revert := range slices.Concat(standing, restored) {
		f := pitfall(revert)
		at := slices.IndexFunc(findings, func(newer finding) bool { return newer.page.Key == f.page.Key })
		if at < 0 {
			findings = append(findings, f)
			continue
		}
		// The newest revert of a change gives the words and the status. The others are only cited.
		findings[at].page.Absorb(lessons.Lesson{Sources: f.page.Sources})
		findings[at].signals = append(findings[at].signals, revert)
	}
	return findings
}

func pitfall(revert history.Signal) finding {
	paragraphs := []string{committed(revert) + ", and then reverted."}
	// With no reason given, nothing shows that the change was a mistake.
	if revert.Reason != "" {
		paragraphs = []string{
			"Mistake: " + committed(revert) + ".",
			fmt.Sprintf("Consequence: it was reverted: %q", text.Clip(text.Line(revert.Reason), 2*quoteLength)),
			"Rule: do not make this change again without first dealing with why it was reverted.",
		}
	}
	key := lessons.KeyOf(lessons.RevertKey, revert.Undone)
	title := "Tried and reverted: " + clipped(revert.Undone)
	f := newFinding(lessons.Pitfalls, key, revert.Time, title, paragraphs...)
	f.signals = []history.Signal{revert}
	f.page.Paths = first(revert.Files, mostPaths)
	f.page.Sources = []lessons.Source{{Kind: lessons.Commit, Ref: revert.Commit}, {Kind: lessons.Commit, Ref: revert.Reverts}}
	if revert.Restored {
		f.page.Status = lessons.Resolved
	}
	return f
}

func committed(revert history.Signal) string {
	fact := fmt.Sprintf("%q was committed", clipped(revert.Undone))
	if len(revert.Files) > 0 {
		fact += ", changing " + text.Some(revert.Files, 3)
	}
	return fact
}
