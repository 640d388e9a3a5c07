package shell

import (
	"slices"
	"strings"
)

// set is a list of words separated by spaces. Unlike a map, it costs nothing at start.
type set string

func (s set) has(word string) bool {
	if word == "" {
		return false
	}
	remaining := string(s)
	for {
		before, after, found := strings.Cut(remaining, word)
		if !found {
			return false
		}
		startsWord := before == "" || strings.HasSuffix(before, " ")
		endsWord := after == "" || after[0] == ' '
		if startsWord && endsWord {
			return !strings.Contains(word, " ")
		}
		_, remaining, _ = strings.Cut(remaining[len(before):], " ")
	}
}

func (s set) hasAny(words []string) bool { return slices.ContainsFunc(words, s.has) }

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// first returns the first word, or "" if there is none.
func first(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[0]
}

// rest returns all words but the first.
func rest(words []string) []string { return words[min(1, len(words)):] }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isNumber(s string) bool { return s != "" && strings.TrimFunc(s, isDigit) == "" }
