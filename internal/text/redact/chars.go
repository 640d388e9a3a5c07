package redact

import (
	"encoding/binary"
	"strings"
)

func isLower(b byte) bool  { return b-'a' < 26 }
func isUpper(b byte) bool  { return b-'A' < 26 }
func isDigit(b byte) bool  { return b-'0' < 10 }
func isLetter(b byte) bool { return isLower(b | 0x20) }
func isAlnum(b byte) bool  { return isLetter(b) || isDigit(b) }
func isHex(b byte) bool    { return isDigit(b) || (b|0x20)-'a' < 6 }
func isASCII(b byte) bool  { return b < 0x80 }
func isBlank(b byte) bool  { return b == ' ' || b == '\t' }
func isQuote(b byte) bool  { return b == '"' || b == '\'' || b == '`' }
func isWord(b byte) bool   { return isAlnum(b) || b == '_' || b == '-' }
func isDotted(b byte) bool { return isWord(b) || b == '.' }
func isBase64(b byte) bool { return isAlnum(b) || b == '+' || b == '/' || b == '=' }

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
	for i > 0 && class(s[i-1]) {
		i--
	}
	return i
}

func all(s string, class func(byte) bool) bool { return skip(s, 0, class) == len(s) }

func count(s string, class func(byte) bool) (n int) {
	for i := range len(s) {
		if class(s[i]) {
			n++
		}
	}
	return n
}

func has(s string, class func(byte) bool) bool { return count(s, class) > 0 }

// prefixLen is the length of the first prefix that s has, or 0.
func prefixLen(s string, prefixes ...string) int {
	for _, prefix := range prefixes {
		if s != "" && s[0] == prefix[0] && strings.HasPrefix(s, prefix) {
			return len(prefix)
		}
	}
	return 0
}

func hasPrefix(s string, prefixes ...string) bool { return prefixLen(s, prefixes...) > 0 }

func hasSuffix(s string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if s != "" && s[len(s)-1] == suffix[len(suffix)-1] && strings.HasSuffix(s, suffix) {
			return true
		}
	}
	return false
}

// escapedBreak tells whether a line break or tab is written out at i, as in a JSON string.
func escapedBreak(s string, i int) bool {
	return byteAt(s, i) == '\\' && oneOf(byteAt(s, i+1), "nrt")
}

// lowerASCII works on eight bytes at a time, since a branch for each letter is slow.
func lowerASCII(s string) string {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	lower := make([]byte, len(s)+7)
	copy(lower, s)
	for i := 0; i < len(s); i += 8 {
		chunk := binary.LittleEndian.Uint64(lower[i:])
		low := chunk &^ highBits
		upper := (low + ones*(0x80-'A')) &^ (low + ones*(0x7f-'Z')) &^ chunk & highBits
		binary.LittleEndian.PutUint64(lower[i:], chunk|upper>>2)
	}
	return string(lower[:len(s)])
}
