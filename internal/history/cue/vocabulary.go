package cue

import (
	"iter"
	"strings"
	"sync"
	"unicode"

	"mull/internal/text"
	"mull/internal/text/words"
)

// role is what a word does in a clause.
type role int

const (
	content role = iota
	// function is for a word that says nothing of a subject.
	function
	negation
)

var everyLanguage = []*language{english, spanish, german, chinese, japanese, others}

// vocabulary has the words that are not content, in all languages at once, since a clause is too short to tell its language.
var vocabulary = sync.OnceValue(func() map[string]role {
	roles := make(map[string]role, 2048)
	assign := func(r role, kinds ...string) {
		for entry := range entriesOf(kinds...) {
			roles[entry] = r
		}
	}
	assign(function, "common", "stop", "filler", "acknowledgement", "assent")
	for entry := range entriesOf("spelling") {
		written, _, _ := strings.Cut(entry, " = ")
		roles[written] = function
	}
	assign(negation, "negation")
	assign(content, "content")
	return roles
})

func entriesOf(kinds ...string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, l := range everyLanguage {
			for _, kind := range kinds {
				for _, body := range l.sections(kind) {
					for entry := range entries(body) {
						if !yield(entry) {
							return
						}
					}
				}
			}
		}
	}
}

var routineTerms = sync.OnceValue(func() map[string]bool {
	terms := map[string]bool{}
	for entry := range entriesOf("generic", "content", "delivery") {
		for word := range wordsOf(entry) {
			terms[words.Stem(word)] = true
		}
	}
	return terms
})

// NamesSubject reports whether a clause's term says more than "run it" or "commit and push" do.
func NamesSubject(term string) bool { return !routineTerms()[term] }

// wordsOf yields a text's words, folded. It leaves out addresses, paths and numbers, which differ from one time to the next.
func wordsOf(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for field := range strings.FieldsFuncSeq(fold(s), separatesFields) {
			if isAddress(field) {
				continue
			}
			for _, word := range cutField(field) {
				if !yield(word) {
					return
				}
			}
		}
	}
}

func separatesFields(r rune) bool { return unicode.IsSpace(r) || r == ',' }

func isAddress(field string) bool {
	isPath := strings.Count(field, "/") > 1
	return isPath && !strings.ContainsFunc(field, words.IsUnspaced)
}

// screenshot is the end of a dragged picture's path. The system names it by its date, in words that nobody typed.
var screenshot = text.Pattern(`/[^/]{0,40}\d{4}-\d\d-\d\d[^/]{0,30}?\.png\b`)

func withoutScreenshots(s string) string {
	// This spares the prompt hook from compiling the pattern.
	if !strings.Contains(s, ".png") {
		return s
	}
	return screenshot().ReplaceAllString(s, "/ ")
}

// cutField cuts where the script changes, and at punctuation. A name such as "agent-browser" stays whole.
func cutField(field string) (found []string) {
	run := make([]rune, 0, 32)
	for at, r := range field + " " {
		isInName := len(run) > 0 && (r == '-' || r == '_' || r == '.') && scriptOf(run[0]) == spaced &&
			scriptOf(words.FirstRune(field[at+1:])) == spaced
		if len(run) > 0 && !isInName && scriptOf(r) != scriptOf(run[0]) {
			found = append(found, wordsOfRun(run)...)
			run = run[:0]
		}
		run = append(run, r)
	}
	return found
}

// script says how a run of characters is cut into words.
type script int

const (
	punctuation script = iota
	spaced
	// katakana writes whole loanwords, and hiragana mostly endings and particles.
	katakana
	hiragana
	// unspaced text is compared by its pairs of characters.
	unspaced
)

func scriptOf(r rune) script {
	switch {
	case r >= 'a' && r <= 'z':
		return spaced
	case !words.IsUnspaced(r) && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)):
		return spaced
	case !words.IsUnspaced(r):
		return punctuation
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	case words.IsKana(r):
		return katakana
	}
	return unspaced
}

func wordsOfRun(run []rune) (found []string) {
	word := string(run)
	switch scriptOf(run[0]) {
	case spaced, katakana:
		isKnown := vocabulary()[word] != content
		if isKnown || len(run) > 1 && unicode.IsLetter(run[0]) {
			return []string{word}
		}
	case unspaced:
		return pairsOf(run)
	}
	return nil
}

// pairsOf returns the known words of a run, and the pairs of characters between them.
func pairsOf(run []rune) (found []string) {
	for at := 0; at < len(run); {
		if size := knownAt(run[at:]); size > 0 {
			found = append(found, string(run[at:at+size]))
			at += size
			continue
		}
		if at+1 < len(run) && knownAt(run[at+1:]) == 0 {
			found = append(found, string(run[at:at+2]))
		}
		at++
	}
	return found
}

// knownAt is the length of the longest word of the vocabulary that a run starts with, or 0.
func knownAt(run []rune) int {
	const longest = 6
	for size := min(len(run), longest); size > 0; size-- {
		if vocabulary()[string(run[:size])] != content {
			return size
		}
	}
	return 0
}

// isMostlyWords tells a line that a person wrote from one of a log or a terminal, which is full of figures and signs.
func isMostlyWords(line string) bool {
	var plain, fields int
	for field := range strings.FieldsSeq(withoutQuotations(line)) {
		fields++
		if !strings.ContainsFunc(strings.TrimFunc(field, unicode.IsPunct), isNoLetter) {
			plain++
		}
	}
	return 4*plain >= 3*fields || strings.ContainsFunc(line, words.IsUnspaced)
}

func isNoLetter(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsMark(r) && !strings.ContainsRune("'’-", r)
}

var commonWords = wordSet("common")

// hasSmallWords reports whether a line has any of the commonest words of a sentence, as far as those are known.
func hasSmallWords(line string) bool {
	for word := range wordsOf(line) {
		if commonWords()[word] || strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII }) {
			return true
		}
	}
	return false
}

func wordSet(kind string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for entry := range entriesOf(kind) {
			set[entry] = true
		}
		return set
	})
}
