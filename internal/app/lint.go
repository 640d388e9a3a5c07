package app

import (
	"cmp"
	"context"

	"mull/internal/lessons"
	"mull/internal/lessons/lint"
)

// LintReport is what is wrong with the lessons, and what has been mended.
type LintReport struct {
	Issues []lint.Issue `json:"issues"`
	Total  int          `json:"total"`
	Fixed  []lint.Issue `json:"fixed"`
}

// Lint returns what is wrong with a listing of the project's lessons. It does not update the index.
func (a *App) Lint(ctx context.Context, listing lessons.Listing) []lint.Issue {
	return lint.Lint(ctx, a.History, a.Lessons, listing, a.Clock.Now())
}

// CheckLessons lints the project's lessons or those of all. With fix, it first mends what is certain.
func (a *App) CheckLessons(ctx context.Context, all, fix bool) (LintReport, error) {
	report := LintReport{Issues: []lint.Issue{}, Fixed: []lint.Issue{}}
	projects, err := a.refreshEach(ctx, all)
	for _, each := range projects {
		if fix {
			fixed, fixErr := lint.Fix(each.Lessons, each.Lint(ctx, each.Lessons.Scan()))
			report.Fixed = append(report.Fixed, fixed...)
			err = cmp.Or(err, fixErr)
		}
		report.Issues = append(report.Issues, each.Lint(ctx, each.Lessons.Scan())...)
	}
	report.Total = len(report.Issues)
	return report, err
}

// Improve returns what recurs that none of the listed lessons covers, and a better format for them.
func (a *App) Improve(ctx context.Context, listing lessons.Listing) (lint.Advice, error) {
	return lint.Improve(ctx, a.History, a.Lessons, listing, a.Clock.Now())
}
