// Package repeat finds what a person keeps typing, with no model.
//
// Messages are cut into clauses. Two clauses are alike if they share half of their content words,
// and at least two, of which one names a subject. A repeat is the clauses that are like one of them,
// in three sessions, or a sentence that is worded as lasting. Start at Find.
package repeat

import (
	"slices"
	"time"

	"mull/internal/history/cue"
	"mull/internal/text/words"
)

// FewestSessions is how many it takes to make a repeat of what is not worded as lasting.
const FewestSessions = 3

// Kind says whether a repeat is one instruction, or several steps that are asked for together.
type Kind string

// The kinds.
const (
	Rule    Kind = "rule"
	Routine Kind = "routine"
)

// Message is something that a person typed. In a Repeat, Quote is only the part that says it.
type Message struct {
	Session string    `json:"session"`
	UUID    string    `json:"uuid"`
	Line    int       `json:"line"`
	Time    time.Time `json:"time"`
	Quote   string    `json:"quote"`
}

// Place names a message whatever part of it is quoted.
type Place struct {
	Session string `json:"session"`
	Line    int    `json:"line"`
}

// Place returns where the message is.
func (m Message) Place() Place { return Place{Session: m.Session, Line: m.Line} }

// Repeat is something that a person keeps typing, or has stated as lasting.
type Repeat struct {
	Text     string `json:"text"`
	Kind     Kind   `json:"kind"`
	Sessions int    `json:"sessions"`
	// Lasting is set if it was stated as holding for later work too.
	Lasting bool `json:"lasting"`
	// Loose is set if no two sessions have it in nearly the same words. Then it is often only a topic.
	Loose bool `json:"loose"`
	// Messages are newest first.
	Messages []Message `json:"messages"`
	// Confirmed is set if it is known to be one, however few its sessions.
	Confirmed bool `json:"-"`
	// Wordings are those by which it is known when it is said again.
	Wordings Wordings `json:"-"`
}

// IsEstablished is false for what one more session would make a repeat.
func (r Repeat) IsEstablished() bool { return r.Lasting || r.Confirmed || r.Sessions >= FewestSessions }

// Add takes in the messages that it does not have yet.
func (r *Repeat) Add(messages ...Message) {
	has := r.places()
	for _, m := range messages {
		if !has[m.Place()] {
			has[m.Place()] = true
			r.Messages = append(r.Messages, m)
		}
	}
	slices.SortStableFunc(r.Messages, func(a, b Message) int { return b.Time.Compare(a.Time) })
	r.Sessions = len(OnePerSession(r.Messages))
}

func (r Repeat) places() map[Place]bool {
	places := make(map[Place]bool, len(r.Messages))
	for _, m := range r.Messages {
		places[m.Place()] = true
	}
	return places
}

// Shared counts the messages that both have.
func (r Repeat) Shared(other Repeat) (count int) {
	has := r.places()
	for _, m := range other.Messages {
		if has[m.Place()] {
			count++
		}
	}
	return count
}

// OnePerSession keeps the first message of each session.
func OnePerSession(messages []Message) []Message {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(messages), func(m Message) bool {
		again := seen[m.Session]
		seen[m.Session] = true
		return again
	})
}

// Wording is what a clause says, without its own text.
type Wording struct {
	Terms, Unwanted []string
	Polarity        cue.Polarity
}

func wordingOf(c cue.Clause) Wording {
	return Wording{Terms: c.Terms, Unwanted: c.Unwanted, Polarity: c.Polarity}
}

// opposes also knows "npm, not pnpm" from "pnpm, not npm": each wants something that the other turns down.
func (w Wording) opposes(other Wording) bool {
	return w.Polarity.Opposes(other.Polarity) || w.wantsAnyOf(other.Unwanted) && other.wantsAnyOf(w.Unwanted)
}

func (w Wording) wantsAnyOf(terms []string) bool {
	return slices.ContainsFunc(terms, func(term string) bool {
		return slices.Contains(w.Terms, term) && !slices.Contains(w.Unwanted, term)
	})
}

// These say what it takes for two wordings to be alike, and to be nearly the same.
const (
	fewestShared  = 2
	leastLikeness = 0.5
	closeLikeness = 0.8
)

// likeness is from a half to 1 for two wordings that are alike, and else 0.
func (w Wording) likeness(other Wording) float64 {
	shared := words.Shared(w.Terms, other.Terms)
	cosine := words.Likeness(shared, len(w.Terms), len(other.Terms))
	if shared < fewestShared || cosine < leastLikeness || w.opposes(other) {
		return 0
	}
	isSharedSubject := func(term string) bool { return slices.Contains(other.Terms, term) && cue.NamesSubject(term) }
	if !slices.ContainsFunc(w.Terms, isSharedSubject) {
		return 0
	}
	return cosine
}

// Wordings are several ways to say one thing.
type Wordings []Wording

// WordingsOf returns those of a rule as it is written down.
func WordingsOf(rule string) Wordings { return Wordings{wordingOf(cue.Whole(rule))} }

// Among returns the first of the clauses that says it.
func (ws Wordings) Among(clauses []cue.Clause) (cue.Clause, bool) {
	for _, clause := range clauses {
		if ws.Meets(Wordings{wordingOf(clause)}) {
			return clause, true
		}
	}
	return cue.Clause{}, false
}

// Meets reports whether one of these is like one of the others.
func (ws Wordings) Meets(others Wordings) bool { return ws.meets(others, leastLikeness) }

// MeetsClosely is Meets for nearly the same words.
func (ws Wordings) MeetsClosely(others Wordings) bool { return ws.meets(others, closeLikeness) }

func (ws Wordings) meets(others Wordings, least float64) bool {
	for _, w := range ws {
		if slices.ContainsFunc(others, func(other Wording) bool { return w.likeness(other) >= least }) {
			return true
		}
	}
	return false
}
