package stats

import (
	"fmt"
	"path/filepath"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/text"
)

// badge is a shields.io endpoint.
type badge struct {
	SchemaVersion int    `json:"schemaVersion"`
	Label         string `json:"label"`
	Message       string `json:"message"`
	Color         string `json:"color"`
}

// The colours, by what they say of a figure.
const (
	good    = "green"
	bad     = "orange"
	neutral = "blue"
	missing = "lightgrey"
)

func newBadge(label, message, color string) badge {
	return badge{SchemaVersion: 1, Label: label, Message: message, Color: color}
}

// WriteBadges saves one file for each headline figure, and returns how many.
func (r Report) WriteBadges(dir string) (int, error) {
	badges := r.badges()
	for name, b := range badges {
		path := filepath.Join(dir, name+".json")
		if safefile.IsLink(path) {
			return 0, fmt.Errorf("%s is a link, and was not written", path)
		}
		if err := safefile.WriteShared(path, append(jsondoc.Marshal(b), '\n')); err != nil {
			return 0, err
		}
	}
	return len(badges), nil
}

func (r Report) badges() map[string]badge {
	return map[string]badge{
		"repeats":      r.rateBadge("repeats per session", r.Repeats.PerSession, r.Repeats.Trend.Direction),
		"corrections":  r.rateBadge("corrections per session", r.Corrections.PerSession, r.Corrections.Trend.Direction),
		"relapses":     r.relapsesBadge(),
		"sessions":     newBadge("sessions", fmt.Sprint(r.Sessions), neutral),
		"tokens":       newBadge("tokens", text.Amount(r.Tokens.Total), neutral),
		"cache_hit":    newBadge("cache hits", percent(r.Tokens.CacheHit), neutral),
		"lessons":      newBadge("lessons", fmt.Sprint(r.Lessons.Active), neutral),
		"pitfalls":     newBadge("pitfalls", fmt.Sprint(r.Lessons.Pitfalls), neutral),
		"open_threads": newBadge("open work", fmt.Sprint(r.Lessons.OpenWork), neutral),
	}
}

func (r Report) rateBadge(label string, rate float64, direction string) badge {
	if r.Sessions == 0 {
		return newBadge(label, "no data", missing)
	}
	color := neutral
	switch direction {
	case down:
		color = good
	case up:
		color = bad
	}
	return newBadge(label, fmt.Sprintf("%.2f", rate), color)
}

func (r Report) relapsesBadge() badge {
	notSticking := 0
	color := good
	for _, rule := range r.Relapses {
		if rule.NotSticking {
			notSticking++
			color = bad
		}
	}
	return newBadge("rules not sticking", fmt.Sprintf("%d of %d", notSticking, len(r.Relapses)), color)
}
