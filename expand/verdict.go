package expand

import (
	"cmp"
	"strings"

	"mull/internal/plan/plancheck"
)

// Verdict is "do", "nothing" or "decide". It is "" for a plan that gives none, which is taken as work to do.
func (p *Plan) Verdict() string {
	if p.Original != "" {
		return ""
	}
	return plancheck.VerdictOf(p.Text)
}

// Question returns what the user must decide first, or "" if the verdict is another.
func (p *Plan) Question() string {
	if p.Verdict() != "decide" {
		return ""
	}
	return cmp.Or(plancheck.Labelled(p.Text, "question"), p.summary())
}

// Disproves returns the id of the lesson that the plan shows to be wrong, or "".
func (p *Plan) Disproves() string {
	id, _, _ := strings.Cut(plancheck.Labelled(p.Text, "disproves"), " ")
	return strings.Trim(id, "`\"'.,")
}
