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
		Reason: redact.Clip(text.Line(err.Error()), longestReason),
		Next:   cmp.Or(hint.Of(err), "the next session tries again; to try now, run: mull lesson ingest"),
	}
	if errors.Is(err, host.ErrNoLogin) {
		failure.Next = "a token in CLAUDE_CODE_OAUTH_TOKEN does not reach hooks, so start claude and run /login; " +
			"or turn auto_ingest off, and run mull lesson ingest yourself"
	}
	a.Listener.Warn(safefile.Write(path, jsondoc.Marshal(failure)))
}

// IngestFailure returns why the project's last automatic ingest failed, or nil if it did not.
func IngestFailure(dirs config.Dirs, p project.Project) error {
	var failure ingestFailure
	_ = jsondoc.ReadFile(dirs.Paths().IngestFailure(p.Identity), &failure)
	if failure.Reason == "" {
		return nil
	}
	return hint.Add(fmt.Errorf("the last automatic ingest failed: %s", failure.Reason), "%s", failure.Next)
}
