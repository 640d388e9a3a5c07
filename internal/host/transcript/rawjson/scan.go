package rawjson

import "strings"

// The bytes that may stand at each place outside the strings of a line.
const (
	afterString   = ",:}] \t"
	beforeOpening = ":,[ \t"
	inScalar      = "0123456789 truefalsn.+-E\t"
)

// IsWholeObject tells a line that holds one object from one that was cut short, or run together with another.
// It checks only what lies between the strings.
func IsWholeObject(line string) bool {
	if !strings.HasPrefix(line, "{") {
		return false
	}
	last := len(line) - 1
	depth := 0
	for i := 0; i <= last; i++ {
		switch line[i] {
		case '"':
			i = closingQuote(line, i)
			if i == last || !isOneOf(line[i+1], afterString) {
				return false
			}
		case '{', '[':
			depth++
			if i > 0 && !isOneOf(line[i-1], beforeOpening) {
				return false
			}
		case '}', ']':
			depth--
			if depth == 0 {
				return i == last && line[i] == '}'
			}
		case ',', ':':
		default:
			if !isOneOf(line[i], inScalar) {
				return false
			}
		}
	}
	return false
}

func isOneOf(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }

// cutValue returns the next name or value inside an object or a list. It is "" at their end.
func cutValue(s string) (value, rest string) {
	for s != "" && (s[0] <= ' ' || s[0] == ',' || s[0] == ':') {
		s = s[1:]
	}
	length := valueLength(s)
	return s[:length], s[length:]
}

// valueLength measures the value at the start of s.
func valueLength(s string) int {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			i = closingQuote(s, i)
			if depth == 0 {
				return i + 1
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth == 0 { // This closes what the value stands in.
				return i
			}
			depth--
			if depth == 0 {
				return i + 1
			}
		case ',', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return i
			}
		}
	}
	return len(s)
}

// closingQuote finds the end of the string that opens at an offset. An unclosed string ends with s.
func closingQuote(s string, opening int) int {
	quote := opening
	for {
		distance := strings.IndexByte(s[quote+1:], '"')
		if distance < 0 {
			return len(s) - 1
		}
		quote += distance + 1
		backslashes := 0
		for s[quote-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return quote
		}
	}
}
