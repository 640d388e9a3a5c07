package cue

import (
	"strings"
	"sync"
	"unicode"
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
			seen[term], terms = true, append(terms, term)
		}
	}
	previous := ""
	for i := 0; i < len(r.words); i++ {
		w, before := r.words[i], previous
		previous = ""
		_, size := empty.longest(r.words[i:])
		switch first := firstRune(w.text); {
		case size > 0:
			i += size - 1
		case unicode.Is(unicode.Hiragana, first):
			// Hiragana mostly writes endings and particles.
		case unspaced(first):
			if before != "" {
				add(before + w.text)
			}
			if !w.endsClause {
				previous = w.text
			}
		case len(w.text) > 1 && strings.ContainsFunc(w.text, unicode.IsLetter):
			add(stem(w.text))
		}
	}
	return terms
}

var genericTerms = sync.OnceValue(func() map[string]bool {
	terms := map[string]bool{}
	for _, l := range []*language{english, spanish, german, chinese, japanese} {
		for _, body := range l.sections("generic") {
			for entry := range entries(body) {
				terms[stem(entry)] = true
			}
		}
	}
	return terms
})

// IsGeneric reports whether a term fits any task, as "add", "run" and "file" do.
func IsGeneric(term string) bool { return genericTerms()[term] }

// stem makes the forms of an English word alike: "mocks", "mocked" and "mocking" give "mock".
func stem(w string) string {
	const shortest = 3
	if strings.ContainsFunc(w, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return w
	}
	cut := func(ending string) bool {
		rest, ok := strings.CutSuffix(w, ending)
		if ok = ok && len(rest) >= shortest && strings.ContainsAny(rest, "aeiouy"); ok {
			w = rest
		}
		return ok
	}
	if cut("ies") || cut("ied") {
		return w + "y"
	}
	if !strings.HasSuffix(w, "ss") && !strings.HasSuffix(w, "us") {
		cut("s")
	}
	if !cut("ing") && (strings.HasSuffix(w, "eed") || !cut("ed")) {
		cut("e")
	} else if last := len(w) - 1; last >= shortest && w[last] == w[last-1] && !strings.ContainsAny(w[last:], "lsfz") {
		w = w[:last]
	}
	return w
}
