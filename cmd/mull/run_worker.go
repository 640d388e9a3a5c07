package main

import (
	"os"

	"github.com/spf13/cobra"

	"mull/expand"
)

func runWorkerCommand() *cobra.Command {
	return &cobra.Command{
		Use:    expand.WorkerCommand,
		Hidden: true,
		RunE: func(*cobra.Command, []string) error {
			ctx, stop := untilSignalled()
			defer stop()
			return expand.Work(ctx, os.Stdin, os.Stdout)
		},
	}
}
