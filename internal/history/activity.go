package history

import (
	"os"

	"mull/internal/files/safefile"
	"mull/internal/host/transcript"
)

// backlogLimit is how far back a Watch reaches, so that a hook that meets a long
// session for the first time is as quick as on a short one.
const backlogLimit = safefile.MB

// Activity counts what happened in a part of a session.
type Activity struct {
	Prompts, Corrections, Interrupts, Rejections, Failures int
	// Reflected is set if the agent itself ran the reflection skill.
	Reflected bool
}

// Watch follows a running session. It can be saved as JSON, and holds no text.
type Watch struct {
	Offset   int64    `json:"offset"`
	Dialogue Dialogue `json:"dialogue"`
}

// Advance reads the whole lines that are new. A transcript that has shrunk is followed from its new end.
func (w *Watch) Advance(library transcript.Library, path string) (a Activity, err error) {
	from := transcript.Cursor{Offset: w.Offset}
	if info, err := os.Stat(path); err == nil && info.Size()-w.Offset > backlogLimit {
		w.Dialogue.Begun = true // The start is skipped, so the next message is not the session's first.
	}
	err = library.Follow(path, &from, backlogLimit, func(event transcript.Event) {
		if !event.Subagent {
			a.count(event, w.Dialogue.Follow(event))
		}
	})
	w.Offset = from.Offset
	return a, err
}

func (a *Activity) count(event transcript.Event, meaning Meaning) {
	if meaning.Correction {
		a.Corrections++
	}
	switch {
	case event.ByMachine:
	case meaning.Repeat: // It has been counted with the first call that it stopped.
	case event.Kind == transcript.Message:
		a.Prompts++
	case event.Kind == transcript.Interrupt:
		a.Interrupts++
	case event.Kind == transcript.Rejection:
		a.Rejections++
	case event.Kind == transcript.Result && event.Failed:
		a.Failures++
	case event.Skill == "reflection":
		a.Reflected = true
	}
}
