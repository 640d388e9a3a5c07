package ingest

import "mull/internal/lessons"

// Report says what an ingest did.
type Report struct {
	Created  []lessons.Lesson `json:"created"`
	Updated  []lessons.Lesson `json:"updated"`
	Resolved []lessons.Lesson `json:"resolved"`
	Shared   []lessons.Lesson `json:"shared"`
	// Refused says why each of the model's pages that was not kept was not.
	Refused []string `json:"refused"`
	// Read and Unread count the sessions and commits that the model was given, and has yet to be.
	Read    int     `json:"read"`
	Unread  int     `json:"unread"`
	CostUSD float64 `json:"cost_usd"`
}

// NewReport has empty lists, for JSON.
func NewReport() *Report {
	return &Report{Created: []lessons.Lesson{}, Updated: []lessons.Lesson{}, Resolved: []lessons.Lesson{}, Shared: []lessons.Lesson{}, Refused: []string{}}
}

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
