package claude

import (
	"context"
	"fmt"
	"os"
	"slices"

	"mull/internal/host"
	"mull/internal/text"
)

const tokenVariable = "CLAUDE_CODE_OAUTH_TOKEN"

// Diagnose returns the findings that only Claude Code has. What every host has is in its Policy.
func (h Host) Diagnose(ctx context.Context, place host.Place, unattended bool) []host.Check {
	l := h.readLayers(place)
	var checks []host.Check
	for _, problem := range l.damaged {
		checks = append(checks, host.Check{
			Name:   "settings",
			State:  host.Broken,
			Detail: problem.Error(),
			Fix:    "fix that file; JSON allows no comments or trailing commas",
		})
	}
	for _, each := range l.project {
		if each.trusted && each.hasGateway() {
			detail := "this folder is trusted, so the model is reached with the env and login of " + each.path
			checks = append(checks, host.Check{Name: "gateway", State: host.OK, Detail: detail})
		}
	}
	if names, managed := h.managedServers(); managed && !slices.Contains(names, host.ServerName) {
		checks = append(checks, host.Check{
			Name:  "MCP",
			State: host.Warning,
			Detail: fmt.Sprintf("%s allows only its own %s, so Claude Code will not start mull's; plans work as usual",
				h.managedServersFile(), text.Count(len(names), "server")),
			Fix: "use the skills and commands, or ask your administrator to list mull there",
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

func (h Host) hasOnlyToken(ctx context.Context, l *layers) bool {
	path, err := h.Find()
	if err != nil || os.Getenv(tokenVariable) == "" {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	return !l.isLoggedIn(ctx, path, tokenVariable+"=")
}
