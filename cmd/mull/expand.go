package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"mull/expand"
	"mull/internal/files/jsondoc"
	"mull/internal/project/config"
	"mull/internal/system/clock"
	"mull/internal/text"
)

// agentFlags are the settings that one run may override.
type agentFlags struct{ mode, model string }

func (f *agentFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.mode, "mode", "", "interactive or auto, for this run")
	cmd.Flags().StringVar(&f.model, "model", "", "the model, for this run")
	completeFlag(cmd, "mode", config.Interactive, config.Auto)
}

func (f *agentFlags) apply(w workspace) error {
	if err := w.override(config.Mode, f.mode); err != nil {
		return err
	}
	return w.override(w.ModelPin().SettingFor(config.Model), f.model)
}

// override changes a setting for this command alone, unless the value is "".
func (w workspace) override(name, value string) error {
	if value == "" {
		return nil
	}
	setting, _ := config.Lookup(name)
	typed, err := setting.Parse(value)
	if err != nil {
		return misuse(err)
	}
	w.Config = w.Config.With(name, fmt.Sprint(typed))
	return nil
}

func (c *cli) wantsPane(w workspace) bool {
	hasTerminal := isTerminal(os.Stdin) && isTerminal(os.Stderr)
	return hasTerminal && !c.json && w.Host.HasSafePane() && w.Config.Get(config.Mode) == config.Interactive
}

func (c *cli) expandCommand() *cobra.Command {
	var flags agentFlags
	var background, cancel bool
	cmd := &cobra.Command{
		Use:   "expand ID",
		Short: "Have the thought agent turn a seed into a plan",
		Args:  cobra.ExactArgs(1),
		Long: `Have the thought agent turn a seed into a plan, save it on the seed, and print it.
Without a terminal, or with --json, the mode is auto.`,
		Example: "  mull expand p46g --mode auto > plan.md\n  mull expand p46g --background",
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&background, "background", false, "return at once; the plan will wait on the seed")
	cmd.Flags().BoolVar(&cancel, "cancel", false, "stop the seed's background run")
	cmd.RunE = c.with(func(w workspace, args []string) error {
		if err := flags.apply(w); err != nil {
			return err
		}
		seed, err := w.Seeds.Get(args[0])
		if err != nil {
			return err
		}
		if cancel {
			return c.outcome("Cancelled", seed, w.CancelBackgroundRun(seed.ID))
		}
		if err := w.CheckExpandable(w.scope, seed); err != nil {
			return err
		}
		request := expand.Request{Seed: seed}
		if background {
			w.Listener.Warn(w.UnusedSettings())
			return c.outcome("Expanding in the background", seed, w.StartBackgroundRun(request))
		}
		if !c.wantsPane(w) {
			return c.runAuto(w, request, "Expanding: "+seed.Title)
		}
		options := w.browserOptions()
		options.Expand = &seed.Entry
		return runBrowser(options)
	})
	return cmd
}

func (c *cli) runAuto(w workspace, request expand.Request, opening string) error {
	ctx, stop := untilSignalled()
	defer stop()
	elapsed := clock.Stopwatch()
	run, err := w.StartRun(ctx, request)
	if err != nil {
		return err
	}
	progress := func(line string) {
		fmt.Fprintf(os.Stderr, "%4.0fs  %s\n", elapsed().Seconds(), text.Clip(text.Line(line), 200))
	}
	progress(opening)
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
	}
	if outcome.Plan == nil {
		return outcome.Err
	}
	progress("Checked: " + outcome.Plan.Checked())
	progress("Done, for " + text.Spent(outcome.CostUSD, outcome.Tokens))
	c.printPlan(w.Project.Root, outcome)
	return errors.Join(outcome.Err, outcome.Plan.SaveErr)
}

func (c *cli) printPlan(root string, outcome expand.Outcome) {
	plan := outcome.Plan
	faults := []string{}
	for _, fault := range plan.Faults {
		faults = append(faults, fault.Text)
		warn(errors.New(fault.Text))
	}
	if !c.json {
		printText(plan.Insertion(expand.Box{Root: root, Unbounded: true}))
		return
	}
	doc := jsondoc.Empty.Set("id", plan.SeedID).Set("plan", plan.Text)
	if plan.Original != "" {
		doc = jsondoc.Empty.Set("original", plan.Original).Set("prompt", plan.Rewrite())
	}
	doc = doc.Set("conclusion", plan.Conclusion).Set("path", plan.Path)
	if outcome.Tokens > 0 {
		doc = doc.Set("tokens", outcome.Tokens)
	}
	printJSON(doc.Set("checked", plan.Checked()).Set("faults", faults).Set("cost_usd", outcome.CostUSD))
}
