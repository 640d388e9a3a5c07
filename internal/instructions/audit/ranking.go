package audit

import (
	"cmp"
	"slices"

	"mull/internal/lessons/trigger"
)

// Ranked is a model's reading, tried on the past.
type Ranked struct {
	Model   string  `json:"model"`
	CostUSD float64 `json:"cost_usd"`
	// Tokens is the measure where the host reports no cost.
	Tokens int64 `json:"tokens,omitempty"`
	// Triggers has every rule that can be checked, the most broken first.
	Triggers []Checkable `json:"triggers"`
	Skipped  []string    `json:"skipped,omitempty"`
}

// Checkable is a rule with its trigger, and what that would have done.
type Checkable struct {
	Place
	Rule    string `json:"rule"`
	Trigger string `json:"trigger"`
	trigger.Replay
}

// AddReading adds a reading's findings to a report, before the others. It drops what cites a passage that is gone.
func (a Auditor) AddReading(report *Report, reading Reading, replay func(...trigger.Trigger) ([]trigger.Replay, error)) error {
	places := map[Citation]Place{}
	for _, p := range slices.Backward(a.passages()) {
		places[p.citation()] = a.placeIn(p, 0)
	}
	checkable := []Checkable{}
	var triggers []trigger.Trigger
	for _, rule := range reading.Rules {
		place, isThere := places[rule.Citation]
		if parsed, err := trigger.Parse(rule.Trigger); isThere && err == nil {
			checkable = append(checkable, Checkable{Place: place, Rule: rule.Rule, Trigger: rule.Trigger})
			triggers = append(triggers, parsed)
		}
	}
	if len(triggers) > 0 {
		replays, err := replay(triggers...)
		if err != nil {
			return err
		}
		for i := range checkable {
			checkable[i].Replay = replays[i]
		}
	}
	slices.SortStableFunc(checkable, func(a, b Checkable) int {
		return cmp.Or(cmp.Compare(b.FiredSessions, a.FiredSessions), cmp.Compare(b.Fired, a.Fired))
	})
	report.Reading = &Ranked{Model: reading.Model, CostUSD: reading.CostUSD, Triggers: checkable, Skipped: reading.Skipped}
	report.Reading.Tokens = reading.Tokens
	report.Findings = slices.Insert(report.Findings, 0, a.brokenRules(checkable)...)
	for _, pair := range reading.Contradictions {
		first, hasFirst := places[pair.First]
		second, hasSecond := places[pair.Second]
		if hasFirst && hasSecond {
			detail := "it contradicts " + second.Where() + ". " + pair.Why
			report.Findings = append(report.Findings, Finding{Type: Contradiction, Place: first, Other: &second, Detail: detail})
		}
	}
	return nil
}

// brokenRules leaves out a rule whose trigger is on already, since there is nothing more to do about it here.
// One that would nag goes last: its count may be the trigger's fault, and not the agent's.
func (a Auditor) brokenRules(checkable []Checkable) []Finding {
	var sound, nagging []Finding
	for _, each := range checkable {
		if each.Fired == 0 || slices.Contains(a.Triggers, each.Trigger) {
			continue
		}
		finding := Finding{
			Type:     BrokenRule,
			Place:    each.Place,
			Detail:   "its trigger " + each.Summary(),
			Sessions: each.FiredSessions,
			Rule:     each.Rule,
			Trigger:  each.Trigger,
		}
		if each.Warning() == "" {
			sound = append(sound, finding)
		} else {
			finding.Detail += ". " + each.Warning()
			nagging = append(nagging, finding)
		}
	}
	return append(sound, nagging...)
}
