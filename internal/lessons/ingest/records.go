package ingest

import (
	"mull/internal/lessons"
	"mull/internal/project/decisions"
)

// record is what mull remembers of a finding that it has dealt with.
// By it, a person's edit shows, and a lesson that they removed stays away.
type record struct {
	// Finding is the finding's hash.
	Finding string `json:"finding"`
	// Text is the hash of the body that mull wrote, or "" if it wrote none.
	Text string `json:"text"`
	// Closed is set if history, and not a person, closed the lesson.
	Closed bool `json:"closed,omitempty"`
	// Version is that of the file, as long as only history has changed it. Records of older releases lack it.
	Version string `json:"version,omitempty"`

	// Evidence has the marks of the finding's signals, from BeforeRederive until Rederive is done.
	Evidence []string `json:"evidence,omitempty"`
	// Leaving is set while Rederive removes the lesson or gives it another key,
	// so that a kill cannot make that look like the user's doing.
	Leaving bool `json:"leaving,omitempty"`
}

// hadPage reports whether the finding should have a lesson, unless a person has removed it.
func (r record) hadPage() bool { return r.Text != "" && !r.Leaving }

// records are by the keys of the findings.
type records map[string]record

func readRecords(store *lessons.Store) (records, error) {
	known := records{}
	err := store.Decisions().Read(decisions.IngestedFree, &known)
	return known, err
}

// save must be called under the lock that was held when the records were read.
func (known records) save(store *lessons.Store) error {
	return store.Decisions().Write(decisions.IngestedFree, known)
}

// covers reports whether the finding has been dealt with just as it is now.
func (known records) covers(f finding) bool {
	r, ok := known[f.page.Key]
	return ok && !r.Leaving && r.Finding == f.hash()
}
