package app

import (
	"cmp"
	"context"
	"time"

	"mull/internal/app/stats"
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/project/config"
	"mull/seeds"
)

// Status is what mull holds of a project, or of all.
type Status struct {
	Project string `json:"project,omitempty"`
	history.Status
	Seeds   seedCounts   `json:"seeds"`
	Lessons lessonCounts `json:"lessons"`
	Recall  recallStatus `json:"recall"`
	// Gone are the folders that hold something and belong to no project that exists.
	Gone []Folder `json:"gone"`
}

type seedCounts struct {
	Active    int `json:"active"`
	Suggested int `json:"suggested"`
	Plans     int `json:"plans_waiting"`
}

type lessonCounts struct {
	Active    int `json:"active"`
	Temporary int `json:"temporary"`
	// ToReview are among the temporary.
	ToReview int `json:"to_review"`
	Shared   int `json:"shared"`
}

type recallStatus struct {
	Mode string `json:"mode"`
	stats.Recall
}

// Status counts what each store holds. It is nil if history cannot be read.
// Any other store that cannot be read is in the error, and the rest still counts.
func (a *App) Status(ctx context.Context, all bool) (*Status, error) {
	var status Status
	err := a.ReadHistory(ctx, all, func(ix *history.Index, scope history.Scope) error {
		status.Status = a.History.Status(ix, scope)
		if !all {
			status.Project = scope.Project
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	stock, stockErr := a.takeStock(ctx)
	status.Gone = stock.gone()

	listing, seedsErr := a.Seeds.Scan()
	status.Seeds.add(listing.Select(a.SeedScope(all), seeds.FilterActive, a.Clock.Now()))

	projects, projectsErr := a.Each(ctx, all)
	for _, each := range projects {
		status.Lessons.add(each.Lessons.Scan().Lessons)
	}

	scope := history.Scope{Project: status.Project, All: all}
	measured, recallErr := a.Meter().MeasureRecall(ctx, scope, time.Time{})
	status.Recall = recallStatus{Mode: a.Config.In(status.Project).Get(config.Recall), Recall: measured}
	return &status, cmp.Or(seedsErr, projectsErr, recallErr, stockErr)
}

func (c *seedCounts) add(active []*seeds.Entry) {
	for _, entry := range active {
		c.Active++
		if entry.Undecided() {
			c.Suggested++
		}
		if entry.PlanWaiting {
			c.Plans++
		}
	}
}

func (c *lessonCounts) add(all []lessons.Lesson) {
	for _, lesson := range all {
		switch lesson.Status {
		case lessons.Active:
			c.Active++
		case lessons.Temporary:
			c.Temporary++
		}
		if lesson.AwaitsReview() {
			c.ToReview++
		}
		if lesson.Shared && lesson.Open() {
			c.Shared++
		}
	}
}
