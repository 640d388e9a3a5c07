package main

import (
	"os"

	"github.com/spf13/cobra"

	"mull/expand"
)

func runHookCommand() *cobra.Command {
	return &cobra.Command{
		Use:    expand.HookCommand + " RUN-FOLDER",
		Hidden: true,
		RunE: func(_ *cobra.Command, args []string) error {
			return expand.Hook(argument(args, 0), os.Stdin, os.Stdout)
		},
	}
}
