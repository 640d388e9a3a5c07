package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"mull/internal/app/stats"
	"mull/internal/text"
)

func (a *cli) statsCommand() *cobra.Command {
	var days uint
	var badges string
	cmd := &cobra.Command{Use: "stats", Short: "Show corrections over time, relapses, and what mull costs", Args: cobra.NoArgs}
	cmd.Flags().UintVar(&days, "days", 0, "cover the last `N` days (default: all)")
	cmd.Flags().StringVar(&badges, "badges", "", "also write shields.io endpoint files into `DIR`")
	cmd.RunE = a.with(func(w workspace, _ []string) error {
		ctx, stop := untilSignalled()
		defer stop()
		scope, err := w.freshScope(ctx, w.historyScope())
		if err != nil {
			return err
		}
		report, err := w.In(scope.Project).Stats(ctx, scope.All, int(min(days, 100_000)))
		if w.tellOfRepair(); err != nil && report.Sessions == 0 {
			return err
		} else if a.json {
			printJSON(report)
		} else {
			w.printStats(report)
		}
		if a.suggestChecks(ctx, w, report); err != nil || badges == "" {
			return err
		}
		count, err := report.WriteBadges(badges)
		if err == nil && !a.json {
			printText(fmt.Sprintf("\nWrote %d badges to %s.", count, badges))
		}
		return err
	})
	return cmd
}

// suggestChecks does not wait for the next session, since the report has just said that a rule is not sticking.
func (a *cli) suggestChecks(ctx context.Context, w workspace, r stats.Report) {
	var done []string
	for _, rule := range r.Relapses {
		if !rule.NotSticking || slices.Contains(done, rule.Project) {
			continue
		}
		written, err := w.In(rule.Project).Suggest().Refresh(ctx)
		warn(err)
		if done = append(done, rule.Project); len(written) > 0 && !a.json {
			printText("\nSuggested " + text.Count(len(written), "seed") + `, which "mull" shows.`)
		}
	}
}

func (w workspace) printStats(r stats.Report) {
	const usualWidth, widest, mostRules = 80, 110, 12
	style := func(s ansi.Style) func(...string) string {
		return func(parts ...string) string { return styled(s, strings.Join(parts, " ")) }
	}
	width, _, _ := term.GetSize(os.Stdout.Fd())
	sheet := stats.Sheet{
		Width: min(widest, cmp.Or(width, usualWidth)), ASCII: w.Config.ASCII(), Shorten: w.shortPath, Bold: style(ansi.Style{}.Bold()), Dim: style(ansi.Style{}.Faint()),
		Accent: style(ansi.Style{}.ForegroundColor(ansi.Green)), Warn: style(ansi.Style{}.ForegroundColor(ansi.Yellow)),
	}
	lines, rules := slices.Concat(sheet.Chart(r), []string{""}, sheet.RelapseHeading(r)), r.Tracked()
	for _, rule := range rules[:min(len(rules), mostRules)] {
		lines = append(lines, sheet.RelapseRow(rule, " "))
		var ids []string
		for _, id := range rule.Since.Sessions {
			ids = append(ids, text.Line(text.ShortID(id)))
		}
		if len(ids) > 0 {
			lines = append(lines, sheet.Dim("   came back in "+text.Some(ids, 4)))
		} else if rule.NotSticking && rule.Since.Count == 0 {
			lines = append(lines, sheet.Dim(fmt.Sprintf("   edited %d times", rule.Edits)))
		}
	}
	if len(rules) > mostRules {
		lines = append(lines, fmt.Sprintf(" and %d more; --json has all", len(rules)-mostRules))
	}
	fmt.Println(strings.Join(slices.Concat(lines, []string{""}, sheet.Totals(r)), "\n"))
}
