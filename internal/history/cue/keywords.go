package cue

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"mull/internal/text/words"
)

// emptyWords are those that say nothing of a subject.
var emptyWords = sync.OnceValue(func() map[string]bool {
	empty := make(map[string]bool, 1024)
	for _, l := range []*language{english, spanish, german} {
		for _, kind := range []string{"common", "filler", "stop"} {
			for _, body := range l.sections(kind) {
				for entry := range entries(body) {
					empty[entry] = true
				}
			}
		}
	}
	return empty
})

// Keywords lists a text's distinct content words for matching, sorted. Unlike Terms it reads pasted
// text and code too, counts an identifier whole and as its parts, and is quick enough for thousands of texts.
func Keywords(text string) (keywords []string) {
	for field := range strings.FieldsFuncSeq(text, separatesKeywords) {
		field = strings.Trim(strings.ReplaceAll(field, "’", "'"), "'")
		word, ending, _ := strings.Cut(field, "'")
		if ending == "t" { // "don't" and its kin name no subject.
			continue
		}
		if strings.ContainsFunc(word, words.IsChineseOrJapanese) {
			keywords = appendPairs(keywords, word)
			keywords = appendKeywords(keywords, strings.FieldsFunc(word, words.IsChineseOrJapanese)...)
		} else {
			keywords = appendKeywords(keywords, word)
			keywords = appendKeywords(keywords, words.IdentifierParts(word)...)
		}
	}
	slices.Sort(keywords)
	return slices.Compact(keywords)
}

func separatesKeywords(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '\'' && r != '’'
}

// appendKeywords adds the stems of those candidates that are content words.
func appendKeywords(keywords []string, candidates ...string) []string {
	const longest = 40
	for _, word := range candidates {
		word = strings.ToLower(word)
		isWord := len(word) > 1 && len(word) <= longest && unicode.IsLetter(words.FirstRune(word))
		if isWord && !emptyWords()[word] {
			keywords = append(keywords, words.Stem(word))
		}
	}
	return keywords
}

// appendPairs adds each two neighbouring characters. It leaves out hiragana, which mostly writes endings and particles.
func appendPairs(keywords []string, run string) []string {
	var previous rune
	for _, r := range run {
		if !words.IsChineseOrJapanese(r) || unicode.Is(unicode.Hiragana, r) {
			previous = 0
			continue
		}
		if previous != 0 {
			keywords = append(keywords, string([]rune{previous, r}))
		}
		previous = r
	}
	return keywords
}

var everydayWords = sync.OnceValue(func() (keywords []string) {
	for _, body := range english.sections("everyday") {
		keywords = append(keywords, Keywords(body)...)
	}
	return keywords
})

// IsEveryday reports whether a keyword is one that many tasks of any project have.
func IsEveryday(keyword string) bool { return slices.Contains(everydayWords(), keyword) }
