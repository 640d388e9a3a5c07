package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mull/internal/integrate/setup"
	"mull/internal/lessons"
	"mull/internal/lessons/ingest"
	"mull/internal/project/config"
)

func (a *cli) contextCommand() *cobra.Command {
	var raw bool
	var maxLines uint
	cmd := &cobra.Command{Use: "context", Short: "Print the briefing that a new session gets", Args: cobra.NoArgs}
	cmd.Flags().BoolVar(&raw, "raw", false, "build it straight from history, with no lessons")
	cmd.Flags().UintVar(&maxLines, "max-lines", 0, "keep it within `N` lines (default: the format's max_lines)")
	cmd.RunE = a.with(func(w workspace, _ []string) error {
		ctx, stop := untilSignalled()
		defer stop()
		w.scope.All = false
		s, budget := w.App, lessons.Budget{MaxLines: int(min(maxLines, 1<<30))}
		projects, err := w.freshProjects(ctx)
		if err == nil {
			s = projects[0]
		}
		var briefing lessons.Briefing
		if raw && err == nil {
			briefing, err = s.Ingest().RawBriefing(ctx, budget, time.Now())
		}
		if raw && err != nil {
			return err
		}
		if !raw {
			if err == nil && s.Config.Get(config.IngestMode) == config.Auto {
				err = s.Ingest().FromHistory(ctx, ingest.NewReport())
			}
			listing := s.Lessons.Scan()
			briefing = s.Lessons.Brief(ctx, listing, budget, time.Now())
			warn(append(listing.Problems, err, setup.WriteContext(ctx, s.Project.Root, briefing.Text))...)
		}
		if a.json {
			printJSON(briefing)
		} else if briefing.Text != "" {
			printProse(briefing.Text)
		}
		if isTerminal(os.Stderr) && !a.json {
			explainBriefing(briefing)
		}
		return nil
	})
	return cmd
}

func explainBriefing(b lessons.Briefing) {
	var reasons []string
	for i, count := range []int{b.Stale, b.Elsewhere, b.Unfounded} {
		if count > 0 {
			reasons = append(reasons, fmt.Sprint(count, []string{" past their section's recency", " of other branches", " whose sources are gone"}[i]))
		}
	}
	if b.Text == "" && b.Omitted > 0 {
		fmt.Fprintln(os.Stderr, "No lesson fits in so few lines.")
	} else if b.Text == "" {
		fmt.Fprintln(os.Stderr, `There is nothing to brief. "mull lesson add" writes a lesson.`)
	}
	if len(reasons) > 0 {
		fmt.Fprintf(os.Stderr, "Lessons left out: %s.\n", strings.Join(reasons, ", "))
	}
}

func (a *cli) initCommand() *cobra.Command {
	var dryRun bool
	var blocks setup.Blocks
	cmd := &cobra.Command{
		Use: "init", Short: "Make .mull/, to share lessons and shape the briefing", Args: cobra.NoArgs,
		Long: `Make .mull/ with its format.yaml, and import .reflect/ or .agent/PROJECT_MEMORY.md if they are there.
Then offer a short block for AGENTS.md, and for the other instruction files that exist, so
that any agent finds the lessons. That is shown first, and needs a yes.`,
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show the changes and make none")
	cmd.Flags().StringSliceVar(&blocks.Also, "agents", nil, "also create the files of these `AGENTS`: claude, gemini, antigravity, cursor")
	cmd.Flags().BoolVar(&blocks.Reminder, "git-hook", false, "add a reminder to git's post-commit hook")
	cmd.Flags().BoolVar(&blocks.Remove, "remove", false, "take the blocks and the reminder out again; .mull/ stays")
	completeFlag(cmd, "agents", "claude", "gemini", "antigravity", "cursor")
	cmd.RunE = a.with(func(w workspace, _ []string) error {
		machine := setup.Machine{Dirs: w.Dirs}
		wiring, err := machine.Wire(cmd.Context(), w.Project.Root, blocks)
		if err != nil {
			return misuse(err)
		} else if blocks.Remove {
			return a.carryOut(machine, wiring, dryRun, "The project has none of mull's blocks.", "Done.")
		}
		own, err := machine.Init(w.Lessons)
		if err == nil && !dryRun {
			err = own.Apply()
		}
		if err != nil {
			return err
		}
		return a.offerWiring(w, own, wiring, dryRun)
	})
	return cmd
}

// offerWiring reports what has been done in .mull, and asks about the rest. Going without that is no failure.
func (a *cli) offerWiring(w workspace, own, wiring *setup.Plan, dryRun bool) error {
	outcome := "The project is set up; nothing to change."
	if !a.json {
		for _, plan := range []*setup.Plan{own, wiring} {
			for i, change := range plan.Changes {
				plan.Changes[i].File = strings.TrimPrefix(change.File, w.Dirs.Tilde(w.Project.Root)+"/")
			}
		}
		printPlanChanges(own)
		printPlanChanges(wiring)
	}
	applied := !dryRun && (len(wiring.Changes) == 0 || a.yes || a.canAsk() && ask("Make the changes outside .mull/ too?"))
	switch {
	case dryRun:
		outcome = "Nothing was changed."
	case !applied:
		outcome = `.mull/ is ready, and nothing else was changed; "mull init --yes" does the rest.`
	case len(own.Changes)+len(wiring.Changes) == 0 && len(wiring.Notes) > 0:
		outcome = "Nothing was changed."
	case len(own.Changes)+len(wiring.Changes) > 0:
		outcome = `Done. Commit these files; "mull lesson share" adds lessons to them.`
	}
	if applied {
		if err := wiring.Apply(); err != nil {
			return err
		}
	}
	if a.json {
		printJSON(map[string]any{"changes": append(own.Changes, wiring.Changes...), "notes": append(own.Notes, wiring.Notes...), "applied": applied})
	} else {
		printText(outcome)
	}
	return nil
}
