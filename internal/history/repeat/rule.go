package repeat

import (
	"slices"

	"mull/internal/history/cue"
	"mull/internal/text"
	"mull/internal/text/words"
)

// WordingsCited returns the user's own words for a rule, from the messages that it was made of. Of each message
// that is the clause most like the rule or, if it has only one, that. Its other clauses may be about anything.
func (t Typed) WordingsCited(rule string, cited []Place) (found Wordings) {
	terms := cue.Whole(rule).Terms
	shared := func(c cue.Clause) int { return words.Shared(terms, c.Terms) }
	for _, place := range cited {
		clauses := t.ClausesAt(place)
		if len(clauses) == 0 {
			continue
		}
		best := slices.MaxFunc(clauses, func(a, b cue.Clause) int { return shared(a) - shared(b) })
		isAllItSays := len(clauses) == 1 && len(cue.Sentences(t.messages[t.numbers[place][0]].Quote)) == 1
		if isAllItSays || shared(best) >= fewestShared {
			found = append(found, wordingOf(best))
		}
	}
	return found
}

var statementEnd = text.Pattern(`[.;:] |[。；：]`)

// WordingsOfParts returns those of a rule as a whole, and of each statement in it, since a user may repeat only one.
// It does not cut at commas, which in a written rule mostly part the items of a list.
func WordingsOfParts(rule string) Wordings {
	all := WordingsOf(rule)
	if statements := statementEnd().Split(rule, -1); len(statements) > 1 {
		for _, statement := range statements {
			all = append(all, WordingsOf(statement)...)
		}
	}
	return all
}
