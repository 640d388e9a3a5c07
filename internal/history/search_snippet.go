package history

import (
	"slices"
	"strings"

	"mull/internal/text/words"
)

// Mark is a range of bytes that matches a term.
type Mark struct {
	Start, End int
	term       int
}

// Marks finds the terms in s, in order and without overlaps. It only approximates the index's stemming.
func Marks(s string, terms []string) []Mark {
	lower := strings.ToLower(s)
	if len(lower) != len(s) {
		lower = s // The places in the one would not be those in the other.
	}
	var all []Mark
	for i, term := range terms {
		term = strings.ToLower(term)
		if !strings.Contains(lower, term) {
			term = words.SharedStart(term)
		}
		for _, start := range wordStarts(s, lower, term) {
			all = append(all, Mark{Start: start, End: start + len(term), term: i})
		}
	}
	slices.SortStableFunc(all, func(a, b Mark) int { return a.Start - b.Start })

	var apart []Mark
	for _, mark := range all {
		if len(apart) == 0 || mark.Start >= apart[len(apart)-1].End {
			apart = append(apart, mark)
		}
	}
	return apart
}

// wordStarts returns where a term begins a word of s, or a capitalised part of one.
func wordStarts(s, lower, term string) (starts []int) {
	const mostTries = 20
	if term == "" {
		return nil
	}
	from := 0
	for range mostTries {
		distance := strings.Index(lower[from:], term)
		if distance < 0 {
			break
		}
		start := from + distance
		from = start + len(term)
		insideWord := start > 0 && isLowerCase(lower[start-1]) && isLowerCase(s[start])
		if !insideWord {
			starts = append(starts, start)
		}
	}
	return starts
}

func isLowerCase(c byte) bool { return c >= 'a' && c <= 'z' }

// snippet is the stretch of s that has the most different terms.
func snippet(s string, terms []string) string {
	const lead, length = 30, 160
	best := densestStart(Marks(s, terms), length-lead)
	start := max(0, best-lead)
	opening := ""
	if start > 0 {
		start += strings.IndexAny(s[start:best], " \n") + 1
		opening = "…"
	}
	stretch := strings.ToValidUTF8(s[start:min(len(s), start+4*length)], "")
	return opening + oneLine(stretch, length)
}

// densestStart returns the start of the mark from which the most different terms lie within a width.
func densestStart(marks []Mark, width int) (best int) {
	most := 0
	for i, first := range marks {
		var different []int
		for _, mark := range marks[i:] {
			if mark.End-first.Start > width {
				break
			}
			different = appendNew(different, len(marks), mark.term)
		}
		if len(different) > most {
			best = first.Start
			most = len(different)
		}
	}
	return best
}
