package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"mull/internal/integrate/mcp"
	"mull/internal/system/clock"
)

func (c *cli) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve recall, search, seeds and lessons to any agent",
		Args:  cobra.NoArgs,
		Long:  "Run a Model Context Protocol server on stdin and stdout. An agent starts it, once it is registered.",
		Example: `  mull setup --mcp    register it in Claude Code
  mull setup codex
  mull setup cursor`,
		RunE: func(*cobra.Command, []string) error {
			dirs, err := c.dirs()
			if err != nil {
				return err
			}
			if isTerminal(os.Stdin) {
				fmt.Fprintln(os.Stderr, "Waiting for an agent's requests; Ctrl+D ends it. "+
					`"mull mcp --help" says how to register it.`)
			}
			ctx, stop := untilSignalled()
			defer stop()
			options := mcp.Options{
				Dirs:       dirs,
				ProjectDir: c.project,
				Version:    version(),
				Clock:      clock.System(),
				Log:        os.Stderr,
			}
			return mcp.Run(ctx, options, os.Stdin, os.Stdout)
		},
	}
}
