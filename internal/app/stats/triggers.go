package stats

import (
	"fmt"
	"slices"
	"strings"

	"mull/internal/app/relapse"
	"mull/internal/app/triggers"
	"mull/internal/text"
)

// Trigger is what one has done. SaidAgain counts the user's own messages since they kept its rule.
type Trigger struct {
	triggers.Record
	SaidAgain int `json:"said_again"`
}

// AddTriggers takes in a project's records. The report must have its relapses already.
func (r *Report) AddTriggers(records []triggers.Record) {
	for _, record := range records {
		t := Trigger{Record: record}
		at := slices.IndexFunc(r.Relapses, func(rule relapse.Rule) bool {
			return rule.ID == record.Lesson && rule.Project == record.Project && !rule.IsAboutAnError()
		})
		if at >= 0 {
			t.SaidAgain = r.Relapses[at].Since.Count
		}
		r.Triggers = append(r.Triggers, t)
	}
}

func (r Report) triggerLines() (lines []string) {
	for _, t := range r.Triggers {
		did := "has not fired"
		if t.Fired > 0 {
			did = fmt.Sprintf("fired %s, and the agent complied %s", text.Count(t.Fired, "time"), text.Count(t.Complied, "time"))
		}
		said := "you have not said it again"
		if t.SaidAgain > 0 {
			said = "you said it again " + text.Count(t.SaidAgain, "time")
		}
		lines = append(lines, strings.TrimSuffix(t.Title, ".")+": "+did+"; "+said)
	}
	return lines
}
