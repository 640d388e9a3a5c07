package claude

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"mull/internal/host"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// oldestVersion is the oldest Claude Code that mull supports. "make e2e" runs an expansion on it.
const oldestVersion = "2.1.185"

const probePatience = 20 * time.Second

// Probe returns claude's version if it starts and is logged in. It calls no model.
func (h Host) Probe(ctx context.Context, place host.Place) (string, error) {
	path, err := h.Find()
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()

	out, err := probeCommand(ctx, path, "--version").Output()
	if err != nil {
		return "", fmt.Errorf("%s does not start: %w", path, err)
	}
	version, _, _ := strings.Cut(text.Line(string(out)), " ")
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
	cmd := probeCommand(ctx, path, append(flags, "auth", "status")...)
	cmd.Env = append(cmd.Environ(), variables...)
	return cmd.Run() == nil
}

// probeCommand runs claude away from any project's settings.
func probeCommand(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir = "/"
	cmd.WaitDelay = time.Second
	return cmd
}
