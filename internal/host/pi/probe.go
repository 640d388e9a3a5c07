package pi

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"mull/internal/host"
	"mull/internal/text"
	"mull/internal/text/hint"
)

const (
	// oldestVersion is the oldest pi that mull supports. "make e2e" runs on it.
	oldestVersion = "1.10.0"
	howToUpdate   = "with Node 22 or newer, run: pi update"
	probePatience = 20 * time.Second
)

// Probe returns pi's version if it starts and has a model to use. It calls none.
func (h Host) Probe(ctx context.Context, _ host.Place) (string, error) {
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
	version := text.Line(string(out))
	// The list has only the models for which there is a login.
	models, _ := probeCommand(ctx, path, "--list-models").CombinedOutput()
	if strings.Contains(string(models), "No models available") {
		return "", hint.Add(fmt.Errorf("version %s is not logged in", version), "start pi and run /login")
	}
	return version, nil
}

// probeCommand runs pi away from any project's settings, and off the network.
func probeCommand(ctx context.Context, path, flag string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, flag)
	cmd.Dir = "/"
	cmd.Env = append(cmd.Environ(), "PI_OFFLINE=1")
	cmd.WaitDelay = time.Second
	return cmd
}

// CheckVersion returns an error for a version on which mull is not known to work.
func (Host) CheckVersion(version string) error {
	if !host.IsOlder(version, oldestVersion) {
		return nil
	}
	return hint.Add(fmt.Errorf("mull supports %s and newer, so plans may fail", oldestVersion), howToUpdate)
}

// Diagnose finds nothing, since a pi that a hook starts has the same login as the user's.
func (Host) Diagnose(context.Context, host.Place, bool) []host.Check { return nil }
