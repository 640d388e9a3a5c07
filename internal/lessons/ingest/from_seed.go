package ingest

import (
	"cmp"
	"slices"
	"strings"

	"mull/internal/lessons"
	"mull/internal/lessons/trigger"
	"mull/internal/text"
	"mull/seeds"
)

// seedLead is how a suggested seed's title starts.
var seedLead = text.Pattern(`^(?:Recurring correction|Not sticking|Session): `)

// FromSeed makes a lesson of a seed. Its text is the given conclusion, or else the seed's own.
func FromSeed(seed seeds.Seed, conclusion string) (page lessons.Page) {
	page.SetText(seedLead().ReplaceAllString(seed.Title, ""), cmp.Or(conclusion, learnedFrom(seed)))
	page.Sources = []lessons.Source{{Kind: lessons.Seed, Ref: seed.ID}}
	for _, source := range seed.Sources() {
		cited := lessons.Source{Kind: lessons.Session, Ref: source.Session, Line: source.Line}
		if source.Commit != "" {
			cited = lessons.Source{Kind: lessons.Commit, Ref: source.Commit}
		}
		page.Sources = append(page.Sources, cited)
	}
	for _, anchor := range seed.Anchors {
		if anchor.Path != "" && !slices.Contains(page.Paths, anchor.Path) {
			page.Paths = append(page.Paths, anchor.Path)
		}
	}
	return page
}

// learnedFrom returns the conclusion of the seed's last plan, or else its rationale.
func learnedFrom(seed seeds.Seed) string {
	if len(seed.Expansions) > 0 && !seed.PlanDismissed {
		last := seed.Expansions[len(seed.Expansions)-1]
		if last.Conclusion != "" {
			return last.Conclusion
		}
	}
	// What the seed should become is no part of what was learned.
	paragraphs := strings.Split(seed.Rationale, "\n\n")
	paragraphs = slices.DeleteFunc(paragraphs, func(p string) bool {
		return strings.HasPrefix(p, "Artifact:") || trigger.OfferedIn(p) != ""
	})
	return strings.Join(paragraphs, "\n\n")
}
