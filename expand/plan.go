package expand

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"mull/editor"
	"mull/internal/plan/plancheck"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/seeds"
)

const maxFirstLineLength = 200

// Plan is a seed's plan, with what the checks say about it now.
type Plan struct {
	SeedID, Title string
	// Original is the draft that this plan rewrites. Such a plan has no seed.
	Original string
	Text     string
	plancheck.Report
	// Path is a file that holds the plan.
	Path string
	// SaveErr is set if the store would not take the plan. It can be used all the same.
	SaveErr error `json:"-"`
}

func checkPlan(seed seeds.Seed, body, root string) *Plan {
	plan := &Plan{SeedID: seed.ID, Title: seed.Title, Text: body}
	plan.check(root)
	return plan
}

func (p *Plan) check(root string) {
	p.Report = plancheck.Check(p.Text, root)
	for _, image := range p.lostImages() {
		p.Faults = append(p.Faults, plancheck.Fault{Text: "the draft's " + image + " is missing"})
	}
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
func (p *Plan) Edited(store *seeds.Store, drafts editor.Drafts, saved []byte, root string) (*Plan, error) {
	decoded, err := text.Decode(saved)
	if err != nil {
		return p, fmt.Errorf("cannot read the edited plan: %w", err)
	}
	edited := strings.TrimSpace(string(decoded))
	if edited == "" {
		return p, errors.New("the edited plan is empty, so the earlier one stands")
	}
	plan := &Plan{SeedID: p.SeedID, Title: p.Title, Original: p.Original, Text: edited}
	plan.check(root)
	plan.Conclusion = cmp.Or(plan.Conclusion, p.Conclusion)
	plan.save(store, drafts)
	return plan, nil
}

// save keeps a plan on its seed, and a rewrite among the drafts. A failure goes to SaveErr.
func (p *Plan) save(store *seeds.Store, drafts editor.Drafts) {
	if p.Original != "" {
		path, err := drafts.Keep(p.Rewrite())
		p.Path = cmp.Or(path, p.Path)
		p.SaveErr = err
		return
	}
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
		line = strings.TrimSpace(line)
		if line != "" && !fenced && !strings.HasPrefix(line, "#") {
			return text.Clip(line, maxFirstLineLength)
		}
	}
	return "A plan with no conclusion."
}
