package redact

import "slices"

var (
	zeroWidth = []string{"\u200b", "\u200c", "\u200d", "\u200e", "\u200f", "\u2060", "\ufeff", "\u00ad"}
	// Colour codes also come written out, in JSON and in source code.
	codeStarts = []string{"\x1b[", `\u001b[`, `\x1b[`, `\033[`}
)

// unseenSpans finds, in order, the colour codes and characters that take no room on a screen.
func unseenSpans(s string) (unseen []span) {
	if !containsAny(s, zeroWidth...) && !containsAny(s, codeStarts...) {
		return nil
	}
	for i := 0; i < len(s); i++ {
		if end := unseenEnd(s, i); end > i {
			unseen = append(unseen, span{i, end})
			i = end - 1
		}
	}
	return unseen
}

// unseenEnd returns the end of the code or character that starts at i, or i if none does.
func unseenEnd(s string, i int) int {
	n := prefixLen(s[i:], codeStarts...)
	if n == 0 {
		return i + prefixLen(s[i:], zeroWidth...)
	}
	isParameter := func(b byte) bool { return '0' <= b && b <= '?' }
	final := skip(s, i+n, isParameter)
	if isLetter(byteAt(s, final)) {
		return final + 1
	}
	return i
}

// blank turns the spans into line breaks of the same length.
func blank(s string, spans []span) string {
	blanked := []byte(s)
	for _, gap := range spans {
		for i := gap.start; i < gap.end; i++ {
			blanked[i] = '\n'
		}
	}
	return string(blanked)
}

// restoreOffsets moves spans that were found without the removed ones to their place in the whole text.
func restoreOffsets(found, removed []span) []span {
	places := make([]int, len(removed))   // where each gap was, in the shortened text
	shifts := make([]int, len(removed)+1) // the length of all the gaps before each
	for i, gap := range removed {
		places[i] = gap.start - shifts[i]
		shifts[i+1] = shifts[i] + gap.end - gap.start
	}
	restore := func(offset int) int {
		before, _ := slices.BinarySearch(places, offset+1)
		return offset + shifts[before]
	}
	for i, secret := range found {
		found[i] = span{restore(secret.start), restore(secret.end-1) + 1}
	}
	return found
}
