package app

import (
	"errors"

	"mull/expand"
	"mull/seeds"
)

// OpenPlan returns a seed's latest plan, checked against the project as it is today.
func (a *App) OpenPlan(entry *seeds.Entry) (*expand.Plan, error) {
	seed, err := entry.Load()
	if err != nil {
		return nil, err
	}
	plan, err := expand.SavedPlan(a.Seeds, seed, a.Project.Root)
	if errors.Is(err, seeds.ErrNoPlan) && entry.Standing() != "" {
		// The plan's file was removed by hand. If it stayed marked, Enter would try to open it for ever.
		_, _ = a.Seeds.MarkPlan(entry.ID, "")
	}
	return plan, err
}

// DismissPlan records that the user does not want a seed's plan. Its file stays.
func (a *App) DismissPlan(seedID string) (Undo, error) {
	mark := func(status seeds.PlanStatus) error {
		_, err := a.Seeds.MarkPlan(seedID, status)
		return err
	}
	if err := mark(seeds.PlanDismissed); err != nil {
		return nil, err
	}
	return func() error { return mark(seeds.PlanWaiting) }, nil
}
