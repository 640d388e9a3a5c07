package ingest

import (
	"slices"
	"strings"

	"mull/internal/lessons"
	"mull/internal/text"
	"mull/seeds"
)

// seedLead is how a suggested seed's title starts.
var seedLead = text.Pattern(`^(?:Recurring correction|Session): `)

// FromSeed makes a lesson of a seed. A plan's conclusion, or else the seed's last, takes the place of its rationale.
func FromSeed(seed seeds.Seed, conclusion string) (page lessons.Page) {
	if last := len(seed.Expansions) - 1; conclusion == "" && last >= 0 && !seed.PlanDismissed {
		conclusion = seed.Expansions[last].Conclusion
	}
	if conclusion == "" {
		// What the seed should become is no part of what was learned.
		conclusion = strings.Join(slices.DeleteFunc(strings.Split(seed.Rationale, "\n\n"), func(p string) bool { return strings.HasPrefix(p, "Artifact:") }), "\n\n")
	}
	page.SetText(seedLead().ReplaceAllString(seed.Title, ""), conclusion)
	page.Sources = []lessons.Source{{Kind: lessons.Seed, Ref: seed.ID}}
	for _, source := range seed.Sources() {
		if source.Commit != "" {
			page.Sources = append(page.Sources, lessons.Source{Kind: lessons.Commit, Ref: source.Commit})
		} else {
			page.Sources = append(page.Sources, lessons.Source{Kind: lessons.Session, Ref: source.Session, Line: source.Line})
		}
	}
	for _, anchor := range seed.Anchors {
		if anchor.Path != "" && !slices.Contains(page.Paths, anchor.Path) {
			page.Paths = append(page.Paths, anchor.Path)
		}
	}
	return page
}
