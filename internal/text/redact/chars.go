package redact

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// These are the classes of bytes that the scanners step over.

func isLower(b byte) bool  { return 'a' <= b && b <= 'z' }
func isUpper(b byte) bool  { return 'A' <= b && b <= 'Z' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return isLower(b) || isUpper(b) }
func isAlnum(b byte) bool  { return isLetter(b) || isDigit(b) }
func isHex(b byte) bool    { return isDigit(b) || oneOf(b, "abcdefABCDEF") }
func isASCII(b byte) bool  { return b < utf8.RuneSelf }
func isBlank(b byte) bool  { return b == ' ' || b == '\t' }
func isQuote(b byte) bool  { return b == '"' || b == '\'' || b == '`' }
func isWord(b byte) bool   { return isAlnum(b) || b == '_' || b == '-' }
func isDotted(b byte) bool { return isWord(b) || b == '.' }
func isBase64(b byte) bool { return isAlnum(b) || b == '+' || b == '/' || b == '=' }

// isBare tells the bytes of a value that has no quotes.
func isBare(b byte) bool { return b > ' ' && isASCII(b) && b != '\\' && !isQuote(b) }

func oneOf(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }

// byteAt is 0 outside s.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

// skip returns the first offset from i on whose byte is not of the class.
func skip(s string, i int, class func(byte) bool) int {
	for i < len(s) && class(s[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of the class that ends at i.
func skipBack(s string, i int, class func(byte) bool) int {
	return skipBackTo(0, s, i, class)
}

// skipBackTo is skipBack that goes no further back than floor.
func skipBackTo(floor int, s string, i int, class func(byte) bool) int {
	for i > floor && class(s[i-1]) {
		i--
	}
	return i
}

func all(s string, class func(byte) bool) bool { return skip(s, 0, class) == len(s) }

func has(s string, class func(byte) bool) bool { return count(s, class) > 0 }

func count(s string, class func(byte) bool) int {
	n := 0
	for i := range len(s) {
		if class(s[i]) {
			n++
		}
	}
	return n
}

// prefixLen is the length of the first prefix that s has, or 0.
func prefixLen(s string, prefixes ...string) int {
	for _, prefix := range prefixes {
		// Nearly all differ in their first byte, which is compared without a call.
		if s != "" && s[0] == prefix[0] && strings.HasPrefix(s, prefix) {
			return len(prefix)
		}
	}
	return 0
}

func hasPrefix(s string, prefixes ...string) bool { return prefixLen(s, prefixes...) > 0 }

func hasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// escapedBreak tells whether a line break or tab is written out at i, as in a JSON string.
func escapedBreak(s string, i int) bool {
	return byteAt(s, i) == '\\' && oneOf(byteAt(s, i+1), "nrt")
}

// lowerASCII differs from strings.ToLower in that every byte keeps its offset.
func lowerASCII(s string) string {
	lower := []byte(s)
	for i, b := range lower {
		if isUpper(b) {
			lower[i] = b - 'A' + 'a'
		}
	}
	return string(lower)
}
