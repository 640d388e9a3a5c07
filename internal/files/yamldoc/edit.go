package yamldoc

import (
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"

	"mull/internal/text"
)

var (
	plainText = text.Pattern(`^[\pL\pN_./][\pL\pN_./@+&#:() -]*$`)
	notText   = text.Pattern(`(?i)^(?:null|true|false|yes|no|on|off|[\d._e+]+|0x\w+|\.inf|\.nan)$|: | #|[: ]$`)
)

// Quote writes a text so that any YAML reader takes it as that text.
func Quote(s string) string {
	if plainText().MatchString(s) && !notText().MatchString(s) {
		return s
	}
	return strconv.Quote(strings.ToValidUTF8(s, "\ufffd"))
}

// Text is a field with one text, or nothing if that is empty.
func Text(name, value string) string {
	if value == "" {
		return ""
	}
	return name + ": " + Quote(value) + "\n"
}

// List is a field with an item to a line, so that git merges additions, or nothing if there are none.
func List(name string, values []string) string {
	if len(values) == 0 {
		return ""
	}
	field := name + ":\n"
	for _, value := range values {
		field += "  - " + Quote(value) + "\n"
	}
	return field
}

// Replace puts field in place of the top-level one of that name, or after the others. Every other line stays, and every comment.
// It knows only block style, so the caller must check the result.
func Replace(source, name, field string) string {
	var out strings.Builder
	inside, placed, comments := false, false, ""
	for line := range strings.Lines(source) {
		key, _, isField := strings.Cut(line, ":")
		switch trimmed := strings.TrimSpace(line); {
		case inside && (trimmed == "" || trimmed[0] == '#'):
			comments += line // which may belong to the next field
			continue
		case inside && strings.ContainsAny(line[:1], " \t-]"):
			if comment := commentOn(line); comment != "" {
				comments += "  # " + strings.Trim(strings.TrimSuffix(trimmed, comment), "-, \t") + ":" + comment[1:] + "\n"
			}
			continue
		case isField && !strings.ContainsAny(line[:1], " \t") && keyOf(key) == name:
			if comment := commentOn(line); comment != "" {
				first, rest, _ := strings.Cut(field, "\n")
				field = strings.TrimSpace(first+" "+comment) + "\n" + rest
			}
			out.WriteString(field)
			inside, placed = true, true
			continue
		}
		out.WriteString(comments + line)
		inside, comments = false, ""
	}
	if out.WriteString(comments); !placed {
		out.WriteString(field)
	}
	return out.String()
}

// commentOn returns the comment that ends a line, with its mark.
func commentOn(line string) string {
	if tokens := lexer.Tokenize(line); len(tokens) > 0 && tokens[len(tokens)-1].Type == token.CommentType {
		return strings.TrimSpace("#" + tokens[len(tokens)-1].Value)
	}
	return ""
}
