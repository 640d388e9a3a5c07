package cue

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"mull/internal/text/words"
)

// A token is a word that knows its place, since "no" and "stop" mean most where a clause begins.
// In Chinese and Japanese, which have no spaces, each character is one.
type token struct {
	text         string
	opens        bool // only fillers come before it in the message
	startsClause bool // only fillers come before it in the clause
	endsClause   bool
	asked        bool // its sentence ends in a question mark
}

// isCharacter reports whether the token is one character of Chinese or Japanese.
func (t token) isCharacter() bool { return words.IsChineseOrJapanese(words.FirstRune(t.text)) }

// split cuts folded text into tokens. Paths and dotted or dashed names stay whole.
func split(s string) []token {
	tokens := make([]token, 0, len(s)/5+1)
	sentenceStart := 0
	for at := 0; at < len(s); {
		if size := wordSize(s[at:]); size > 0 {
			tokens = append(tokens, token{text: s[at : at+size]})
			at += size
			continue
		}
		mark, size := utf8.DecodeRuneInString(s[at:])
		endsClause := len(tokens) > 0 && separatesClauses(s[:at], mark, s[at+size:])
		at += size
		if !endsClause {
			continue
		}
		tokens[len(tokens)-1].endsClause = true
		if strings.ContainsRune(".!?\n", mark) {
			for i := sentenceStart; i < len(tokens); i++ {
				tokens[i].asked = mark == '?'
			}
			sentenceStart = len(tokens)
		}
	}
	if len(tokens) > 0 {
		tokens[len(tokens)-1].endsClause = true
	}
	return tokens
}

func separatesClauses(before string, r rune, after string) bool {
	switch r {
	case ' ', '　':
		// Where words need no spaces, a space is typed in place of a comma.
		last, _ := utf8.DecodeLastRuneInString(before)
		return words.IsChineseOrJapanese(last) && words.IsChineseOrJapanese(words.FirstRune(after))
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
		standsAlone := words.IsChineseOrJapanese(r) || r == '👍' || r == '👎'
		switch {
		case standsAlone && i == 0:
			return utf8.RuneLen(r)
		case standsAlone:
			return size
		case unicode.IsLetter(r), unicode.IsDigit(r), i > 0 && unicode.IsMark(r):
			size = i + utf8.RuneLen(r)
		case i > 0 && i == size && strings.ContainsRune("._-/", r):
			// One such mark belongs to the word if more of the word follows.
		default:
			return size
		}
	}
	return size
}
