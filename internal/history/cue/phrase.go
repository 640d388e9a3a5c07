package cue

import (
	"strings"
	"unicode/utf8"
)

// maxGap is how many words a "_" in a phrase may stand for; Chinese and Japanese get twice the characters.
const maxGap = 4

// A phrase is one entry of a language file.
type phrase struct {
	slots  []string // each "_", "..." or choices like "a/b*/c+d"
	weight int
	means  string // the right side of "dont = do not"
	// These say where it must stand; see token.
	opens, startsClause, endsClause, asked bool
}

func parsePhrase(entry string, weight int, sets map[string]string) phrase {
	p := phrase{weight: weight}
	entry, p.means, _ = strings.Cut(entry, " = ")
	entry, p.opens = strings.CutPrefix(entry, "^^")
	entry, p.startsClause = strings.CutPrefix(entry, "^")
	entry, p.asked = strings.CutSuffix(entry, "?")
	entry, p.endsClause = strings.CutSuffix(entry, "$")
	p.slots = strings.Fields(entry)
	for i, slot := range p.slots {
		if slot[0] == '@' {
			name, _, _ := strings.Cut(slot, "/")
			p.slots[i] = sets[name] + slot[len(name):]
		}
	}
	return p
}

// A phrasebook finds phrases by their first word.
type phrasebook map[string][]*phrase

func (b phrasebook) add(p *phrase) {
	for choice := range strings.SplitSeq(p.slots[0], "/") {
		first, _, _ := strings.Cut(choice, "+")
		if first[0] >= utf8.RuneSelf {
			first = first[:wordSize(first)]
		}
		b[first] = append(b[first], p)
	}
}

// match returns the number of words that p covers at the start of tokens, or 0.
func (p *phrase) match(tokens []token) int {
	switch first := tokens[0]; {
	case p.opens && !first.opens, p.startsClause && !first.startsClause, p.asked && !first.asked:
		return 0
	}
	return p.matchSlots(p.slots, tokens, 0)
}

// matchSlots returns where the slots end if they match from tokens[at] on, or 0. No match goes beyond its clause.
func (p *phrase) matchSlots(slots []string, tokens []token, at int) int {
	clauseOver := at > 0 && tokens[at-1].endsClause
	switch {
	case len(slots) == 0 && (clauseOver || !p.endsClause):
		return at
	case len(slots) == 1 && slots[0] == "...":
		for !tokens[at-1].endsClause {
			at++
		}
		return at
	case len(slots) == 0 || clauseOver:
		return 0
	case slots[0] == "_":
		return p.matchAfterGap(slots[1:], tokens, at)
	}
	if !strings.Contains(slots[0], tokens[at].text) && !strings.Contains(slots[0], "*") {
		return 0 // This is far cheaper than trying each choice.
	}
	for choice := range strings.SplitSeq(slots[0], "/") {
		if size := matchChoice(choice, tokens[at:]); size > 0 {
			if end := p.matchSlots(slots[1:], tokens, at+size); end > 0 {
				return end
			}
		}
	}
	return 0
}

func (p *phrase) matchAfterGap(slots []string, tokens []token, at int) int {
	gap := maxGap
	if tokens[at-1].isCharacter() {
		gap *= 2
	}
	for next := at; next <= at+gap; next++ {
		end := p.matchSlots(slots, tokens, next)
		if end > 0 || tokens[next-1].endsClause {
			return end
		}
	}
	return 0
}

// matchChoice returns the number of tokens that one choice of a slot covers, or 0.
func matchChoice(choice string, tokens []token) int {
	if ending, ok := strings.CutPrefix(choice, "*"); ok && strings.HasSuffix(tokens[0].text, ending) {
		return 1
	}
	if start, ok := strings.CutSuffix(choice, "*"); ok && strings.HasPrefix(tokens[0].text, start) {
		return 1
	}
	for i, w := range tokens {
		rest, matches := strings.CutPrefix(choice, w.text)
		if !matches {
			return 0
		}
		if rest == "" {
			return i + 1
		}
		// Words are joined by a plus sign, and characters by nothing.
		joinsNext := rest[0] == '+' || w.isCharacter()
		if w.endsClause || !joinsNext {
			return 0
		}
		choice = strings.TrimPrefix(rest, "+")
	}
	return 0
}
