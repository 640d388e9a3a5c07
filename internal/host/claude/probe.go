package claude

import (
	"context"
	"fmt"
	"os"
	"strings"

	"mull/internal/host"
	"mull/internal/host/process"
	"mull/internal/text/hint"
)

// oldestVersion is the oldest Claude Code that mull supports. "make e2e" runs an expansion on it.
const oldestVersion = "2.1.185"

// Probe returns claude's version if it starts and is logged in. It calls no model.
func (h Host) Probe(ctx context.Context, place host.Place) (string, error) {
	path, err := h.Find()
	if err != nil {
		return "", err
	}
	answer, err := process.Query{Path: path}.Version(ctx)
	if err != nil {
		return "", err
	}
	version, _, _ := strings.Cut(answer, " ")
	if !h.readLayers(place).isLoggedIn(ctx, path) {
		return "", hint.Add(fmt.Errorf("version %s is not logged in", version), "start claude and run /login")
	}
	return version, nil
}

// CheckVersion returns an error for a version on which mull is not known to work.
func (Host) CheckVersion(version string) error {
	if !host.IsOlder(version, oldestVersion) {
		return nil
	}
	return hint.Add(fmt.Errorf("mull supports %s and newer, so plans may fail", oldestVersion), "run: claude update")
}

// isLoggedIn asks claude, with the project's gateway and with some more variables.
func (l *layers) isLoggedIn(ctx context.Context, path string, variables ...string) bool {
	dir, err := os.MkdirTemp("", "mull-probe-")
	var flags []string
	if err == nil {
		defer os.RemoveAll(dir)
		flags, _ = l.gatewayFlags(dir)
	}
	_, err = process.Query{Path: path, Variables: variables}.Output(ctx, append(flags, "auth", "status")...)
	return err == nil
}
