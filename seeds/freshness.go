package seeds

import (
	"fmt"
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
	waitsForTheUser := e.Parked || e.PlanWaiting || e.Undecided()
	if waitsForTheUser {
		return false
	}
	return e.TTLHours > 0 && e.Age(now).Hours() > e.TTLHours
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
	}
	if stagesOf[Filter(name)] == nil {
		return "", hint.Add(fmt.Errorf("there is no filter %q", name), "use active, outdated, archived or all")
	}
	return Filter(name), nil
}
