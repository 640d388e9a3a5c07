package shell

import (
	"slices"
	"strings"
	"sync"

	"mull/internal/text"
)

// sign is a kind of line in a tool's output.
type sign struct {
	kind Kind // the checks that print it; empty if any program may
	// needles are cheap tests, of which one must hold before confirm is tried.
	// One that starts with "^" must start the line.
	needles []string
	confirm func(line string) bool
	// explain finds the message that belongs to the line, if that is not the message itself.
	explain func(lines []line, at int) string
}

// when takes needles separated by "|".
func when(kind Kind, needles, pattern string) sign {
	s := sign{kind: kind, needles: strings.Split(needles, "|")}
	if pattern != "" {
		compiled := text.Pattern(pattern)
		s.confirm = func(line string) bool { return compiled().MatchString(line) }
	}
	return s
}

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
type trigrams [1 << 9]uint64

func slot(run uint32) (index, bit uint32) {
	hash := run << 8 * 0x9e3779b1 >> 17
	return hash / 64, hash % 64
}

func (t *trigrams) add(line string) {
	run := uint32('^')
	for i := range len(line) {
		run = run<<8 | uint32(line[i])
		index, bit := slot(run)
		t[index] |= 1 << bit
	}
}

func (t *trigrams) mayHold(needle string) bool {
	var run uint32
	for i := range len(needle) {
		run = run<<8 | uint32(needle[i])
		if index, bit := slot(run); i >= 2 && t[index]&(1<<bit) == 0 {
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
			if o.runs.mayHold(needle) {
				needles = append(needles, needle)
			}
		}
		if s.needles = needles; needles != nil {
			left = append(left, s)
		}
	}
	return left
}

// kinds returns the kinds of the signs that the output holds.
func (o *output) kinds(signs []sign) []Kind {
	var kinds []Kind
	for _, s := range o.possible(signs) {
		if !slices.Contains(kinds, s.kind) && slices.ContainsFunc(o.lines, func(l line) bool { return s.fits(l.text) }) {
			kinds = append(kinds, s.kind)
		}
	}
	return kinds
}
