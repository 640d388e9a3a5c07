package transcript

import (
	"io"
	"os"

	"mull/internal/files/safefile"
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

// Watch follows a running Claude Code session. It can be saved as JSON, and holds no text.
type Watch struct {
	Offset   int64    `json:"offset"`
	Dialogue Dialogue `json:"dialogue"`
}

// Advance reads the whole lines that are new. A transcript that has shrunk is followed from its new end.
func (w *Watch) Advance(path string) (a Activity, err error) {
	from := Cursor{Offset: w.Offset}
	if info, err := os.Stat(path); err == nil && info.Size()-w.Offset > backlogLimit {
		w.Dialogue.Begun = true
	}
	err = from.Follow(path, backlogLimit, func(event Event) {
		if !event.Subagent {
			a.count(event, w.Dialogue.Follow(event))
		}
	})
	w.Offset = from.Offset
	return a, err
}

// Follow moves the cursor through what is new in a running Claude Code session, or through the last bytes of that, up to limit.
func (c *Cursor) Follow(path string, limit int64, emit func(Event)) error {
	file, size, err := openRegular(path)
	if err != nil {
		return err
	}
	defer file.Close()
	// Starting inside a line is harmless: its rest is not JSON.
	c.Agent, c.Offset = Claude, min(size, max(c.Offset, size-limit, 0))
	reader := NewReader(io.NewSectionReader(file, c.Offset, size-c.Offset), *c)
	for err == nil {
		err = reader.Next(emit)
	}
	*c = reader.Cursor()
	return nil
}

func (a *Activity) count(event Event, meaning Meaning) {
	if meaning.Correction {
		a.Corrections++
	}
	switch {
	case meaning.Repeat:
	case event.Kind == Message:
		a.Prompts++
	case event.Kind == Interrupt:
		a.Interrupts++
	case event.Kind == Rejection:
		a.Rejections++
	case event.Kind == Result && event.Failed:
		a.Failures++
	case event.Kind == Call && event.Tool == "Skill" && event.Command == "reflection":
		a.Reflected = true
	}
}
