package transcript

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// value is a piece of JSON. Walking it decodes nothing, where gjson would
// unescape every string that it passes, tool output included.
type value string

func (v value) isTrue() bool { return v == "true" }

func (v value) isList() bool { return strings.HasPrefix(string(v), "[") }

// text is "" for anything but a string.
func (v value) text() string { return gjson.Parse(string(v)).Str }

func (v value) get(path string) gjson.Result { return gjson.Get(string(v), path) }

// members yields an object's names and values, or a list's values with no names.
func (v value) members() iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		if v == "" || v[0] != '{' && v[0] != '[' {
			return
		}
		rest := string(v[1:])
		next := func() (piece string) {
			for rest != "" && (rest[0] <= ' ' || rest[0] == ',' || rest[0] == ':') {
				rest = rest[1:]
			}
			end := valueLength(rest)
			piece, rest = rest[:end], rest[end:]
			return piece
		}
		for piece := next(); piece != ""; piece = next() {
			name := ""
			if v[0] == '{' {
				name, piece = strings.Trim(piece, `"`), next()
			}
			if !yield(name, value(piece)) {
				return
			}
		}
	}
}

// valueLength measures the value at the start of s. It is 0 at the end of the container.
func valueLength(s string) int {
	for i, depth := 0, 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			if i = closingQuote(s, i); depth == 0 {
				return i + 1
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth <= 0 {
				return i + depth + 1
			}
		case ',', ' ', '\t', '\r':
			if depth == 0 {
				return i
			}
		}
	}
	return len(s)
}

// isWholeObject tells a record from one that was cut, or run together with another. It checks what lies
// between the strings and jumps over them, which is many times faster than validating their every byte.
func isWholeObject(s string) bool {
	if !strings.HasPrefix(s, "{") {
		return false
	}
	for i, depth := 0, 0; i < len(s); i++ {
		switch c := s[i]; c {
		case '"':
			if i = closingQuote(s, i); i+1 == len(s) || strings.IndexByte(",:}] \t", s[i+1]) < 0 {
				return false
			}
		case '{', '[':
			if depth++; i > 0 && strings.IndexByte(":,[ \t", s[i-1]) < 0 {
				return false
			}
		case '}', ']':
			if depth--; depth == 0 {
				return i+1 == len(s) && c == '}'
			}
		case ',', ':':
		default:
			if strings.IndexByte("0123456789 truefalsn.+-E\t", c) < 0 {
				return false
			}
		}
	}
	return false
}

func closingQuote(s string, at int) int {
	for {
		distance := strings.IndexByte(s[at+1:], '"')
		if distance < 0 {
			return len(s) - 1
		}
		at += distance + 1
		before := at - 1
		for s[before] == '\\' {
			before--
		}
		if (at-before)%2 == 1 {
			return at
		}
	}
}

// blockText is a string, or the text blocks of a list.
func blockText(content gjson.Result) string {
	if !content.IsArray() {
		return strings.TrimSpace(content.Str)
	}
	var parts []string
	for _, block := range content.Array() {
		if block.Get("type").Str == "text" {
			parts = append(parts, block.Get("text").Str)
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}
