package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

func (c *cli) undoTuneCommand() *cobra.Command {
	var dryRun, noCommit bool
	cmd := &cobra.Command{
		Use:   "undo [FILE]",
		Short: "Put back a file as it was before its last tuning",
		Args:  cobra.MaximumNArgs(1),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be put back")
	cmd.Flags().BoolVar(&noCommit, "no-commit", false, "do not commit the file, though its tuning was committed")
	cmd.RunE = c.with(func(w workspace, args []string) error {
		undone, err := w.Tune().Undo(context.Background(), argument(args, 0), !noCommit, dryRun)
		if err != nil {
			return err
		}
		what := fmt.Sprintf("%s as it was before %s.", w.shortPath(undone.Target), when(undone.Time))
		switch {
		case c.json:
			printJSON(undone.Run)
		case dryRun:
			printText("Would put back " + what)
		default:
			printText(strings.TrimSpace("Put back " + what + " " + undone.Committed()))
		}
		return nil
	})
	return cmd
}
