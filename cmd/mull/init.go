package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/integrate/setup"
)

func (c *cli) initCommand() *cobra.Command {
	var dryRun bool
	var blocks setup.Blocks
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Make .mull/, to share lessons and shape the briefing",
		Args:  cobra.NoArgs,
		Long: `Make .mull/ with its format.yaml, and import .reflect/ or .agent/PROJECT_MEMORY.md if they are there.
Then offer a short block for AGENTS.md, and for the other instruction files that exist, so
that any agent finds the lessons. That is shown first, and needs a yes.`,
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show the changes and make none")
	cmd.Flags().StringSliceVar(&blocks.Also, "agents", nil, "also create the files of these `AGENTS`: claude, gemini, antigravity, cursor")
	cmd.Flags().BoolVar(&blocks.Reminder, "git-hook", false, "add a reminder to git's post-commit hook")
	cmd.Flags().BoolVar(&blocks.Remove, "remove", false, "take the blocks and the reminder out again; .mull/ stays")
	completeFlag(cmd, "agents", "claude", "gemini", "antigravity", "cursor")
	cmd.RunE = c.with(func(w workspace, _ []string) error {
		machine := setup.Machine{Dirs: w.Dirs}
		wiring, err := machine.Wire(cmd.Context(), w.Project.Root, blocks)
		if err != nil {
			return misuse(err)
		}
		if blocks.Remove {
			return c.carryOut(machine, wiring, dryRun, "The project has none of mull's blocks.", "Done.")
		}
		own, err := machine.Init(cmd.Context(), w.App)
		if err == nil && !dryRun {
			err = own.Apply()
		}
		if err != nil {
			return err
		}
		return c.offerWiring(w, own, wiring, dryRun)
	})
	return cmd
}

// offerWiring reports what has been done in .mull, and asks about the rest. Going without that is no failure.
func (c *cli) offerWiring(w workspace, own, wiring *setup.Plan, dryRun bool) error {
	if !c.json {
		w.printFromRoot(own)
		w.printFromRoot(wiring)
	}
	applied := !dryRun && c.agreesTo(wiring)
	if applied {
		if err := wiring.Apply(); err != nil {
			return err
		}
	}
	changes := append(slices.Clone(own.Changes), wiring.Changes...)
	switch {
	case c.json:
		printJSON(map[string]any{"changes": changes, "notes": append(own.Notes, wiring.Notes...), "applied": applied})
	case dryRun:
		printText("Nothing was changed.")
	case !applied:
		printText(`.mull/ is ready, and nothing else was changed; "mull init --yes" does the rest.`)
	case len(changes) > 0:
		printText(`Done. Commit these files; "mull lesson share" adds lessons to them.`)
	case len(wiring.Notes) > 0:
		printText("Nothing was changed.")
	default:
		printText("The project is set up; nothing to change.")
	}
	return nil
}

func (c *cli) agreesTo(wiring *setup.Plan) bool {
	if len(wiring.Changes) == 0 || c.yes {
		return true
	}
	return c.canAsk() && ask("Make the changes outside .mull/ too?")
}

// printFromRoot shows a plan's changes with their files as seen from the project's root.
func (w workspace) printFromRoot(plan *setup.Plan) {
	root := w.Dirs.Tilde(w.Project.Root) + "/"
	for i, change := range plan.Changes {
		plan.Changes[i].File = strings.TrimPrefix(change.File, root)
	}
	printPlanChanges(plan)
}
