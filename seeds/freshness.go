package seeds

import (
	"fmt"
	"slices"
	"time"

	"mull/internal/text/hint"
)

// Freshness is a seed's stage of life. Lists are sorted by it.
type Freshness int

// The stages, in list order.
const (
	Fresh Freshness = iota
	Growing
	Asleep
	Archived
)

const freshFor = 24 * time.Hour

// Emoji is the stage's name in JSON output.
func (f Freshness) Emoji() string { return [...]string{"🌱", "💭", "💤", "📦"}[f] }

func (f Freshness) String() string { return [...]string{"fresh", "growing", "asleep", "archived"}[f] }

// Age is the time since the seed was written or last woken.
func (e *Entry) Age(now time.Time) time.Duration { return now.Sub(time.UnixMilli(e.Since)) }

// Outdated reports whether the seed is past its time to live, archived or not.
func (e *Entry) Outdated(now time.Time) bool {
	return e.TTLHours > 0 && !e.Parked && !e.PlanWaiting && !e.Undecided() && e.Age(now).Hours() > e.TTLHours
}

// Freshness returns the seed's stage at the given time.
func (e *Entry) Freshness(now time.Time) Freshness {
	switch {
	case e.Archived:
		return Archived
	case e.Age(now) < freshFor:
		return Fresh
	case e.Outdated(now):
		return Asleep
	}
	return Growing
}

// Filter names a set of stages.
type Filter string

// The filters.
const (
	FilterActive   Filter = "active"
	FilterOutdated Filter = "outdated"
	FilterArchived Filter = "archived"
	FilterAll      Filter = "all"
)

var stagesOf = map[Filter][]Freshness{
	FilterActive:   {Fresh, Growing},
	FilterOutdated: {Asleep},
	FilterArchived: {Archived},
	FilterAll:      {Fresh, Growing, Asleep, Archived},
}

// ParseFilter checks a filter's name.
func ParseFilter(name string) (Filter, error) {
	if name == Asleep.String() {
		return FilterOutdated, nil
	} else if stagesOf[Filter(name)] == nil {
		return "", hint.Add(fmt.Errorf("there is no filter %q", name), "use active, outdated, archived or all")
	}
	return Filter(name), nil
}

// Listing is the store at one moment.
type Listing struct {
	entries []*Entry // newest first
	// Damaged has an error for each file that could not be read as a seed.
	Damaged []error
}

// Select returns the seeds in scope that pass the filter, by stage and then newest
// first. The entries are shared and must not be changed.
func (l Listing) Select(scope Scope, filter Filter, now time.Time) []*Entry {
	var byStage [Archived + 1][]*Entry
	stages := stagesOf[filter]
	for _, entry := range l.entries {
		if !scope.Contains(entry) {
			continue
		}
		if stage := entry.Freshness(now); slices.Contains(stages, stage) {
			byStage[stage] = append(byStage[stage], entry)
		}
	}
	return slices.Concat(byStage[:]...)
}
