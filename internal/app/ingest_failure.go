package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/internal/text/redact"
)

// ingestFailure is why a project's last automatic ingest failed. Nobody watches one, so it is kept to be told.
type ingestFailure struct {
	Reason string `json:"reason"`
	Next   string `json:"next"`
	// WasAsked is set for a reading of repeats that the user sent to the background.
	WasAsked bool `json:"was_asked,omitempty"`
}

// noteIngest records how an automatic ingest ended. A success clears an earlier failure.
func (a *App) noteIngest(err error) {
	const longestReason = 300
	path := a.Dirs.Paths().IngestFailure(a.Project.Identity)
	if err == nil {
		_ = os.Remove(path)
		return
	}
	failure := ingestFailure{
		Reason:   redact.Clip(text.Line(err.Error()), longestReason),
		Next:     cmp.Or(hint.Of(err), "the next session tries again; to try now, run: mull lesson ingest"),
		WasAsked: os.Getenv(backgroundVariable) != "",
	}
	if failure.WasAsked {
		failure.Next = "to try again, run: mull lesson ingest --repeats"
	} else if errors.Is(err, host.ErrNoLogin) {
		failure.Next = "a token in CLAUDE_CODE_OAUTH_TOKEN does not reach hooks, so start claude and run /login; " +
			"or turn auto_ingest off, and run mull lesson ingest yourself"
	}
	a.Listener.Warn(safefile.Write(path, jsondoc.Marshal(failure)))
}

// IngestFailure returns why the project's last automatic ingest failed, or nil if it did not.
func IngestFailure(dirs config.Dirs, p project.Project) error {
	return readIngestFailure(dirs, p).err()
}

func readIngestFailure(dirs config.Dirs, p project.Project) (failure ingestFailure) {
	_ = jsondoc.ReadFile(dirs.Paths().IngestFailure(p.Identity), &failure)
	return failure
}

func (f ingestFailure) err() error {
	what := "the last automatic ingest"
	if f.WasAsked {
		what = "the search for repeats"
	}
	if f.Reason == "" {
		return nil
	}
	return hint.Add(fmt.Errorf("%s failed: %s", what, f.Reason), "%s", f.Next)
}

// TakeIngestFailure returns the failure that the user should hear of. That of a reading which they asked for is told once.
func (a *App) TakeIngestFailure() error {
	failure := readIngestFailure(a.Dirs, a.Project)
	if failure.WasAsked {
		a.noteIngest(nil)
	} else if !a.Config.Bool(config.AutoIngest) {
		return nil
	}
	return failure.err()
}
