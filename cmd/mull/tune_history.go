package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/instructions/tune"
	"mull/internal/instructions/tunelog"
	"mull/internal/text"
)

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
			text.Spent(run.CostUSD, run.Tokens),
			commit,
			strings.Join(edits, ", "),
		})
	}
	printTable(rows)
}
