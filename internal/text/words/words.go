// Package words splits text into words, stems them, and says how alike two lists of them are.
// It knows scripts and English endings, and nothing of what a word means.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// IsKana reports whether r is one of the Japanese syllable characters.
func IsKana(r rune) bool {
	return r >= 'ぁ' && r <= 'ヿ' && r != '・'
}

// IsChineseOrJapanese reports whether r is a character of either language.
func IsChineseOrJapanese(r rune) bool {
	const firstHan = '々'
	return IsKana(r) || (r >= firstHan && unicode.Is(unicode.Han, r))
}

// IsUnspaced reports whether r belongs to a script in which spaces do not tell where a word ends.
// Beside Chinese and Japanese, these are Thai, and Korean, which joins its particles to the word.
func IsUnspaced(r rune) bool {
	const firstThai = 0x0e00
	if r < firstThai {
		return false
	}
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// FirstRune returns the first character of s.
func FirstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// Normalise folds full-width and decomposed characters into their usual forms.
func Normalise(s string) string { return norm.NFKC.String(s) }

// Spaced normalises s and puts spaces around each unspaced character, which makes each a word of its own.
func Spaced(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return s
	}
	var out strings.Builder
	for _, r := range Normalise(s) {
		if IsUnspaced(r) {
			out.WriteString(" " + string(r) + " ")
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// IdentifierParts cuts a name at its capitals and underscores: readHTTPBody gives read, HTTP and Body.
// Each underscore is a part too. A name with only one part gives none.
func IdentifierParts(name string) (parts []string) {
	isUpper := func(i int) bool { return name[i] >= 'A' && name[i] <= 'Z' }
	isLower := func(i int) bool { return i < len(name) && name[i] >= 'a' && name[i] <= 'z' }
	start := 0
	for i := 1; i < len(name); i++ {
		atUnderscore := name[i] == '_' || name[i-1] == '_'
		atCapital := isUpper(i) && (isLower(i-1) || isLower(i+1))
		if atUnderscore || atCapital {
			parts = append(parts, name[start:i])
			start = i
		}
	}
	if start == 0 {
		return nil
	}
	return append(parts, name[start:])
}
