package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/instructions/tune"
	"mull/internal/instructions/tunelog"
	"mull/internal/text"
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

func (c *cli) tuneHistoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history [FILE]",
		Short: "List the tunings that were applied",
		Args:  cobra.MaximumNArgs(1),
	}
	limit := addLimit(cmd)
	cmd.RunE = c.with(func(w workspace, args []string) error {
		runs, err := w.Tune().Runs(argument(args, 0), c.all)
		if err != nil {
			return err
		}
		const none = `Nothing has been tuned here. "mull tune" starts, and --all shows every project.`
		printList(c, limit, runs, none, w.printTunings)
		return nil
	})
	return cmd
}

func (w workspace) printTunings(runs []tunelog.Run) {
	rows := [][]string{{"WHEN", "FILE", "BYTES", "COST", "COMMIT", "EDITS"}}
	for _, run := range runs {
		var edits []string
		for _, logged := range run.Edits {
			edit := tune.Edit{Type: logged.Type, NewText: logged.Text, OldText: strings.Join(logged.Replaced, " ")}
			edits = append(edits, edit.Describe())
		}
		commit := text.ShortID(run.Commit)
		if run.Undone {
			commit = "undone"
		}
		rows = append(rows, []string{
			when(run.Time),
			w.shortPath(run.Target),
			fmt.Sprintf("%+d", run.BytesAfter-run.BytesBefore),
			text.Dollars(run.CostUSD),
			commit,
			strings.Join(edits, ", "),
		})
	}
	printTable(rows)
}
