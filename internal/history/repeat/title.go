package repeat

import (
	"slices"
	"strings"

	"mull/internal/history/cue"
	"mull/internal/text"
)

// stepsOf words a routine by the newest message that has it.
func (t Typed) stepsOf(routine Repeat) string {
	var sentences []string
	for _, clause := range t.ClausesAt(routine.Messages[0].Place()) {
		if routine.Wordings.Meets(Wordings{wordingOf(clause)}) {
			sentences = append(sentences, strings.TrimRight(clause.Sentence, ".。"))
		}
	}
	return titleOf(strings.Join(slices.Compact(sentences), ". "))
}

// titleOf words a clause as a line of its own.
func titleOf(clause string) string {
	clause = strings.TrimRight(cue.AsInstruction(text.Line(clause)), ".。 ")
	return text.Capitalised(text.Clip(clause, quoteLength))
}

// reference is a ticket's number, or a path or an address of several parts.
var reference = text.Pattern(`#\d+\b|[\w@~.:-]*/[\w.-]*/[!-~]*[\w/]`)

// generalTitle blanks each reference that only one session has. It belongs to that day's task, and not to the rule.
func (r Repeat) generalTitle() string {
	return reference().ReplaceAllStringFunc(r.Text, func(found string) string {
		lacksIt := func(m Message) bool { return !slices.Contains(reference().FindAllString(m.Quote, -1), found) }
		having := slices.DeleteFunc(slices.Clone(r.Messages), lacksIt)
		switch {
		case len(OnePerSession(having)) != 1:
			return found
		case strings.HasPrefix(found, "#"):
			return "#N"
		}
		return "…"
	})
}
