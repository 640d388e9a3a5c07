package claude

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
)

const tokenVariable = "CLAUDE_CODE_OAUTH_TOKEN"

// Diagnose returns the findings that only Claude Code has. What every host has is in its Policy.
func (h Host) Diagnose(ctx context.Context, place host.Place, unattended bool) []host.Check {
	l := h.readLayers(place)
	checks := l.checkAgentsFile()
	for _, problem := range l.damaged {
		checks = append(checks, host.Check{
			Name:   "settings",
			State:  host.Broken,
			Detail: problem.Error(),
			Fix:    "fix that file; JSON allows no comments or trailing commas",
		})
	}
	if err := h.checkState(l.home); err != nil {
		fix := "fix that file, or restore it from a backup"
		checks = append(checks, host.Check{Name: "settings", State: host.Broken, Detail: err.Error(), Fix: fix})
	}
	for _, each := range l.project {
		if each.trusted && each.hasGateway() {
			detail := "this folder is trusted, so the model is reached with the env and login of " + each.path
			checks = append(checks, host.Check{Name: "gateway", State: host.OK, Detail: detail})
		}
	}
	if names, managed := h.managedServers(); managed && !slices.Contains(names, host.ServerName) {
		checks = append(checks, host.Check{
			Name:   "MCP",
			State:  host.Warning,
			Detail: h.managedServersFile() + " allows only the servers that it lists, so not mull's; plans work as usual",
			Fix:    "use the skills and commands, or ask your administrator to list mull there",
		})
	}
	if unattended && h.hasOnlyToken(ctx, l) {
		checks = append(checks, host.Check{
			Name:   "auto_ingest",
			State:  host.Broken,
			Detail: "your only login is " + tokenVariable + ", which Claude Code keeps from hooks, so it cannot run",
			Fix:    "start claude and run /login; or turn auto_ingest off, and run mull lesson ingest yourself",
		})
	}
	return checks
}

// checkState finds damage in the file in which claude notes the folders that are trusted.
func (h Host) checkState(home string) error {
	path := h.Site(home).ServerFile
	data, err := safefile.Read(path, maxStateSize)
	if err == nil {
		_, err = jsondoc.Parse(data)
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, jsondoc.ErrBlank) {
		return nil
	}
	return fmt.Errorf("cannot read %s, so no folder counts as trusted: %w", path, safefile.Cause(err))
}

func (h Host) hasOnlyToken(ctx context.Context, l *layers) bool {
	path, err := h.Find()
	if err != nil || os.Getenv(tokenVariable) == "" {
		return false
	}
	return !l.isLoggedIn(ctx, path, tokenVariable+"=")
}
