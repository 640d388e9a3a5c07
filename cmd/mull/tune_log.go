package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/instructions/tune"
	"mull/internal/instructions/tunelog"
	"mull/internal/project/config"
	"mull/internal/text"
)

func (a *cli) undoTuneCommand() *cobra.Command {
	var dryRun, noCommit bool
	cmd := &cobra.Command{Use: "undo [FILE]", Short: "Put back a file as it was before its last tuning", Args: cobra.MaximumNArgs(1)}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be put back")
	cmd.Flags().BoolVar(&noCommit, "no-commit", false, "do not commit the file, though its tuning was committed")
	cmd.RunE = a.with(func(w workspace, args []string) error {
		undone, err := w.Tune().Undo(context.Background(), argument(args, 0), !noCommit, dryRun)
		switch what := fmt.Sprintf("%s as it was before %s.", w.shortPath(undone.Target), when(undone.Time)); {
		case err != nil:
		case a.json:
			printJSON(undone.Run)
		case dryRun:
			printText("Would put back " + what)
		default:
			printText(strings.TrimSpace("Put back " + what + " " + undone.Committed()))
		}
		return err
	})
	return cmd
}

func (a *cli) tuneHistoryCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "history [FILE]", Short: "List the tunings that were applied", Args: cobra.MaximumNArgs(1)}
	limit := addLimit(cmd)
	cmd.RunE = a.with(func(w workspace, args []string) error {
		runs, err := w.Tune().Runs(argument(args, 0), a.all)
		if err != nil {
			return err
		}
		printList(a, limit, runs, `Nothing has been tuned here. "mull tune" starts, and --all shows every project.`, func(runs []tunelog.Run) {
			rows := [][]string{{"WHEN", "FILE", "BYTES", "COST", "COMMIT", "EDITS"}}
			for _, run := range runs {
				var edits []string
				for _, edit := range run.Edits {
					edits = append(edits, tune.Edit{Type: edit.Type, NewText: edit.Text, OldText: strings.Join(edit.Replaced, " ")}.Describe())
				}
				if run.Undone {
					run.Commit = "undone"
				}
				rows = append(rows, []string{when(run.Time), w.shortPath(run.Target), fmt.Sprintf("%+d", run.BytesAfter-run.BytesBefore), text.Dollars(run.CostUSD), text.ShortID(run.Commit), strings.Join(edits, ", ")})
			}
			printTable(rows)
		})
		return nil
	})
	return cmd
}

func (a *cli) tuneConfigCommand() *cobra.Command {
	var f targetFlags
	var save bool
	cmd := &cobra.Command{
		Use: "config [FILE]", Short: "Show the saved targets, or save one", Args: cobra.MaximumNArgs(1),
		Example: "  mull tune config\n  mull tune config MEMORY.md --goal memory --days 7 --save\n  mull tune config --config ~/.pi/agent/reflect.json",
	}
	f.register(cmd)
	cmd.Flags().BoolVar(&save, "save", false, "make it this project's target, with the flags given")
	limit := addLimit(cmd)
	cmd.RunE = a.with(func(w workspace, args []string) error {
		targets, err := f.targets(w)
		if err == nil && (save || len(args) > 0) {
			targets = make([]tune.Target, 1)
			targets[0], err = f.target(cmd, w, argument(args, 0))
		}
		if err == nil && save {
			err = w.Tune().Save(targets[0])
		}
		if err != nil {
			return err
		}
		for i, t := range targets {
			targets[i] = t.WithDefaults(w.Config)
		}
		printList(a, limit, targets, `No target is saved, so "mull tune" takes the project's instruction file. --save saves one.`, w.printTargets)
		if _, path, _ := w.Config.Own(config.TuneTargets); f.config == "" && !a.wantsJSON() {
			printText("\nTargets are kept as " + config.TuneTargets + " in " + w.Dirs.Tilde(path) + ".")
		}
		return nil
	})
	return cmd
}

func (w workspace) printTargets(targets []tune.Target) {
	rows := [][]string{{"FILE", "GOAL", "MODEL", "DAYS", "CAP", "EVIDENCE"}}
	for _, t := range targets {
		evidence := []string{"history"}
		if t.TranscriptSource.Type == "command" {
			evidence[0] = "command"
		}
		for _, source := range slices.Concat(t.Transcripts, t.Context) {
			evidence = append(evidence, cmp.Or(source.Label, source.Type))
		}
		rows = append(rows, []string{w.Dirs.Tilde(t.Path), cmp.Or(t.Goal, "own prompt"), t.Model, fmt.Sprint(t.LookbackDays), text.Dollars(t.MaxCostUSD), strings.Join(evidence, ", ")})
	}
	printTable(rows)
}
