package cue

import (
	"slices"
	"strings"

	"mull/internal/text"
	"mull/internal/text/words"
)

// Clause is one thing that a person said, in a sentence or a part of one.
type Clause struct {
	// Text is the clause as it was typed, and Sentence all of the sentence that it is in.
	Text, Sentence string
	// Terms are its distinct content words, stemmed and sorted.
	Terms []string
	// Unwanted are those of them that follow a negation.
	Unwanted []string
	Polarity Polarity
}

// Polarity tells "use mocks" from "never use mocks", which have the same terms.
type Polarity int

// The polarities. Mixed is for a clause with a negation further on, as in "use pnpm, not npm".
const (
	Negative Polarity = iota - 1
	Mixed
	Positive
)

// Opposes reports whether one asks for what the other forbids.
func (p Polarity) Opposes(other Polarity) bool { return p*other < 0 }

// fewestTerms is the least that says anything.
const fewestTerms = 2

var clauseEnd = text.Pattern(`\([^()]*\)|([,;:]\s+|[，、；：]\s*|\s[-–—]+\s)`)

// Clauses returns those of the person's own words in a message. Go-aheads have too few terms to be among them.
func Clauses(message string) (clauses []Clause) {
	typed := typedProse(message)
	lines := slices.Collect(strings.Lines(strings.TrimSpace(typed.text)))
	mayHoldOutput := len(lines) > fewLines || typed.failure
	lead := ""
	for _, line := range lines {
		line = strings.Trim(line, " \t\r\n\\")
		mark := listItem().FindString(line)
		line = line[len(mark):]
		if mark != "" {
			line = lead + line
		} else if line != "" {
			lead = leadOf(line)
		}
		isPasted := len(lines) > 1 && !isMostlyWords(line) || mayHoldOutput && !hasSmallWords(line)
		if isPasted || mark == "" && lead != "" {
			continue
		}
		for _, sentence := range cutAfterStops(line) {
			clauses = append(clauses, clausesOf(sentence)...)
		}
	}
	return clauses
}

// leadOf returns the line if it is short and changes the meaning of the list below it, as "Never do these:" does.
func leadOf(line string) string {
	if !endsWithAny(line, ":：") {
		return ""
	}
	lead := Whole(line)
	if len(lead.Terms) <= fewestTerms && (lead.Polarity != Positive || StatesRule(line)) {
		return line + " "
	}
	return ""
}

// clausesOf cuts a sentence at its commas. A condition, and a piece with only one term, stay with their neighbour.
func clausesOf(sentence string) (clauses []Clause) {
	cut := cutAtCommas(sentence)
	if len(cut) == 1 {
		return withEnoughTerms(cut, sentence)
	}
	var pieces []string
	needsMore := false
	for _, piece := range cut {
		clause := Whole(piece)
		count := len(clause.Terms)
		switch {
		case count == 0 && clause.Polarity == Negative && !isBareNo(piece) && len(pieces) == 0:
			// It negates all that follows, as in "Don't, for any reason, delete it".
			return withEnoughTerms([]string{sentence}, sentence)
		case needsMore || count == 1 && len(pieces) > 0:
			pieces[len(pieces)-1] += piece
			needsMore = needsMore && count == 0
		case count > 0 || clause.Polarity == Negative && !isBareNo(piece):
			pieces = append(pieces, piece)
			needsMore = count < fewestTerms || opensWith(piece, conditions())
		}
	}
	return withEnoughTerms(pieces, sentence)
}

func withEnoughTerms(pieces []string, sentence string) (clauses []Clause) {
	for _, piece := range pieces {
		clause := Whole(piece)
		clause.Sentence = sentence
		asksWhy := clause.IsQuestion() && opensWith(piece, interrogatives())
		if len(clause.Terms) >= fewestTerms && !asksWhy {
			clauses = append(clauses, clause)
		}
	}
	return clauses
}

var (
	conditions     = wordSet("condition")
	subjects       = wordSet("subject")
	wishes         = wordSet("wish")
	copulas        = wordSet("copula")
	interrogatives = wordSet("interrogative")
)

// opensWith reports whether a text's first word is in a set.
func opensWith(s string, set map[string]bool) bool {
	for word := range wordsOf(WithoutFillers(s)) {
		return set[word]
	}
	return false
}

// OnlyDescribes reports whether a clause tells how things are or what happened, and asks for nothing.
// It opens with a subject, as "when I reload it" does, or has an early "is", and has no word such as "should".
func (c Clause) OnlyDescribes() bool {
	const subjectAndVerb = 3
	all := slices.Collect(wordsOf(WithoutFillers(c.Text)))
	if len(all) == 0 || hasAny(all, wishes()) {
		return false
	}
	if conditions()[all[0]] {
		// After a comma comes what is to be done in that case.
		return len(all) > 1 && subjects()[all[1]] && len(cutAtCommas(c.Text)) == 1
	}
	return subjects()[all[0]] || hasAny(all[:min(len(all), subjectAndVerb)], copulas())
}

func hasAny(words []string, set map[string]bool) bool {
	return slices.ContainsFunc(words, func(word string) bool { return set[word] })
}

// isBareNo recognises the "no" that answers the agent, and negates nothing that follows it.
func isBareNo(piece string) bool {
	r := read(piece)
	return r.weight("denial") > 0
}

// cutAtCommas leaves what is in brackets whole.
func cutAtCommas(s string) (pieces []string) {
	if !strings.ContainsAny(s, ",;:，、；：-–—") {
		return []string{s}
	}
	start := 0
	for _, match := range clauseEnd().FindAllStringSubmatchIndex(s, -1) {
		if end := match[3]; end >= 0 {
			pieces = append(pieces, s[start:end])
			start = end
		}
	}
	return append(pieces, s[start:])
}

// terseRule opens a rule that is whole with one term, such as "no emojis" or "be concise". terseMark is its second term.
var terseRule = text.Pattern(`(?i)^(?:please )?(?:no|be|never|don['’]?t|do not) \pL+\pP?$`)

const terseMark = "!"

// Whole takes a text as one clause, however many it has.
func Whole(s string) Clause {
	s = strings.Trim(s, " \t\r\n,;:，、；：-–—")
	c := Clause{Text: s, Sentence: s, Polarity: Positive}
	for word := range wordsOf(withoutScreenshots(s)) {
		switch vocabulary()[word] {
		case negation:
			if len(c.Terms) == 0 {
				c.Polarity = Negative
			} else if c.Polarity == Positive {
				c.Polarity = Mixed
			}
		case content:
			term := words.Stem(word)
			c.Terms = append(c.Terms, term)
			if c.Polarity != Positive {
				c.Unwanted = append(c.Unwanted, term)
			}
		}
	}
	if len(c.Terms) == 1 && terseRule().MatchString(s) && !IsAcknowledgement(s) {
		c.Terms = append(c.Terms, terseMark)
	}
	slices.Sort(c.Terms)
	c.Terms = slices.Compact(c.Terms)
	return c
}

// WithoutFillers takes words such as "ok", "also" and "please" off the start of a clause, and a "no," that only answers.
func WithoutFillers(clause string) string {
	fillers := english.book("filler")
	for {
		first, rest, _ := strings.Cut(clause, " ")
		word := strings.TrimRight(fold(first), ",")
		isAnswer := word == "yes" || fold(first) == "no,"
		if rest == "" || fillers[word] == nil && !isAnswer {
			return clause
		}
		clause = rest
	}
}

var courtesy = text.Pattern(`(?i)^(?:let['’]?s|(?:can|could|would|will|did) (?:you|we)|i want you to) `)

// AsInstruction words a request as a rule would be: "ok, could you run it?" becomes "run it".
func AsInstruction(clause string) string {
	clause = WithoutFillers(clause)
	if opening := courtesy().FindString(clause); opening != "" {
		return strings.TrimRight(WithoutFillers(clause[len(opening):]), "?")
	}
	return clause
}

// IsQuestion reports whether the clause's sentence ends in a question mark.
func (c Clause) IsQuestion() bool { return endsWithAny(c.Sentence, "?？") }
