package repeat

import (
	"cmp"
	"slices"
	"strings"

	"mull/internal/history/cue"
	"mull/internal/system/parallel"
	"mull/internal/text"
	"mull/internal/text/words"
)

// Typed is a person's messages, cut into clauses.
type Typed struct {
	messages []Message
	clauses  [][]cue.Clause
	// numbers has the messages at each place. One line of a transcript may hold several.
	numbers map[Place][]int
}

// Read cuts messages into clauses. They must be newest first, and each Quote the whole message.
func Read(messages []Message) Typed {
	cut := func(m Message) []cue.Clause { return cue.Clauses(m.Quote) }
	t := Typed{messages: messages, clauses: parallel.Map(messages, cut), numbers: map[Place][]int{}}
	for i, m := range messages {
		t.numbers[m.Place()] = append(t.numbers[m.Place()], i)
	}
	return t
}

// Messages returns them all, newest first.
func (t Typed) Messages() []Message { return t.messages }

// ClausesAt returns those of the message at a place.
func (t Typed) ClausesAt(place Place) (clauses []cue.Clause) {
	for _, at := range t.numbers[place] {
		clauses = append(clauses, t.clauses[at]...)
	}
	return clauses
}

// Quoting returns the message at a place, quoted by the sentence that has most of a rule's words, or else from its start.
func (t Typed) Quoting(place Place, rule string) (Message, bool) {
	if len(t.numbers[place]) == 0 {
		return Message{}, false
	}
	m := t.messages[t.numbers[place][0]]
	best := cue.Whole(text.Line(m.Quote))
	most := 0
	terms := cue.Whole(rule).Terms
	for _, clause := range t.ClausesAt(place) {
		if shared := words.Shared(terms, clause.Terms); shared > most {
			best = clause
			most = shared
		}
	}
	return Quote(m, best), true
}

// Saying returns the messages that say something, each quoted by the sentence that does.
func (t Typed) Saying(wordings Wordings) (found []Message) {
	for i, m := range t.messages {
		if clause, says := wordings.Among(t.clauses[i]); says {
			found = append(found, Quote(m, clause))
		}
	}
	return found
}

// quoteLength bounds a quote, in characters.
const quoteLength = 300

// Quote returns a message with only the sentence of one of its clauses.
func Quote(m Message, clause cue.Clause) Message {
	m.Quote = text.Clip(clause.Sentence, quoteLength)
	if !strings.Contains(m.Quote, clause.Text) {
		m.Quote = text.Clip(clause.Text, quoteLength)
	}
	return m
}

// Find returns the repeats, the best first. What has come in only two sessions is among them, but is not established.
func (t Typed) Find() []Repeat {
	repeats := joinSteps(t.recurring())
	for i, r := range repeats {
		if len(r.Wordings) > 1 {
			repeats[i].Text = t.stepsOf(r)
			repeats[i].Kind = kindOf(r.Wordings)
		}
		repeats[i].Text = repeats[i].generalTitle()
	}
	for _, stated := range t.lasting() {
		at := slices.IndexFunc(repeats, func(r Repeat) bool { return r.Wordings.Meets(stated.Wordings) })
		if at < 0 {
			repeats = append(repeats, stated)
			continue
		}
		repeats[at].Lasting = true
		repeats[at].Loose = false
		repeats[at].Add(stated.Messages...)
	}
	slices.SortStableFunc(repeats, func(a, b Repeat) int { return cmp.Compare(a.tier(), b.tier()) })
	return repeats
}

// tier puts first what recurs in nearly the same words, then what recurs loosely, and then the rest.
func (r Repeat) tier() int {
	switch {
	case r.Sessions < FewestSessions:
		return 2
	case r.Loose:
		return 1
	}
	return 0
}

// lasting returns a repeat for each of the newest sentences that are worded as a rule.
func (t Typed) lasting() (stated []Repeat) {
	const most = 100
	for i, found := range parallel.Map(t.clauses, lastingClauses) {
		for _, clause := range found {
			r := Repeat{Text: titleOf(clause.Sentence), Kind: Rule, Lasting: true, Wordings: Wordings{wordingOf(clause)}}
			r.Add(Quote(t.messages[i], clause))
			stated = append(stated, r)
		}
	}
	return stated[:min(len(stated), most)]
}

// lastingClauses returns, for each sentence that states a rule, its first clause with a subject.
func lastingClauses(clauses []cue.Clause) (found []cue.Clause) {
	// A longer sentence describes a task, whatever words it has.
	const longest = 200
	judged := ""
	for _, clause := range clauses {
		if clause.Sentence == judged || len(clause.Sentence) > longest || !fitsARule(clause) {
			continue
		}
		judged = clause.Sentence
		if !clause.IsQuestion() && cue.StatesRule(cue.WithoutFillers(clause.Sentence)) {
			found = append(found, clause)
		}
	}
	return found
}

// fitsARule leaves out a clause with no subject, and one that is too long to be anything but a task or a paste.
func fitsARule(c cue.Clause) bool {
	const mostTerms = 20
	return len(c.Terms) <= mostTerms && slices.ContainsFunc(c.Terms, cue.NamesSubject)
}

// joinSteps makes one of the repeats that are nearly always said in the same messages.
func joinSteps(repeats []Repeat) (joined []Repeat) {
	const nearlyAlways = 0.7
	for _, next := range repeats {
		at := slices.IndexFunc(joined, func(r Repeat) bool {
			shared := r.Shared(next)
			return float64(shared) >= nearlyAlways*float64(len(r.Messages)+len(next.Messages)-shared)
		})
		if at < 0 {
			joined = append(joined, next)
			continue
		}
		joined[at].Wordings = append(joined[at].Wordings, next.Wordings...)
	}
	return joined
}

// kindOf counts no ban as a step, since a ban and what to do in its place are one rule.
func kindOf(parts Wordings) Kind {
	steps := slices.DeleteFunc(slices.Clone(parts), func(w Wording) bool { return w.Polarity == cue.Negative })
	if len(steps) > 1 {
		return Routine
	}
	return Rule
}
