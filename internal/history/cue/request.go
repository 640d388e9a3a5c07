package cue

// StatesRule reports whether text states a preference that holds for future work too.
func StatesRule(text string) bool {
	r := read(withoutQuotations(ownWords(text).text))
	return r.weight("rule") >= enough
}

// IsForOnce reports whether text limits itself to the present task, as "just this once" does.
func IsForOnce(text string) bool {
	r := read(withoutQuotations(text))
	return r.weight("rule") < 0
}

// IsAcknowledgement reports whether text is only a go-ahead, thanks or a choice, with no new request.
func IsAcknowledgement(text string) bool {
	const longest = 120
	if len(text) > longest {
		return false
	}
	r := read(text)
	return r.acknowledges()
}

// acknowledges reports whether the text is made of agreement, options and neutral phrases alone.
func (r *reading) acknowledges() bool {
	books := r.books("acknowledgement")
	agreed := false
	for rest := r.tokens; len(rest) > 0; {
		p, size := books.longest(rest)
		switch {
		case rest[0].asked:
			return false
		case p != nil:
			agreed = agreed || p.weight > 0
			rest = rest[size:]
		case namesOption(rest[0].text):
			agreed = true
			rest = rest[1:]
		default:
			return false
		}
	}
	return agreed
}

// namesOption recognises "2", "b", "1a" and "1-3".
func namesOption(s string) bool {
	isNumber := len(s) <= 3 && startsNumber(s)
	isLetter := len(s) == 1 && s[0] >= 'a' && s[0] <= 'e'
	return isNumber || isLetter
}

// classes are the kinds of task. The earlier wins a tie.
var classes = []string{"build", "test", "debug", "refactor"}

// Class names the kind of task that text asks for: "debug", "refactor", "test" or, by default, "build".
func Class(text string) string {
	const pastedErrorWeight = 3
	own := ownWords(text)
	r := read(withoutQuotations(own.text))
	best := "build"
	most := 1 // One faint cue does not outweigh the default.
	for _, class := range classes {
		score := r.classScore(class)
		if class == "debug" && own.failure {
			score += pastedErrorWeight
		}
		if score > most {
			best = class
			most = score
		}
	}
	return best
}

// classScore favours early cues: what a request is for comes first, and later words tend to be side conditions.
func (r *reading) classScore(class string) (score int) {
	const lead = 12
	for _, h := range r.hits(class) {
		if h.start < lead {
			score += h.weight
		} else {
			score += h.weight / 2
		}
		if r.tokens[h.start].opens {
			score += h.weight / 2
		}
	}
	return score
}
