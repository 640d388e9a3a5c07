package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/app"
	"mull/internal/integrate/setup"
	"mull/internal/lessons"
)

func (c *cli) contextCommand() *cobra.Command {
	var raw bool
	var maxLines uint
	cmd := &cobra.Command{Use: "context", Short: "Print the briefing that a new session gets", Args: cobra.NoArgs}
	cmd.Flags().BoolVar(&raw, "raw", false, "build it straight from history, with no lessons")
	cmd.Flags().UintVar(&maxLines, "max-lines", 0, "keep it within `N` lines (default: the format's max_lines)")
	cmd.RunE = c.withContext(func(ctx context.Context, w workspace, _ []string) error {
		budget := lessons.Budget{MaxLines: boundedInt(maxLines)}
		brief := func(in *app.App) (lessons.Briefing, error) {
			if raw {
				return in.RawBriefing(ctx, budget)
			}
			briefing := in.Briefing(ctx, budget)
			warn(setup.WriteContext(ctx, in.Project.Root, briefing.Text))
			return briefing, nil
		}
		briefing, err := briefEach(ctx, w, brief)
		if err == nil {
			c.printBriefing(briefing)
		}
		return err
	})
	return cmd
}

type briefer func(*app.App) (lessons.Briefing, error)

// briefEach adds up the briefings of the projects in view, so that the sum has the fields of a single one.
func briefEach(ctx context.Context, w workspace, brief briefer) (lessons.Briefing, error) {
	if !w.scope.All {
		return brief(w.App)
	}
	sum := lessons.Briefing{Lessons: []string{}}
	projects, err := w.Each(ctx, true)
	if err != nil {
		return sum, err
	}
	var texts []string
	for _, each := range projects {
		briefing, err := brief(each)
		if err != nil {
			return sum, err
		}
		if briefing.Text != "" {
			texts = append(texts, w.underProject(each, briefing.Text))
		}
		sum.Lessons = append(sum.Lessons, briefing.Lessons...)
		sum.Omitted += briefing.Omitted
		sum.Stale += briefing.Stale
		sum.Unfounded += briefing.Unfounded
		sum.Elsewhere += briefing.Elsewhere
	}
	sum.Text = strings.Join(texts, "\n")
	return sum, nil
}

func (c *cli) printBriefing(briefing lessons.Briefing) {
	if c.json {
		printJSON(briefing)
		return
	}
	if briefing.Text != "" {
		printProse(briefing.Text)
	}
	if isTerminal(os.Stderr) {
		explainBriefing(briefing)
	}
}

func explainBriefing(b lessons.Briefing) {
	switch {
	case b.Text == "" && b.Omitted > 0:
		fmt.Fprintln(os.Stderr, "No lesson fits in so few lines.")
	case b.Text == "":
		fmt.Fprintln(os.Stderr, `There is nothing to brief. "mull lesson add" writes a lesson.`)
	}
	var reasons []string
	leftOut := func(count int, why string) {
		if count > 0 {
			reasons = append(reasons, fmt.Sprintf("%d %s", count, why))
		}
	}
	leftOut(b.Stale, "past their section's recency")
	leftOut(b.Elsewhere, "of other branches")
	leftOut(b.Unfounded, "whose sources are gone")
	if len(reasons) > 0 {
		fmt.Fprintf(os.Stderr, "Lessons left out: %s.\n", strings.Join(reasons, ", "))
	}
}
