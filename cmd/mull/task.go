package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"mull/internal/app"
	"mull/internal/history"
	"mull/internal/recall"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// taskAction is what a verb of "mull task" does with the task that is meant.
type taskAction func(ctx context.Context, in *app.App, which recall.Which, args []string) error

func (c *cli) taskCommand() *cobra.Command {
	cmd := group("task", "Explain what recall did for a task, or record its outcome", `  mull task why
  mull task trace 3f2a9c1e
  mull task outcome fail`)
	outcome := c.taskVerb("outcome pass|fail|unknown [TASK]",
		"Record how a task turned out, whatever its checks showed", 1, c.declareOutcome)
	outcome.ValidArgs = []string{"pass", "fail", "unknown"}
	cmd.AddCommand(
		c.taskVerb("why [TASK]", "Say why each thing was recalled for a task", 0, c.explainTask),
		c.taskVerb("trace [TASK]", "Show a task's timeline, with what was recalled and the alerts", 0, c.traceTask),
		outcome,
	)
	return cmd
}

// taskVerb makes a command whose optional TASK follows so many other arguments.
func (c *cli) taskVerb(use, short string, otherArgs int, action taskAction) *cobra.Command {
	var session string
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		Long:  short + ". With no TASK it is the last one.",
		Args:  cobra.RangeArgs(otherArgs, otherArgs+1),
	}
	cmd.Flags().StringVar(&session, "session", "", "take the last task of the session with this `ID`")
	cmd.RunE = c.withContext(func(ctx context.Context, w workspace, args []string) error {
		fresh, err := w.Refresh(ctx, c.all)
		if err != nil {
			return err
		}
		which := recall.Which{Task: argument(args, otherArgs), Session: session}
		if which == (recall.Which{}) {
			which.Session = w.Actor.Session
		}
		if c.all {
			fresh, err = projectOfTask(ctx, fresh, which)
		}
		if err != nil {
			return err
		}
		return action(ctx, fresh, which, args)
	})
	return cmd
}

// projectOfTask looks in every project for the task that is meant. If none has it, it returns the current one.
func projectOfTask(ctx context.Context, current *app.App, which recall.Which) (*app.App, error) {
	projects, err := current.Each(ctx, true)
	if err != nil {
		return nil, err
	}
	var latest history.Task
	for _, each := range projects {
		trace, err := each.Recall().FindTrace(ctx, which)
		switch {
		case errors.Is(err, recall.ErrNoTask), errors.Is(err, history.ErrNoSession):
		case err != nil:
			return nil, err
		case which.Task != "" && latest.ID != "" && latest.ID != trace.ID:
			return nil, hint.Add(fmt.Errorf("several projects have a task %q", which.Task), "give more of its id")
		case trace.Started.After(latest.Started):
			latest = trace.Task
		}
	}
	if latest.ID == "" {
		return current, nil
	}
	story, err := current.Story(ctx, true, latest.Session)
	return current.In(story.Project), err
}

func (c *cli) explainTask(ctx context.Context, in *app.App, which recall.Which, _ []string) error {
	why, err := in.Recall().Explain(ctx, which)
	if err != nil {
		return err
	}
	if c.json {
		printJSON(why)
		return nil
	}
	for _, row := range why.Rows() {
		printWrapped(fmt.Sprintf("%-11s", row[0]), row[1])
	}
	return nil
}

func (c *cli) traceTask(ctx context.Context, in *app.App, which recall.Which, _ []string) error {
	trace, err := in.Recall().FindTrace(ctx, which)
	if err != nil {
		return err
	}
	if c.json {
		printJSON(trace)
		return nil
	}
	printWrapped("", history.Headline(trace.Prompt))
	printWrapped("", fmt.Sprintf("task %s, session %s, %s, %s, %s",
		trace.ID, text.ShortID(trace.Session), when(trace.Started), trace.Class, trace.Strategy))
	var rows [][]string
	for _, m := range momentsOf(trace) {
		rows = append(rows, []string{m.at.Local().Format(time.TimeOnly), m.label, m.what})
	}
	fmt.Println()
	printTable(rows)
	return nil
}

// moment is a row of a task's timeline.
type moment struct {
	at          time.Time
	label, what string
}

// momentsOf returns the task's calls, signals and recalls in order, and then its outcome.
func momentsOf(trace recall.Trace) []moment {
	var moments []moment
	for _, step := range trace.Steps {
		what := cmp.Or(step.Target, step.Tool)
		if step.Status != "ok" {
			what += " (" + step.Status + ")"
		}
		moments = append(moments, moment{step.Time, step.Category, what})
	}
	for _, signal := range trace.Signals {
		moments = append(moments, moment{signal.Time, string(signal.Kind), history.Headline(signal.Summary())})
	}
	for _, entry := range trace.Recall {
		moments = append(moments, moment{entry.Time, entry.Label(), entry.Describe()})
	}
	slices.SortStableFunc(moments, func(a, b moment) int { return a.at.Compare(b.at) })
	return append(moments, moment{trace.Ended, "outcome", trace.Verdict()})
}

func (c *cli) declareOutcome(ctx context.Context, in *app.App, which recall.Which, args []string) error {
	outcome, err := recall.ParseOutcome(args[0])
	if err != nil {
		return misuse(err)
	}
	task, err := in.DeclareOutcome(ctx, which, history.Declaration{Outcome: outcome})
	if err != nil {
		return err
	}
	if c.json {
		printJSON(task)
	} else {
		printText(fmt.Sprintf("Recorded %s for task %s: %s", task.Outcome, task.ID, history.Headline(task.Prompt)))
	}
	return nil
}
