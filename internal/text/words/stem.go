package words

import "strings"

const shortestStem = 3

// Stem makes the forms of an English word alike: "mocks", "mocked" and "mocking" all give "mock".
// It leaves alone a word that has anything but the letters a to z.
//
// Stems are saved and compared with later ones, so a change here changes what matches.
func Stem(word string) string {
	if strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	for _, ending := range []string{"ies", "ied"} {
		if rest, found := cutEnding(word, ending); found {
			return rest + "y"
		}
	}
	if !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		word, _ = cutEnding(word, "s")
	}
	if rest, found := cutEnding(word, "ing"); found {
		return undouble(rest)
	}
	if rest, found := cutEnding(word, "ed"); found && !strings.HasSuffix(word, "eed") {
		return undouble(rest)
	}
	word, _ = cutEnding(word, "e")
	return word
}

// cutEnding removes an ending, unless what remains could not be a word.
func cutEnding(word, ending string) (string, bool) {
	rest, found := strings.CutSuffix(word, ending)
	if !found || len(rest) < shortestStem || !strings.ContainsAny(rest, "aeiouy") {
		return word, false
	}
	return rest, true
}

// undouble removes the letter that an ending doubled, as in "stopped". In "called" it belongs to the word.
func undouble(stem string) string {
	last := len(stem) - 1
	if last >= shortestStem && stem[last] == stem[last-1] && !strings.ContainsAny(stem[last:], "lsfz") {
		return stem[:last]
	}
	return stem
}

// SharedStart returns the start that an English word has in common with its other forms: "quer" for "queries".
// Unlike a stem, it can be looked for in a text.
func SharedStart(word string) string {
	for _, ending := range []string{"ation", "ing", "ies", "ed", "es", "s", "e", "y"} {
		if rest, found := strings.CutSuffix(word, ending); found && len(rest) >= shortestStem {
			return rest
		}
	}
	return word
}
