package yamldoc

import (
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"

	"mull/internal/text"
)

var (
	// plainText has only characters that need no quotes, and notText would still be read as something else.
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

// Replace puts field in place of the top-level one of that name, or after the others.
// Every other line stays, and every comment. It knows only block style, so the caller must check the result.
func Replace(source, name, field string) string {
	var out strings.Builder
	inOldField := false
	placed := false
	// Comments are held back while the old field is skipped, since they may belong to the next one.
	heldComments := ""
	for line := range strings.Lines(source) {
		trimmed := strings.TrimSpace(line)
		switch {
		case inOldField && (trimmed == "" || strings.HasPrefix(trimmed, "#")):
			heldComments += line
		case inOldField && continuesField(line):
			heldComments += rescueComment(line)
		case startsField(line, name):
			field = withComment(field, commentOn(line))
			out.WriteString(field)
			inOldField = true
			placed = true
		default:
			out.WriteString(heldComments + line)
			heldComments = ""
			inOldField = false
		}
	}
	out.WriteString(heldComments)
	if !placed {
		out.WriteString(field)
	}
	return out.String()
}

func startsField(line, name string) bool {
	key, _, hasColon := strings.Cut(line, ":")
	isIndented := strings.ContainsAny(line[:1], " \t")
	return hasColon && !isIndented && keyOf(key) == name
}

// continuesField reports whether a line is indented, is an item, or closes a list in brackets.
func continuesField(line string) bool { return strings.ContainsAny(line[:1], " \t-]") }

// withComment adds a comment to the first line of a field.
func withComment(field, comment string) string {
	if comment == "" {
		return field
	}
	first, rest, _ := strings.Cut(field, "\n")
	return strings.TrimSpace(first+" "+comment) + "\n" + rest
}

// rescueComment turns "- a # why" into the line "# a: why". It returns "" for a line with no comment.
func rescueComment(line string) string {
	comment := commentOn(line)
	if comment == "" {
		return ""
	}
	item := strings.TrimSuffix(strings.TrimSpace(line), comment)
	return "  # " + strings.Trim(item, "-, \t") + ":" + strings.TrimPrefix(comment, "#") + "\n"
}

// commentOn returns the comment that ends a line, with its mark.
func commentOn(line string) string {
	tokens := lexer.Tokenize(line)
	if len(tokens) == 0 {
		return ""
	}
	last := tokens[len(tokens)-1]
	if last.Type != token.CommentType {
		return ""
	}
	return strings.TrimSpace("#" + last.Value)
}
