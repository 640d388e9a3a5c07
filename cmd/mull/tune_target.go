package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/instructions/tune"
	"mull/internal/project/config"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// targetFlags choose a target, and override its fields.
type targetFlags struct {
	modelFlags
	config, goal string
	days         uint
}

func (f *targetFlags) register(cmd *cobra.Command) {
	f.modelFlags.register(cmd, config.TuneModel, config.TuneCost)
	cmd.Flags().StringVar(&f.config, "config", "", "take the targets from this pi-reflect `reflect.json`")
	cmd.Flags().StringVar(&f.goal, "goal", "", "what the file is for: `"+strings.Join(tune.Goals, "|")+"`")
	cmd.Flags().UintVar(&f.days, "days", 0, "look back `N` days (default: the target's, or 30)")
	completeFlag(cmd, "goal", tune.Goals...)
}

func (f *targetFlags) targets(w workspace) ([]tune.Target, error) {
	if f.config != "" {
		return tune.ReadTargets(f.config, w.Dirs.Home, w.Host)
	}
	return w.Tune().SavedTargets()
}

// target returns the one for a file, or the project's own for "", with the flags applied.
func (f *targetFlags) target(cmd *cobra.Command, w workspace, targets []tune.Target, file string) (tune.Target, error) {
	target, err := f.choose(w, targets, file)
	if err != nil {
		return target, err
	}
	if err := f.check(cmd); err != nil {
		return target, err
	}
	target.Model = cmp.Or(f.model, target.Model)
	target.MaxCostUSD = cmp.Or(f.maxCost, target.MaxCostUSD)
	target.LookbackDays = cmp.Or(float64(f.days), target.LookbackDays)
	if f.goal != "" {
		target.Goal = f.goal
		target.Prompt = ""
	}
	return target, misuse(target.Check())
}

func (f *targetFlags) choose(w workspace, targets []tune.Target, file string) (tune.Target, error) {
	if f.config == "" || file != "" {
		return w.Tune().Choose(targets, file)
	}
	if len(targets) > 1 {
		err := fmt.Errorf("%s has %d targets", f.config, len(targets))
		err = hint.Add(err, "name one, such as: mull tune --config %s %s", f.config, targets[0].Path)
		return tune.Target{}, misuse(err)
	}
	return targets[0], nil
}

func (c *cli) tuneConfigCommand() *cobra.Command {
	var f targetFlags
	var save bool
	cmd := &cobra.Command{
		Use:   "config [FILE]",
		Short: "Show the saved targets, or save one",
		Args:  cobra.MaximumNArgs(1),
		Example: `  mull tune config
  mull tune config MEMORY.md --goal memory --days 7 --save
  mull tune config --config ~/.pi/agent/reflect.json`,
	}
	f.register(cmd)
	cmd.Flags().BoolVar(&save, "save", false, "make it this project's target, with the flags given")
	limit := addLimit(cmd)
	cmd.RunE = c.with(func(w workspace, args []string) error {
		targets, err := f.targets(w)
		if err != nil {
			return err
		}
		if save || len(args) > 0 {
			target, err := f.target(cmd, w, targets, argument(args, 0))
			if err != nil {
				return err
			}
			targets = []tune.Target{target}
		}
		if save {
			if err := w.Tune().Save(targets[0]); err != nil {
				return err
			}
		}
		for i, t := range targets {
			targets[i] = w.CompleteTarget(t)
		}
		const none = `No target is saved, so "mull tune" takes the project's instruction file. --save saves one.`
		printList(c, limit, targets, none, w.printTargets)
		if f.config == "" && !c.wantsJSON() {
			_, path, _ := w.Config.Own(config.TuneTargets)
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
		rows = append(rows, []string{
			w.Dirs.Tilde(t.Path),
			cmp.Or(t.Goal, "own prompt"),
			t.Model,
			fmt.Sprint(t.LookbackDays),
			text.Dollars(t.MaxCostUSD),
			strings.Join(evidence, ", "),
		})
	}
	printTable(rows)
}
