package ingest

import "mull/internal/lessons"

// Report says what an ingest did.
type Report struct {
	Created  []lessons.Lesson `json:"created"`
	Updated  []lessons.Lesson `json:"updated"`
	Resolved []lessons.Lesson `json:"resolved"`
	Shared   []lessons.Lesson `json:"shared"`
	// Refused has the reason for each of the model's pages that was not kept.
	Refused []string `json:"refused"`
	// Read counts the sessions and commits that the model was given, and Unread those that are left.
	Read    int     `json:"read"`
	Unread  int     `json:"unread"`
	CostUSD float64 `json:"cost_usd"`
	// Tokens is the measure where the host reports no cost.
	Tokens int64 `json:"tokens,omitempty"`
}

// NewReport returns a report whose lists are empty and not nil, so that JSON shows them as lists.
func NewReport() *Report {
	return &Report{
		Created:  []lessons.Lesson{},
		Updated:  []lessons.Lesson{},
		Resolved: []lessons.Lesson{},
		Shared:   []lessons.Lesson{},
		Refused:  []string{},
	}
}

// note files a lesson by how it has changed. For a new one, before is the zero value.
func (r *Report) note(before, after lessons.Lesson) {
	switch {
	case before.ID == "":
		r.Created = append(r.Created, after)
	case before.Open() && !after.Open():
		r.Resolved = append(r.Resolved, after)
	case before.Version != after.Version:
		r.Updated = append(r.Updated, after)
	}
}
