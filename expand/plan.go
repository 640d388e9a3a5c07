package expand

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"mull/internal/hint"
	"mull/internal/plancheck"
	"mull/internal/text"
	"mull/seeds"
)

// Plan is a seed's plan, with what the checks say about it now.
type Plan struct {
	SeedID, Title string
	Text          string
	plancheck.Report
	// Path is a file that holds the plan.
	Path string
	// SaveErr is set if the store would not take the plan. It can be used all the same.
	SaveErr error
}

func checkPlan(seed seeds.Seed, plan, root string) *Plan {
	return &Plan{SeedID: seed.ID, Title: seed.Title, Text: plan, Report: plancheck.Check(plan, root)}
}

// SavedPlan returns a seed's latest plan, checked against the project as it is today.
func SavedPlan(store *seeds.Store, seed seeds.Seed, root string) (*Plan, error) {
	saved, err := store.ReadPlan(seed.ID)
	if err != nil {
		return nil, err
	}
	plan := checkPlan(seed, saved, root)
	plan.Path = store.PlanPath(seed.ID)
	return plan, nil
}

// Edited checks and saves the user's version of the plan.
func (p *Plan) Edited(store *seeds.Store, saved []byte, root string) (*Plan, error) {
	decoded, err := text.Decode(saved)
	edited := strings.TrimSpace(string(decoded))
	if err != nil {
		return p, fmt.Errorf("cannot read the edited plan: %w", err)
	} else if edited == "" {
		return p, errors.New("the edited plan is empty, so the earlier one stands")
	}
	plan := &Plan{SeedID: p.SeedID, Title: p.Title, Text: edited, Report: plancheck.Check(edited, root)}
	plan.Conclusion = cmp.Or(plan.Conclusion, p.Conclusion)
	plan.save(store)
	return plan, nil
}

func (p *Plan) save(store *seeds.Store) {
	_, err := store.SavePlan(p.SeedID, p.Text, p.summary())
	switch {
	case err == nil:
		p.Path = store.PlanPath(p.SeedID)
	case p.Path != "":
		p.SaveErr = hint.Add(fmt.Errorf("the plan was not saved on its seed: %w", err), "it is in %s", p.Path)
	default:
		p.SaveErr = fmt.Errorf("the plan was not saved: %w", err)
	}
}

// summary is the conclusion or, for a plan that has none, its first line of prose.
func (p *Plan) summary() string {
	if p.Conclusion != "" {
		return p.Conclusion
	}
	for line, fenced := range text.MarkdownLines(p.Text) {
		if line = strings.TrimSpace(line); line != "" && !fenced && line[0] != '#' {
			return text.Clip(line, 200)
		}
	}
	return "A plan with no conclusion."
}
