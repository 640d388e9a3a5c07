package pi

import (
	"context"
	"fmt"
	"strings"

	"mull/internal/host"
	"mull/internal/host/process"
	"mull/internal/text/hint"
)

const (
	// oldestVersion is the oldest pi that mull supports. "make e2e" runs on it.
	oldestVersion = "1.10.0"
	howToUpdate   = "with Node 22 or newer, run: pi update"
)

// Probe returns pi's version if it starts and has a model to use. It calls none.
func (h Host) Probe(ctx context.Context, _ host.Place) (string, error) {
	path, err := h.Find()
	if err != nil {
		return "", err
	}
	offline := process.Query{Path: path, Variables: []string{"PI_OFFLINE=1"}}
	version, err := offline.Version(ctx)
	if err != nil {
		return "", err
	}
	// The list has only the models for which there is a login.
	models, _ := offline.Output(ctx, "--list-models")
	if strings.Contains(models, "No models available") {
		return "", hint.Add(fmt.Errorf("version %s is not logged in", version), "start pi and run /login")
	}
	return version, nil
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
