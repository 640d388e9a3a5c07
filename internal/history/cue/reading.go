package cue

import "strings"

// A reading is a text made ready for looking up phrases.
type reading struct {
	words     []word
	languages []*language
}

func read(s string) reading {
	words := split(fold(s))
	r := reading{words: words, languages: languagesOf(words)}
	r.respell()
	r.markStarts()
	return r
}

// respell writes contractions and chat spellings out, so that a cue needs only one form.
func (r *reading) respell() {
	spellings := r.books("spelling")
	words := make([]word, 0, len(r.words)+len(r.words)/4+1)
	for i, w := range r.words {
		p, _ := spellings.longest(r.words[i : i+1])
		if p == nil {
			words = append(words, w)
			continue
		}
		for part := range strings.FieldsSeq(p.means) {
			words = append(words, word{text: part, asked: w.asked})
		}
		words[len(words)-1].endsClause = w.endsClause
	}
	r.words = words
}

func (r *reading) markStarts() {
	fillers := r.books("filler")
	opening, clause := 0, 0
	for i := range r.words {
		w := &r.words[i]
		w.opens, w.startsClause = i == opening, i == clause
		if w.startsClause {
			_, size := fillers.longest(r.words[i:])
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

// longest finds the phrase that covers most of the start of words; of equals, the weightiest.
func (s shelf) longest(words []word) (best *phrase, size int) {
	for _, book := range s {
		for _, p := range book[words[0].text] {
			if n := p.match(words); n > size || n > 0 && n == size && p.weight > best.weight {
				best, size = p, n
			}
		}
	}
	return best, size
}

// A hit is a phrase found at words[start:end].
type hit struct {
	*phrase
	start, end int
}

// hits finds the phrases of a kind, each once. A phrase of weight 0 hides those that start
// inside it ("no idea" hides "no"), and of two that overlap only the weightier counts.
func (r *reading) hits(kind string) []hit {
	var found []hit
	books, seen := r.books(kind), map[*phrase]bool{}
	for i := 0; i < len(r.words); i++ {
		p, size := books.strongest(r.words[i:])
		switch last := len(found) - 1; {
		case p == nil || seen[p]:
		case p.weight == 0:
			i += size - 1
		case last < 0 || found[last].end <= i:
			found, seen[p] = append(found, hit{p, i, i + size}), true
		case p.weight > found[last].weight:
			found[last], seen[p] = hit{p, i, i + size}, true
		}
	}
	return found
}

// strongest finds the weightiest phrase at the start of words, unless one of weight 0 hides it.
func (s shelf) strongest(words []word) (best *phrase, size int) {
	for _, book := range s {
		for _, p := range book[words[0].text] {
			n := p.match(words)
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

func (r *reading) weight(kind string) int {
	total := 0
	for _, h := range r.hits(kind) {
		total += h.weight
	}
	return total
}
