package seeds

import "mull/internal/files/jsondoc"

// Ending is how a seed came to its end. Its note is one line: the evidence, or the conclusion.
type Ending struct {
	// Done is set if its plan was carried out. Otherwise it was settled, with nothing to do.
	Done bool
	Note string
	// Task is the id of the task that carried the plan out.
	Task string
}

const (
	outcomeDone    = "done"
	outcomeSettled = "settled"
)

// End archives a seed, and records why.
func (s *Store) End(id string, ending Ending) (Seed, error) {
	return s.update(id, func(_ *transaction, seed Seed) (jsondoc.Doc, error) {
		doc := seed.doc.Set("status", "archived").Set("outcome_note", ending.Note)
		if ending.Done {
			return doc.Set("outcome", outcomeDone).Set("outcome_task", ending.Task), nil
		}
		return doc.Set("outcome", outcomeSettled).Set("plan_status", PlanDismissed), nil
	})
}

// EndedBy returns the id of the task that last ended the seed, even if it has been brought back since.
func (s Seed) EndedBy() string { return s.doc.Get("outcome_task").Str }

// Standing says in a word where the seed stands: "plan" while one waits, then "inserted" or "dismissed",
// and at last "done" or "settled". It is "" before any of those.
func (e *Entry) Standing() string {
	switch {
	case e.PlanWaiting:
		return "plan"
	case e.Ended != "":
		return e.Ended
	case e.PlanInserted:
		return string(PlanInserted)
	case e.PlanDismissed:
		return string(PlanDismissed)
	}
	return ""
}
