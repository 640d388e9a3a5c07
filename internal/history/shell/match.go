package shell

import (
	"slices"
	"strings"
	"sync"

	"mull/internal/text"
)

// sign is a kind of line in a tool's output.
type sign struct {
	// kind is that of the checks that print it, and "" if any program may.
	kind Kind
	// needles are cheap tests, of which one must hold before confirm is tried.
	// One that starts with "^" must start the line.
	needles []string
	confirm func(line string) bool
	// explain finds the message that belongs to the line, if that is not the message itself.
	explain func(lines []line, at int) string
}

// when makes a sign from needles, which are separated by "|", and a pattern that confirms it, or "".
func when(kind Kind, needles, pattern string) sign {
	s := sign{kind: kind, needles: strings.Split(needles, "|")}
	if pattern != "" {
		compiled := text.Pattern(pattern)
		s.confirm = func(line string) bool { return compiled().MatchString(line) }
	}
	return s
}

// then says where the message of such a line is found.
func (s sign) then(explain func([]line, int) string) sign {
	s.explain = explain
	return s
}

// table builds its signs on first use.
func table(signs func() []sign) func() []sign { return sync.OnceValue(signs) }

func (s *sign) fits(line string) bool {
	for _, needle := range s.needles {
		if hasNeedle(line, needle) {
			return s.confirm == nil || s.confirm(line)
		}
	}
	return false
}

func hasNeedle(line, needle string) bool {
	if needle[0] == '^' {
		return strings.HasPrefix(line, needle[1:])
	}
	return strings.Contains(line, needle)
}

func fitsAny(signs []sign, line string) bool {
	return slices.ContainsFunc(signs, func(s sign) bool { return s.fits(line) })
}

// trigrams is a lossy set of the three-byte runs in an output, with "^" before each line.
// It rules out nearly all needles without a search.
// On the outputs of real sessions, Judge takes 2.5 times as long without it.
type trigrams [trigramSlots]bool

const trigramSlots = 8191

// slotOf hashes three bytes.
func slotOf(a, b, c byte) uint32 {
	return (uint32(a)*961 + uint32(b)*31 + uint32(c)) % trigramSlots
}

func (t *trigrams) add(line string) {
	if len(line) >= 2 {
		t[slotOf('^', line[0], line[1])] = true
	}
	for i := 2; i < len(line); i++ {
		t[slotOf(line[i-2], line[i-1], line[i])] = true
	}
}

func (t *trigrams) mayHold(needle string) bool {
	for i := 2; i < len(needle); i++ {
		if !t[slotOf(needle[i-2], needle[i-1], needle[i])] {
			return false
		}
	}
	return true
}

// possible returns the signs that the output may hold, each with only the needles that it may hold.
func (o *output) possible(signs []sign) []sign {
	var left []sign
	for _, s := range signs {
		var needles []string
		for _, needle := range s.needles {
			if o.trigrams.mayHold(needle) {
				needles = append(needles, needle)
			}
		}
		if len(needles) > 0 {
			s.needles = needles
			left = append(left, s)
		}
	}
	return left
}

// kinds returns the kinds of the signs that the output holds.
func (o *output) kinds(signs []sign) []Kind {
	var kinds []Kind
	for _, s := range o.possible(signs) {
		fits := func(l line) bool { return s.fits(l.text) }
		if !slices.Contains(kinds, s.kind) && slices.ContainsFunc(o.lines, fits) {
			kinds = append(kinds, s.kind)
		}
	}
	return kinds
}
