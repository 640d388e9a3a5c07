package cue

import "strings"

// A reading is a text made ready for looking up phrases.
type reading struct {
	tokens    []token
	languages []*language
}

func read(s string) reading {
	tokens := split(fold(s))
	r := reading{tokens: tokens, languages: languagesOf(tokens)}
	r.respell()
	r.markStarts()
	return r
}

// respell writes contractions and chat spellings out, so that a cue needs only one form.
func (r *reading) respell() {
	spellings := r.books("spelling")
	tokens := make([]token, 0, len(r.tokens)+len(r.tokens)/4+1)
	for i, w := range r.tokens {
		p, _ := spellings.longest(r.tokens[i : i+1])
		if p == nil {
			tokens = append(tokens, w)
			continue
		}
		for part := range strings.FieldsSeq(p.means) {
			tokens = append(tokens, token{text: part, asked: w.asked})
		}
		tokens[len(tokens)-1].endsClause = w.endsClause
	}
	r.tokens = tokens
}

// markStarts finds the tokens before which there are only fillers, in the message or in their clause.
func (r *reading) markStarts() {
	fillers := r.books("filler")
	// These are the places of the next tokens that may open the message and start a clause.
	opening, clause := 0, 0
	for i := range r.tokens {
		w := &r.tokens[i]
		w.opens = i == opening
		w.startsClause = i == clause
		if w.startsClause {
			_, size := fillers.longest(r.tokens[i:])
			clause += size
			if w.opens {
				opening += size
			}
		}
		if w.endsClause {
			clause = i + 1
		}
	}
}

// A shelf holds the phrasebooks of one kind in the languages of a text.
type shelf []phrasebook

func (r *reading) books(kinds ...string) shelf {
	books := make(shelf, 0, len(r.languages)*len(kinds))
	for _, l := range r.languages {
		for _, kind := range kinds {
			books = append(books, l.book(kind))
		}
	}
	return books
}

// longest finds the phrase that covers most of the start of tokens; of equals, the weightiest.
func (s shelf) longest(tokens []token) (best *phrase, size int) {
	for _, book := range s {
		for _, p := range book[tokens[0].text] {
			n := p.match(tokens)
			if n == 0 {
				continue
			}
			if n > size || (n == size && p.weight > best.weight) {
				best, size = p, n
			}
		}
	}
	return best, size
}

// A hit is a phrase found at tokens[start:end].
type hit struct {
	*phrase
	start, end int
}

// hits finds the phrases of a kind, each once. A phrase of weight 0 hides those that start
// inside it ("no idea" hides "no"), and of two that overlap only the weightier counts.
func (r *reading) hits(kind string) []hit {
	var found []hit
	books := r.books(kind)
	seen := map[*phrase]bool{}
	for i := 0; i < len(r.tokens); i++ {
		p, size := books.strongest(r.tokens[i:])
		if p == nil || seen[p] {
			continue
		}
		h := hit{phrase: p, start: i, end: i + size}
		last := len(found) - 1
		switch {
		case p.weight == 0:
			i += size - 1
		case last < 0 || found[last].end <= i:
			found = append(found, h)
			seen[p] = true
		case p.weight > found[last].weight:
			found[last] = h
			seen[p] = true
		}
	}
	return found
}

// strongest finds the weightiest phrase at the start of tokens, unless one of weight 0 hides it.
func (s shelf) strongest(tokens []token) (best *phrase, size int) {
	for _, book := range s {
		for _, p := range book[tokens[0].text] {
			n := p.match(tokens)
			if n > 0 && p.weight == 0 {
				return p, n
			}
			if n > 0 && (best == nil || p.weight > best.weight) {
				best, size = p, n
			}
		}
	}
	return best, size
}

// weight adds up the phrases of a kind.
func (r *reading) weight(kind string) int {
	total := 0
	for _, h := range r.hits(kind) {
		total += h.weight
	}
	return total
}
