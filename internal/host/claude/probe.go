package claude

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"mull/internal/text"
	"mull/internal/text/hint"
)

// Probe returns claude's version if it starts and is logged in. It calls no model.
func (h Host) Probe(ctx context.Context) (string, error) {
	path, err := h.Find()
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()

	out, err := outputOf(ctx, path, "--version")
	if err != nil {
		return "", fmt.Errorf("%s does not start: %w", path, err)
	}
	version, _, _ := strings.Cut(text.Line(string(out)), " ")
	if _, err := outputOf(ctx, path, "auth", "status"); err != nil {
		return "", hint.Add(fmt.Errorf("version %s is not logged in", version), "start claude and run /login")
	}
	return version, nil
}

// outputOf runs claude away from any project's settings.
func outputOf(ctx context.Context, path string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir = "/"
	cmd.WaitDelay = time.Second
	return cmd.Output()
}
