package app

import (
	"context"
	"errors"
	"time"

	"mull/internal/app/stats"
	"mull/internal/lessons"
)

// Stats measures the project or all, over the last days or, for 0, all time. It does not update the index.
// What cannot be read is in the error, and the rest still counts.
func (a *App) Stats(ctx context.Context, all bool, days int) (stats.Report, error) {
	defer a.tellOfRepair()
	projects, listErr := a.Each(ctx, all)
	var stores []*lessons.Store
	for _, each := range projects {
		stores = append(stores, each.Lessons)
	}
	report, err := a.Meter().Measure(ctx, stores, all, days)
	var since time.Time
	if days > 0 {
		since = a.Clock.Now().AddDate(0, 0, -days)
	}
	for _, each := range projects {
		report.AddTriggers(each.Triggers().Records(since))
	}
	return report, errors.Join(listErr, err)
}

// SuggestChecks suggests seeds in each project where the report shows a rule that is not sticking, and counts them.
// That does not wait for the next session, since the user has just been told of the rule.
func (a *App) SuggestChecks(ctx context.Context, report stats.Report) int {
	suggested := 0
	done := map[string]bool{}
	for _, rule := range report.Relapses {
		if !rule.NotSticking || done[rule.Project] {
			continue
		}
		done[rule.Project] = true
		count, err := a.In(rule.Project).suggestNow(ctx)
		a.Listener.Warn(err)
		suggested += count
	}
	return suggested
}

// suggestNow applies any new rules first, since nothing may be suggested while they are pending.
func (a *App) suggestNow(ctx context.Context) (int, error) {
	if _, err := a.rederive(ctx); err != nil {
		return 0, err
	}
	written, err := a.Suggest().Refresh(ctx)
	return len(written), err
}
