package main

import (
	"os"

	"github.com/spf13/cobra"

	"mull/internal/integrate/hooks"
	"mull/internal/system/clock"
)

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook",
		Short: "Answer an agent's hook on stdin; mull-hook is quicker",
		RunE: func(*cobra.Command, []string) error {
			answerHook(nil)
			return nil
		},
	}
}

func answerHook(args []string) { hooks.Run(args, os.Stdin, os.Stdout, clock.System()) }
