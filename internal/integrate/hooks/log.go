package hooks

import (
	"errors"
	"os"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/project/state"
	"mull/internal/system/clock"
	"mull/internal/text"
	"mull/internal/text/redact"
)

const (
	maxLogSize     = safefile.MB
	maxEntryLength = 500
)

// failureLog is where a hook reports, since it may show the user no error. It is the App's listener.
type failureLog struct {
	paths state.Folder
	clock clock.Clock
}

func (failureLog) Reading(_, _ int64) {}
func (failureLog) DoneReading()       {}

// Warn appends a line for the problems, if there are any.
func (l failureLog) Warn(problems ...error) {
	err := errors.Join(problems...)
	if err == nil {
		return
	}
	path := l.paths.HookLog()
	if info, err := os.Stat(path); err == nil && info.Size() > maxLogSize {
		_ = os.Rename(path, l.paths.OlderHookLog())
	}
	stamp := l.clock.Now().UTC().Format(time.RFC3339)
	words := redact.Clip(text.Line(err.Error()), maxEntryLength)
	_ = safefile.Append(path, []byte(stamp+" "+words))
}
