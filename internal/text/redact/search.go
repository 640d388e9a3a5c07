package redact

import "strings"

// trigrams indexes a text by its groups of three bytes. Building it once is
// several times as fast as searching the text for each of some fifty words.
type trigrams struct {
	// first and next chain the places of a slot in order. They count from 1, so that 0 ends a chain.
	first [1024]int32
	next  []int32
}

func slotOf(a, b, c byte) uint32 {
	return (uint32(a)<<16 | uint32(b)<<8 | uint32(c)) * 0x9e3779b1 >> 22
}

func (t *trigrams) index(s string) {
	next := make([]int32, len(s))
	for i := len(s) - 3; i >= 0; i-- {
		slot := slotOf(s[i], s[i+1], s[i+2])
		next[i], t.first[slot] = t.first[slot], int32(i+1)
	}
	t.next = next
}

// each visits the occurrences, in any case, of a lower-case word of three bytes or more. visit
// returns how far it has read, and the search goes on from there, which keeps a scan linear.
func (c *scan) each(word string, visit func(start, end int) (read int)) {
	read := 0
	for place := c.places.first[slotOf(word[0], word[1], word[2])]; place != 0; place = c.places.next[place-1] {
		if start := int(place - 1); start >= read && strings.HasPrefix(c.lower[start:], word) {
			read = max(start+len(word), visit(start, start+len(word)))
		}
	}
}
