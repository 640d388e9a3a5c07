package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mull/internal/lessons/lint"
	"mull/internal/text"
	"mull/internal/text/hint"
)

func (c *cli) lintCommand() *cobra.Command {
	var fix bool
	cmd := &cobra.Command{
		Use:   "lint",
		Short: "Find broken, stale and repeated lessons; exit 1 if there are any",
		Args:  cobra.NoArgs,
	}
	cmd.Flags().BoolVar(&fix, "fix", false, "mend what is certain: moved files and pages, and exact copies")
	cmd.RunE = c.withContext(func(ctx context.Context, w workspace, _ []string) error {
		report, err := w.CheckLessons(ctx, c.all, fix)
		if c.json {
			printJSON(report)
		} else if err == nil || report.Total+len(report.Fixed) > 0 {
			w.printIssues(report.Fixed, report.Issues)
		}
		if err != nil || report.Total == 0 {
			return err
		}
		findings := errors.New(text.Count(report.Total, "finding"))
		if slices.ContainsFunc(report.Issues, func(issue lint.Issue) bool { return issue.Fixable }) {
			return hint.Add(findings, "--fix mends those marked fixable")
		}
		return findings
	})
	return cmd
}

func (w workspace) printIssues(fixed, issues []lint.Issue) {
	last := ""
	for i, issue := range slices.Concat(fixed, issues) {
		where := cmp.Or(issue.Lesson, w.shortPath(issue.Path), issue.Section)
		if issue.Line > 0 {
			where += fmt.Sprint(":", issue.Line)
		}
		if i < len(fixed) {
			issue.Detail += " (fixed)"
		} else if issue.Fixable {
			issue.Detail += " (fixable)"
		}
		if where != last {
			printText(text.Line(where))
		}
		last = where
		printWrapped("  "+issue.Type+": ", issue.Detail)
	}
	if len(issues) == 0 {
		fmt.Println("The lessons are in order.")
	}
}

func (c *cli) improveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "improve",
		Short: "Show what recurs that no lesson covers, and a better format.yaml",
		Args:  cobra.NoArgs,
	}
	limit := addLimit(cmd)
	cmd.RunE = c.withContext(func(ctx context.Context, w workspace, _ []string) error {
		fresh, err := w.Refresh(ctx, false)
		if err != nil {
			return err
		}
		listing := fresh.Lessons.Scan()
		warn(listing.Problems...)
		advice, err := fresh.Improve(ctx, listing)
		if err != nil {
			return err
		}
		if c.json {
			printJSON(advice)
			return nil
		}
		c.short = true
		printList(c, limit, advice.Uncovered, "Nothing recurs that no lesson covers.", printGaps)
		printFormatAdvice(advice, listing.HasFormat)
		return nil
	})
	return cmd
}

func printGaps(gaps []lint.Gap) {
	fmt.Print("These recur, and no lesson covers them:\n\n")
	rows := [][]string{{"SESSIONS", "KIND", "LAST", "TEXT"}}
	for _, gap := range gaps {
		last := gap.Sources[0].Short()
		rows = append(rows, []string{fmt.Sprint(gap.Sessions), string(gap.Kind), last, text.Clip(gap.Text, 300)})
	}
	printTable(rows)
}

func printFormatAdvice(advice lint.Advice, hasFormat bool) {
	if advice.Diff == "" {
		fmt.Println("\nThe format needs no change.")
		return
	}
	printText("\n" + strings.Join(advice.Reasons, "\n") + "\n")
	printDiff(advice.Diff)
	if !hasFormat {
		fmt.Println("\n\"mull init\" makes that file.")
	}
}
