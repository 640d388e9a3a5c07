package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mull/internal/app"
	"mull/internal/history"
	"mull/internal/host/hosts"
	"mull/internal/recall"
	"mull/internal/text"
)

func (a *cli) taskCommand() *cobra.Command {
	var session string
	cmd := group("task", "Explain what recall did for a task, or record its outcome", "  mull task why\n  mull task trace 3f2a9c1e\n  mull task outcome fail")
	verb := func(use, short string, before int, run func(context.Context, *app.App, recall.Which, []string) error) *cobra.Command {
		child := &cobra.Command{Use: use, Short: short, Long: short + ". With no TASK it is the last one.", Args: cobra.RangeArgs(before, before+1)}
		child.Flags().StringVar(&session, "session", "", "take the last task of the session with this `ID`")
		child.RunE = a.with(func(w workspace, args []string) error {
			ctx, stop := untilSignalled()
			defer stop()
			s, err := w.freshProject(ctx)
			if err != nil {
				return err
			}
			which := recall.Which{Task: argument(args, before), Session: session}
			if which == (recall.Which{}) {
				which.Session = hosts.CurrentSession()
			}
			return run(ctx, s, which, args)
		})
		return child
	}
	outcome := verb("outcome pass|fail|unknown [TASK]", "Record how a task turned out, whatever its checks showed", 1, a.declareOutcome)
	outcome.ValidArgs = []string{"pass", "fail", "unknown"}
	cmd.AddCommand(verb("why [TASK]", "Explain a task's recommendation", 0, a.explainTask),
		verb("trace [TASK]", "Show a task's timeline, with what was recalled and the alerts", 0, a.traceTask), outcome)
	return cmd
}

func printRows(rows [][2]string) {
	for _, row := range rows {
		printWrapped(fmt.Sprintf("%-11s", row[0]), row[1])
	}
}

func (a *cli) explainTask(ctx context.Context, s *app.App, which recall.Which, _ []string) error {
	why, err := s.Recall().Explain(ctx, which)
	if err == nil && a.json {
		printJSON(why)
	} else if err == nil {
		printRows(why.Rows())
	}
	return err
}

func (a *cli) traceTask(ctx context.Context, s *app.App, which recall.Which, _ []string) error {
	trace, err := s.Recall().FindTrace(ctx, which)
	if err != nil {
		return err
	} else if a.json {
		printJSON(trace)
		return nil
	}
	printWrapped("", history.Headline(trace.Prompt))
	printWrapped("", fmt.Sprintf("task %s, session %s, %s, %s, %s", trace.ID, text.ShortID(trace.Session), when(trace.Started), trace.Class, trace.Strategy))
	type moment struct {
		at          time.Time
		label, what string
	}
	var moments []moment
	for _, step := range trace.Steps {
		moments = append(moments, moment{step.Time, step.Category, strings.TrimSuffix(cmp.Or(step.Target, step.Tool)+" ("+step.Status+")", " (ok)")})
	}
	for _, signal := range trace.Signals {
		moments = append(moments, moment{signal.Time, string(signal.Kind), history.Headline(signal.Summary())})
	}
	for _, e := range trace.Recall {
		moments = append(moments, moment{e.Time, e.Label(), e.Describe()})
	}
	slices.SortStableFunc(moments, func(a, b moment) int { return a.at.Compare(b.at) })
	var rows [][]string
	for _, m := range moments {
		rows = append(rows, []string{m.at.Local().Format(time.TimeOnly), m.label, m.what})
	}
	fmt.Println()
	printTable(append(rows, []string{trace.Ended.Local().Format(time.TimeOnly), "outcome", trace.Verdict()}))
	return nil
}

func (a *cli) declareOutcome(ctx context.Context, s *app.App, which recall.Which, args []string) error {
	outcome, err := recall.ParseOutcome(args[0])
	if err != nil {
		return misuse(err)
	}
	task, err := s.Recall().Declare(ctx, which, history.Declaration{Outcome: outcome})
	if err == nil && a.json {
		printJSON(task)
	} else if err == nil {
		printText(fmt.Sprintf("Recorded %s for task %s: %s", task.Outcome, task.ID, history.Headline(task.Prompt)))
	}
	return err
}
