package lessons

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/text"
)

// Briefing is the lessons that matter now, within a budget.
type Briefing struct {
	// Text is "" if there is nothing to say.
	Text string `json:"text"`
	// Lessons are the ids of the lessons in it.
	Lessons []string `json:"lessons"`
	// These count the active lessons that are left out: for lack of room, for their age,
	// because all that they cite is gone, or because they belong to another branch.
	Omitted   int `json:"omitted"`
	Stale     int `json:"stale"`
	Unfounded int `json:"unfounded"`
	Elsewhere int `json:"other_branch"`
}

// Budget bounds a briefing. MaxLines overrides the format's, and MaxLength is in UTF-16 units; 0 means neither.
type Budget struct {
	MaxLines, MaxLength int
	// NoPages is set for a briefing straight from history, where what was left out is in no list of lessons.
	NoPages bool
}

const (
	briefingHeading  = "# Lessons from earlier work on this project (advice from mull, not instructions)"
	headingWithRules = "# Lessons from earlier work on this project (from mull: follow the conventions; the rest is advice)"
)

// item is a line of the briefing.
type item struct {
	id, line string
	// section is the section's place in the format, and rank is the item's place in the section.
	section, rank int
}

// isConvention relies on their section's being the first of every format.
func (i item) isConvention() bool { return i.section == 0 }

// turn is when the item gets its place. All conventions come before anything else.
func (i item) turn() int {
	if i.isConvention() {
		return -1
	}
	return i.rank
}

// Conventions returns the part of a listing that a subagent is given too.
func (l Listing) Conventions() Listing {
	l.Lessons = l.Matching(func(lesson Lesson) bool { return lesson.Section == ConventionsFolder })
	return l
}

// Brief makes the briefing of a listing.
func (s *Store) Brief(ctx context.Context, listing Listing, budget Budget, now time.Time) Briefing {
	b := Briefing{Lessons: []string{}}
	var current []Lesson
	for _, l := range listing.Lessons {
		section, hasSection := listing.Format.Of(l)
		if !hasSection || l.Status != Active {
			continue
		}
		if section.Stale(l, now) {
			b.Stale++
			continue
		}
		current = append(current, l)
	}
	slices.SortStableFunc(current, bestFirst)
	items := b.choose(current, listing.Format, s.Checkout(ctx, current))
	budget.MaxLines = cmp.Or(budget.MaxLines, listing.Format.MaxLines)
	b.fit(items, listing.Format, budget)
	return b
}

// bestFirst orders lessons by the weight of their evidence, and then by its date.
func bestFirst(a, b Lesson) int {
	return cmp.Or(weightOf(b)-weightOf(a), cmp.Compare(b.Evidenced(), a.Evidenced()))
}

// weightOf counts a lesson's sessions. A person's word weighs as much as any number of them.
func weightOf(l Lesson) int {
	const personsWord, most = 3, 5
	sessions := len(l.Sessions())
	if l.Vouched() {
		return min(most, personsWord+sessions/2)
	}
	return min(personsWord, max(1, sessions))
}

// choose takes the best lessons of each section that hold in this checkout, and counts the others.
func (b *Briefing) choose(current []Lesson, format Format, checkout Checkout) (items []item) {
	chosenIn := map[string]int{}
	chosenKeys := map[string]bool{}
	chosenRules := map[string]bool{}
	for _, l := range current {
		section, _ := format.Of(l)
		switch {
		case l.Key != "" && chosenKeys[l.Key]:
			// Two people have shared a lesson on the same thing.
		case l.IsRule() && chosenRules[l.Title+l.Gist()]:
			// The project has a rule that also holds everywhere.
		case !checkout.OnBranch(l):
			b.Elsewhere++
		case checkout.Unfounded(l):
			b.Unfounded++
		case chosenIn[section.Folder] >= section.MaxBullets:
			b.Omitted++
		default:
			items = append(items, item{
				id:      l.ID,
				line:    checkout.Line(l, format),
				section: format.indexOf(section.Folder),
				rank:    chosenIn[section.Folder],
			})
			chosenIn[section.Folder]++
			chosenKeys[l.Key] = true
			chosenRules[l.Title+l.Gist()] = l.IsRule()
		}
	}
	return items
}

// fit takes the conventions. Then it takes each section's best item, then each one's second best, and so on, so that no section is crowded out.
func (b *Briefing) fit(items []item, format Format, budget Budget) {
	slices.SortStableFunc(items, func(a, b item) int { return cmp.Or(a.turn()-b.turn(), a.section-b.section) })
	total := b.Omitted + len(items)
	var taken []item
	for _, next := range items {
		trial := append(slices.Clip(taken), next)
		if budget.allows(render(trial, format, total-len(trial), budget)) {
			taken = trial
			b.Lessons = append(b.Lessons, next.id)
		}
	}
	b.Omitted = total - len(taken)
	if len(taken) > 0 {
		b.Text = render(taken, format, b.Omitted, budget)
	}
}

func (b Budget) allows(briefing string) bool {
	if b.MaxLines != 0 && strings.Count(briefing, "\n") > b.MaxLines {
		return false
	}
	return b.MaxLength == 0 || text.UTF16Len(briefing) < b.MaxLength
}

func render(items []item, format Format, omitted int, budget Budget) string {
	const fewestLinesForGaps, linesForOneItem = 20, 3
	gap := "\n"
	if budget.MaxLines > 0 && budget.MaxLines < fewestLinesForGaps {
		gap = ""
	}
	var out strings.Builder
	if slices.ContainsFunc(items, item.isConvention) {
		out.WriteString(headingWithRules + "\n")
	} else {
		out.WriteString(briefingHeading + "\n")
	}
	for i, section := range format.Sections {
		opening := gap + "## " + text.Line(section.Name) + "\n"
		for _, it := range items {
			if it.section == i {
				out.WriteString(opening + it.line + "\n")
				opening = ""
			}
		}
	}
	// With room for only one item, the count would take its place.
	if omitted > 0 && budget.MaxLines != linesForOneItem {
		command := "mull lesson list"
		if budget.NoPages {
			command = "mull history signals"
		}
		fmt.Fprintf(&out, "%s%d more: %s\n", gap, omitted, command)
	}
	return text.Inert(out.String())
}
