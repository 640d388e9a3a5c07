package cue

// StatesRule reports whether text states a preference that holds for future work too.
func StatesRule(text string) bool {
	r := read(withoutQuotations(ownWords(text).text))
	return r.weight("rule") >= enough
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

func (r *reading) acknowledges() bool {
	books, agreed := r.books("acknowledgement"), false
	for words := r.words; len(words) > 0; {
		p, size := books.longest(words)
		switch {
		case words[0].asked:
			return false
		case p != nil:
			agreed = agreed || p.weight > 0
		case namesOption(words[0].text):
			agreed, size = true, 1
		default:
			return false
		}
		words = words[size:]
	}
	return agreed
}

// namesOption recognises "2", "b", "1a" and "1-3".
func namesOption(s string) bool {
	return len(s) <= 3 && startsNumber(s) || len(s) == 1 && s[0] >= 'a' && s[0] <= 'e'
}

// classes are the kinds of task. The earlier wins a tie.
var classes = []string{"build", "test", "debug", "refactor"}

// Class names the kind of task that text asks for: "debug", "refactor", "test" or, by default, "build".
func Class(text string) string {
	// What a request is for comes first; later words tend to be side conditions.
	const lead = 12
	own := ownWords(text)
	r := read(withoutQuotations(own.text))
	best, most := "build", 1
	for _, class := range classes {
		score := 0
		if class == "debug" && own.failure {
			score = 3
		}
		for _, h := range r.hits(class) {
			if h.start < lead {
				score += h.weight
			} else {
				score += h.weight / 2
			}
			if r.words[h.start].opens {
				score += h.weight / 2
			}
		}
		if score > most {
			best, most = class, score
		}
	}
	return best
}
