package cue

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A word knows its place, since "no" and "stop" mean most where a clause begins.
// In Chinese and Japanese, which have no spaces, each character is a word.
type word struct {
	text         string
	opens        bool // only fillers come before it in the message
	startsClause bool // only fillers come before it in the clause
	endsClause   bool
	asked        bool // its sentence ends in a question mark
}

// split cuts folded text into words. Paths and dotted or dashed names stay whole.
func split(s string) []word {
	words := make([]word, 0, len(s)/5+1)
	sentence := 0
	for whole := s; s != ""; {
		if size := wordSize(s); size > 0 {
			words = append(words, word{text: s[:size]})
			s = s[size:]
			continue
		}
		r, size := utf8.DecodeRuneInString(s)
		before := whole[:len(whole)-len(s)]
		s = s[size:]
		if len(words) == 0 || !separatesClauses(before, r, s) {
			continue
		}
		words[len(words)-1].endsClause = true
		if strings.ContainsRune(".!?\n", r) {
			for ; sentence < len(words); sentence++ {
				words[sentence].asked = r == '?'
			}
		}
	}
	if len(words) > 0 {
		words[len(words)-1].endsClause = true
	}
	return words
}

func separatesClauses(before string, r rune, after string) bool {
	switch r {
	case ' ', '　':
		// Where words need no spaces, a space is typed in place of a comma.
		last, _ := utf8.DecodeLastRuneInString(before)
		return unspaced(last) && unspaced(firstRune(after))
	case '.', '-':
		startsName := strings.HasSuffix(before, " ") && wordSize(after) > 0 // ".env", "-v"
		return !startsName
	}
	return strings.ContainsRune("!?\n,;:()–—", r)
}

// wordSize is the length in bytes of the word that s starts with, or 0.
func wordSize(s string) int {
	size := 0
	for i, r := range s {
		switch {
		case unspaced(r) || r == '👍' || r == '👎':
			if i == 0 {
				return utf8.RuneLen(r)
			}
			return size
		case unicode.IsLetter(r) || unicode.IsDigit(r) || i > 0 && unicode.IsMark(r):
			size = i + utf8.RuneLen(r)
		case i == 0 || i > size || !strings.ContainsRune("._-/", r):
			return size
		}
	}
	return size
}

func unspaced(r rune) bool {
	return kana(r) || r >= '々' && unicode.Is(unicode.Han, r)
}

func kana(r rune) bool {
	return r >= 'ぁ' && r <= 'ヿ' && r != '・'
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}
