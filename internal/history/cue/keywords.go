package cue

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

var emptyWords = sync.OnceValue(func() map[string]bool {
	words := make(map[string]bool, 1024)
	for _, l := range []*language{english, spanish, german} {
		for _, kind := range []string{"common", "filler", "stop"} {
			for _, body := range l.sections(kind) {
				for entry := range entries(body) {
					words[entry] = true
				}
			}
		}
	}
	return words
})

// Keywords lists a text's distinct content words for matching, sorted. Unlike Terms it reads pasted
// text and code too, counts an identifier whole and as its parts, and is quick enough for thousands of texts.
func Keywords(text string) (words []string) {
	empty := emptyWords()
	add := func(word string) {
		const longest = 40
		if word = strings.ToLower(word); len(word) > 1 && len(word) <= longest && !empty[word] && unicode.IsLetter(firstRune(word)) {
			words = append(words, stem(word))
		}
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '\'' && r != '’'
	}) {
		if before, after, contracted := strings.Cut(strings.Trim(strings.ReplaceAll(word, "’", "'"), "'"), "'"); contracted && after == "t" {
			continue
		} else if word = before; strings.ContainsFunc(word, unspaced) {
			words = appendPairs(words, word)
			for part := range strings.FieldsFuncSeq(word, unspaced) {
				add(part)
			}
			continue
		}
		add(word)
		if parts := identifierParts(word); len(parts) > 1 {
			for _, part := range parts {
				add(part)
			}
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// appendPairs leaves out hiragana, which mostly writes endings and particles.
func appendPairs(words []string, run string) []string {
	var previous rune
	for _, r := range run {
		if !unspaced(r) || unicode.Is(unicode.Hiragana, r) {
			r = 0
		} else if previous != 0 {
			words = append(words, string([]rune{previous, r}))
		}
		previous = r
	}
	return words
}

func identifierParts(word string) (parts []string) {
	isUpper := func(i int) bool { return i < len(word) && word[i] >= 'A' && word[i] <= 'Z' }
	isLower := func(i int) bool { return i < len(word) && word[i] >= 'a' && word[i] <= 'z' }
	start := 0
	for i := 1; i < len(word); i++ {
		if word[i] == '_' || word[i-1] == '_' || isUpper(i) && (isLower(i-1) || isLower(i+1)) {
			parts, start = append(parts, word[start:i]), i
		}
	}
	if start == 0 {
		return nil
	}
	return append(parts, word[start:])
}

var everydayWords = sync.OnceValue(func() (words []string) {
	for _, body := range english.sections("everyday") {
		words = append(words, Keywords(body)...)
	}
	return words
})

// IsEveryday reports whether a keyword is one that many tasks of any project have.
func IsEveryday(keyword string) bool { return slices.Contains(everydayWords(), keyword) }
