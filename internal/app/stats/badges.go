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

// WriteBadges saves one file for each headline figure, and returns how many.
func (r Report) WriteBadges(dir string) (int, error) {
	relapsing, trendColor := 0, map[string]string{down: "green", up: "orange", flat: "blue", unknown: "blue"}[r.Corrections.Trend.Direction]
	for _, rule := range r.Relapses {
		if rule.NotSticking {
			relapsing++
		}
	}
	badges := map[string]badge{
		"corrections":  {1, "corrections per session", fmt.Sprintf("%.2f", r.Corrections.PerSession), trendColor},
		"relapses":     {1, "rules not sticking", fmt.Sprintf("%d of %d", relapsing, len(r.Relapses)), map[bool]string{true: "green", false: "orange"}[relapsing == 0]},
		"sessions":     {1, "sessions", fmt.Sprint(r.Sessions), "blue"},
		"tokens":       {1, "tokens", text.Amount(r.Tokens.Total), "blue"},
		"cache_hit":    {1, "cache hits", fmt.Sprintf("%.0f%%", 100*r.Tokens.CacheHit), "blue"},
		"lessons":      {1, "lessons", fmt.Sprint(r.Lessons.Active), "blue"},
		"pitfalls":     {1, "pitfalls", fmt.Sprint(r.Lessons.Pitfalls), "blue"},
		"open_threads": {1, "open work", fmt.Sprint(r.Lessons.OpenWork), "blue"},
	}
	if r.Sessions == 0 {
		badges["corrections"] = badge{1, badges["corrections"].Label, "no data", "lightgrey"}
	}
	for name, b := range badges {
		path := filepath.Join(dir, name+".json")
		if safefile.IsLink(path) {
			return 0, fmt.Errorf("%s is a link, and was not written", path)
		} else if err := safefile.WriteShared(path, append(jsondoc.Marshal(b), '\n')); err != nil {
			return 0, err
		}
	}
	return len(badges), nil
}
