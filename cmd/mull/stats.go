package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"mull/internal/app/stats"
	"mull/internal/text"
)

func (c *cli) statsCommand() *cobra.Command {
	var days uint
	var badges string
	cmd := &cobra.Command{
		Use:   "stats",
		Short: "Show how often you repeat yourself, and what mull costs",
		Args:  cobra.NoArgs,
	}
	cmd.Flags().UintVar(&days, "days", 0, "cover the last `N` days (default: all)")
	cmd.Flags().StringVar(&badges, "badges", "", "also write shields.io endpoint files into `DIR`")
	cmd.RunE = c.withContext(func(ctx context.Context, w workspace, _ []string) error {
		fresh, err := w.Refresh(ctx, c.all)
		if err != nil {
			return err
		}
		report, err := fresh.Stats(ctx, c.all, boundedDays(days))
		if err != nil && report.Sessions == 0 {
			return err
		}
		suggested := w.SuggestChecks(ctx, report)
		if c.json {
			printJSON(report)
		} else {
			w.printStats(report, suggested)
		}
		if err != nil || badges == "" {
			return err
		}
		count, err := report.WriteBadges(badges)
		if err == nil && !c.json {
			printText(fmt.Sprintf("\nWrote %d badges to %s.", count, badges))
		}
		return err
	})
	return cmd
}

func (w workspace) printStats(report stats.Report, suggested int) {
	sheet := w.statsSheet()
	blank := []string{""}
	lines := slices.Concat(sheet.RepeatsChart(report), blank, relapseLines(sheet, report), blank, sheet.Rest(report))
	fmt.Println(strings.Join(lines, "\n"))
	if suggested > 0 {
		printText("\nSuggested " + text.Count(suggested, "seed") + `, which "mull" shows.`)
	}
}

func (w workspace) statsSheet() stats.Sheet {
	const usualWidth, widest = 80, 110
	style := func(s ansi.Style) func(...string) string {
		return func(parts ...string) string { return styled(s, strings.Join(parts, " ")) }
	}
	return stats.Sheet{
		Width:   min(widest, cmp.Or(terminalWidth(), usualWidth)),
		ASCII:   w.Config.ASCII(),
		Shorten: w.shortPath,
		Bold:    style(ansi.Style{}.Bold()),
		Dim:     style(ansi.Style{}.Faint()),
		Accent:  style(ansi.Style{}.ForegroundColor(ansi.Green)),
		Warn:    style(ansi.Style{}.ForegroundColor(ansi.Yellow)),
	}
}

func relapseLines(sheet stats.Sheet, report stats.Report) []string {
	const mostRules = 12
	lines := sheet.RelapseHeading(report)
	rules := report.Tracked()
	for _, rule := range rules[:min(len(rules), mostRules)] {
		lines = append(lines, sheet.RelapseRow(rule, " "))
		lines = append(lines, sheet.RelapseDetails(rule)...)
	}
	if len(rules) > mostRules {
		lines = append(lines, fmt.Sprintf(" and %d more; --json has all", len(rules)-mostRules))
	}
	return lines
}
