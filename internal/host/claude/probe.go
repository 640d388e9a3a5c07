package claude

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"mull/internal/text"
	"mull/internal/text/hint"
)

// Probe returns claude's version if it starts and is logged in. It calls no model.
func Probe(ctx context.Context) (string, error) {
	path, err := Host{}.Find()
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	ask := func(args ...string) ([]byte, error) {
		cmd := exec.CommandContext(ctx, path, args...)
		cmd.Dir, cmd.WaitDelay = "/", time.Second // away from any project's settings
		return cmd.Output()
	}
	out, err := ask("--version")
	if err != nil {
		return "", fmt.Errorf("%s does not start: %w", path, err)
	}
	version, _, _ := strings.Cut(text.Line(string(out)), " ")
	if _, err := ask("auth", "status"); err != nil {
		return "", hint.Add(errors.New("version "+version+" is not logged in"), "start claude and run /login")
	}
	return version, nil
}
