package mcp

import (
	"context"
	"os"

	"mull/internal/project/config"
	"mull/internal/system/clock"
)

// Serve gives way to Run.
func Serve(ctx context.Context, dirs config.Dirs, projectDir, version string) error {
	options := Options{Dirs: dirs, ProjectDir: projectDir, Version: version, Clock: clock.System(), Log: os.Stderr}
	return Run(ctx, options, os.Stdin, os.Stdout)
}
