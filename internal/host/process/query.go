package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"mull/internal/text"
)

const (
	queryPatience = 20 * time.Second
	longestReason = 400
)

// Query runs those commands of a host's program that call no model and end by themselves.
type Query struct {
	Path string
	// Dir is where they run. If it is "", they run away from any project's settings.
	Dir string
	// Variables are added to mull's own environment.
	Variables []string
}

// Output returns what a command prints. If it fails, the error has the program's own reason.
func (q Query) Output(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, queryPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, q.Path, args...)
	cmd.Dir = cmp.Or(q.Dir, "/")
	cmd.Env = append(cmd.Environ(), q.Variables...)
	cmd.WaitDelay = time.Second
	output, err := cmd.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed && len(exit.Stderr) > 0 {
		err = fmt.Errorf("%w: %s", err, text.Clip(text.Line(string(exit.Stderr)), longestReason))
	}
	return string(output), err
}

// Version returns the program's answer to --version.
func (q Query) Version(ctx context.Context) (string, error) {
	output, err := q.Output(ctx, "--version")
	if err != nil {
		return "", fmt.Errorf("%s does not start: %w", q.Path, err)
	}
	return text.Line(output), nil
}
