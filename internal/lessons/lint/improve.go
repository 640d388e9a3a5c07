package lint

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/history/shell"
	"mull/internal/lessons"
	"mull/internal/text"
)

// Advice is what would make the lessons better. Nothing of it is applied.
type Advice struct {
	Uncovered []Gap `json:"uncovered"`
	// Reasons explain Diff, which is of format.yaml.
	Reasons []string `json:"reasons"`
	Diff    string   `json:"diff"`
}

// Gap is a correction or an error that recurs, and that no lesson covers.
type Gap struct {
	Kind     history.Kind     `json:"kind"`
	Text     string           `json:"text"`
	Sessions int              `json:"sessions"`
	Last     time.Time        `json:"last"`
	Sources  []lessons.Source `json:"sources"`
}

// Improve compares the lessons with history, and the format with the lessons.
func Improve(ctx context.Context, past *history.Store, store *lessons.Store, listing lessons.Listing, now time.Time) (Advice, error) {
	const fewestSessions = 2
	var patterns []history.Pattern
	err := past.Read(ctx, func(ix *history.Index) error {
		errors := slices.DeleteFunc(ix.Signals(history.Scope{Project: store.Project.Identity}, history.Error), func(s history.Signal) bool { return shell.IsRoutine(s.Text) })
		patterns = append(history.RecurringCorrections(ix.Signals(history.Scope{Project: store.Project.Identity}, history.Correction), fewestSessions), history.RecurringErrors(errors, fewestSessions)...)
		return nil
	})
	advice := Advice{Uncovered: gaps(patterns, listing), Reasons: []string{}}
	improved := advice.resize(listing, now)
	if _, err := listing.Format.Section("conventions"); err != nil && slices.ContainsFunc(advice.Uncovered, func(g Gap) bool { return g.Kind == history.Correction }) {
		listing.Format.Source = improved
		if more := listing.Format.WithSection("Conventions", "Preferences that the user has had to state more than once"); more != improved {
			improved, advice.Reasons = more, append(advice.Reasons, "Corrections recur, and no section asks for them.")
		}
	}
	advice.Diff = text.Diff(lessons.Folder+"/format.yaml", store.Format().Source, improved)
	return advice, err
}

func gaps(patterns []history.Pattern, listing lessons.Listing) []Gap {
	var wordings []lessons.Wording
	for _, l := range listing.Lessons {
		if l.Status == lessons.Active {
			wordings = append(wordings, lessons.WordingOf(l))
		}
	}
	found := []Gap{}
	for _, p := range patterns {
		terms, key := lessons.Terms(p.Lead.Message()), lessons.KeyOf(lessons.ErrorKey, p.Lead.Signature)
		rule, _ := shell.LintRule(p.Lead.Signature)
		// Two questions that are alike are mostly chance.
		if p.Sessions == 2 && strings.HasSuffix(p.Lead.Text, "?") || slices.ContainsFunc(wordings, func(w lessons.Wording) bool { return w.Covers(terms) }) ||
			slices.ContainsFunc(listing.Lessons, func(l lessons.Lesson) bool {
				return (l.Key == key || l.Key == lessons.LintKey && slices.Contains(l.Tags, rule)) && l.Status != lessons.Temporary
			}) {
			continue
		}
		gap := Gap{Kind: p.Lead.Kind, Text: p.Lead.Message(), Sessions: p.Sessions, Last: p.Signals[0].Time}
		for _, s := range history.OnePerSession(p.Signals) {
			gap.Sources = append(gap.Sources, lessons.Source{Kind: lessons.Session, Ref: s.Session, Line: s.Line})
		}
		found = append(found, gap)
	}
	slices.SortStableFunc(found, func(a, b Gap) int { return b.Sessions - a.Sessions })
	return found
}

var settingValue = text.Pattern(`(?i)((?:max.bullets|recency)["']?: *)[^#\n]*?( +#.*)?\n?$`)

// resize returns the format's text with room for the lessons that a section's limits keep out.
func (a *Advice) resize(listing lessons.Listing, now time.Time) string {
	const mostBullets, longestDays = 12, 180
	lines := slices.Collect(strings.Lines(listing.Format.Source))
	set := func(line int, value, reason string) {
		// A section on one line, in braces, has no line to itself for a setting.
		if line > 0 && !strings.Contains(lines[line-1], "{") {
			lines[line-1], a.Reasons = settingValue().ReplaceAllString(lines[line-1], "${1}"+value+"${2}\n"), append(a.Reasons, reason)
		}
	}
	for _, section := range listing.Format.Sections {
		current, rescuable, days := 0, 0, 0
		for _, l := range listing.Lessons {
			own, _ := listing.Format.Of(l)
			switch age := int(now.Sub(l.Evidenced().Time()).Hours()/24) + 1; {
			case own.Folder != section.Folder || l.Status != lessons.Active:
			case !section.Stale(l, now):
				current++
			case age <= longestDays:
				rescuable, days = rescuable+1, max(days, (age+29)/30*30)
			}
		}
		if wanted := min(current, mostBullets); wanted > section.MaxBullets && section.MaxBullets > 0 {
			set(section.BulletsLine, fmt.Sprint(wanted), fmt.Sprintf("%s has %d current lessons, and briefs %d.", section.Name, current, section.MaxBullets))
		}
		if rescuable > current && current < section.MaxBullets && !section.Plays(lessons.OpenWork) {
			set(section.RecencyLine, fmt.Sprint(days, "d"), fmt.Sprintf("%s has room, but %s aged out of it.", section.Name, text.Count(rescuable, "lesson")))
		}
	}
	return strings.Join(lines, "")
}
