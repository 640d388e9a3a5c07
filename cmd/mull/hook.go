package main

import (
	"os"

	"github.com/spf13/cobra"

	"mull/expand"
	"mull/internal/integrate/hooks"
	"mull/internal/system/clock"
)

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook",
		Short: "Answer a Claude Code hook on stdin; mull-hook is quicker",
		RunE: func(*cobra.Command, []string) error {
			answerHook()
			return nil
		},
	}
}

func answerHook() { hooks.Run(os.Stdin, os.Stdout, clock.System()) }

func runHookCommand() *cobra.Command {
	return &cobra.Command{
		Use:    expand.HookCommand + " RUN-FOLDER",
		Hidden: true,
		RunE: func(_ *cobra.Command, args []string) error {
			return expand.Hook(argument(args, 0), os.Stdin, os.Stdout)
		},
	}
}

func workerCommand() *cobra.Command {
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
