package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"mull/expand"
	"mull/internal/agent"
	"mull/internal/config"
	"mull/internal/hint"
	"mull/internal/jsondoc"
	"mull/internal/text"
	"mull/seeds"
)

func (a *app) expandCommand() *cobra.Command {
	var mode, model string
	cmd := &cobra.Command{
		Use: "expand ID", Short: "Have the thought agent turn a seed into a plan", Args: cobra.ExactArgs(1),
		Long: `Have the thought agent turn a seed into a plan, save it on the seed, and print it.
Without a terminal, or with --json, the mode is auto.`,
		Example: "  mull expand p46g --mode auto > plan.md",
	}
	cmd.Flags().StringVar(&mode, "mode", "", "interactive or auto, for this run")
	cmd.Flags().StringVar(&model, "model", "", "the model, for this run")
	cmd.RunE = a.with(func(w workspace, args []string) error {
		for name, value := range map[string]string{config.Mode: mode, config.Model: model} {
			if setting, _ := config.Lookup(name); value != "" {
				typed, err := setting.Parse(value)
				if err != nil {
					return misuse(err)
				}
				w.config = w.config.With(name, fmt.Sprint(typed))
			}
		}
		seed, err := w.store.Get(args[0])
		if err != nil {
			return err
		}
		if seed.ProjectHash != "" && !w.scope.Contains(&seed.Entry) {
			return hint.Add(fmt.Errorf("%s belongs to another project than %s", seed.ID, w.project.Root),
				"run this in its project, name that with --project DIR, or add --all to expand it here")
		}
		if w.config.Get(config.Mode) == config.Auto || a.json || !isTerminal(os.Stdin) || !isTerminal(os.Stderr) {
			return a.expandAuto(w, seed)
		}
		options := w.browserOptions()
		options.Expand = &seed.Entry
		return runBrowser(options)
	})
	return cmd
}

func (a *app) expandAuto(w workspace, seed seeds.Seed) error {
	ctx, stop := untilSignalled()
	defer stop()
	started := time.Now()
	run, err := expand.Start(ctx, expand.Request{Seed: seed, Store: w.store, Project: w.project, Dirs: w.dirs, Config: w.config})
	if err != nil {
		return err
	}
	progress := func(line string) {
		fmt.Fprintf(os.Stderr, "%4.0fs  %s\n", time.Since(started).Seconds(), text.Clip(text.Line(line), 200))
	}
	progress("Expanding: " + seed.Title)
	for event := range run.Events() {
		switch event.Kind {
		case expand.Called:
			progress(event.Tool + " " + event.Text)
		case expand.SentBack:
			progress("Sent back: " + event.Text)
		case expand.Trouble:
			progress(event.Text)
		}
	}
	outcome := run.Stop()
	if errors.Is(outcome.Err, context.Canceled) {
		return fmt.Errorf("the agent was stopped: %w", outcome.Err)
	} else if outcome.Plan == nil {
		return outcome.Err
	}
	progress("Done, for " + agent.Dollars(outcome.CostUSD))
	a.printPlan(w, outcome)
	return errors.Join(outcome.Err, outcome.Plan.SaveErr)
}

func (a *app) printPlan(w workspace, outcome expand.Outcome) {
	plan, faults := outcome.Plan, []string{}
	for _, fault := range plan.Faults {
		faults = append(faults, fault.Text)
		warn(errors.New(fault.Text))
	}
	if !a.json {
		printText(plan.Insertion(expand.Box{Root: w.project.Root, Unbounded: true}))
		return
	}
	printJSON(jsondoc.Empty.Set("id", plan.SeedID).Set("conclusion", plan.Conclusion).Set("plan", plan.Text).
		Set("path", plan.Path).Set("faults", faults).Set("cost_usd", outcome.CostUSD))
}
