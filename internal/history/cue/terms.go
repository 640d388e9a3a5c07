package cue

import (
	"strings"
	"sync"
	"unicode"

	"mull/internal/text/words"
)

// Terms lists what text is about: its distinct content words, in lower case and lightly
// stemmed, without the words that make it a correction. Chinese and Japanese give pairs of characters.
func Terms(text string) []string {
	r := read(ownWords(text).text)
	empty := r.books("common", "filler", "stop")
	var terms []string
	seen := map[string]bool{}
	add := func(term string) {
		if !seen[term] {
			seen[term] = true
			terms = append(terms, term)
		}
	}
	pairStart := "" // It is the character before this token, if that may begin a pair.
	for i := 0; i < len(r.tokens); i++ {
		w := r.tokens[i]
		nextPairStart := ""
		_, emptySize := empty.longest(r.tokens[i:])
		switch {
		case emptySize > 0:
			i += emptySize - 1
		case unicode.Is(unicode.Hiragana, words.FirstRune(w.text)):
			// Hiragana mostly writes endings and particles.
		case w.isCharacter():
			if pairStart != "" {
				add(pairStart + w.text)
			}
			if !w.endsClause {
				nextPairStart = w.text
			}
		case len(w.text) > 1 && strings.ContainsFunc(w.text, unicode.IsLetter):
			add(words.Stem(w.text))
		}
		pairStart = nextPairStart
	}
	return terms
}

var genericTerms = sync.OnceValue(func() map[string]bool {
	terms := map[string]bool{}
	for _, l := range []*language{english, spanish, german, chinese, japanese} {
		for _, body := range l.sections("generic") {
			for entry := range entries(body) {
				terms[words.Stem(entry)] = true
			}
		}
	}
	return terms
})

// IsGeneric reports whether a term fits any task, as "add", "run" and "file" do.
func IsGeneric(term string) bool { return genericTerms()[term] }
