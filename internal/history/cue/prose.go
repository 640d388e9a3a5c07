package cue

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"mull/internal/text"
)

const (
	// maxBytes bounds the work on a huge message. People write above or below
	// what they paste, so both ends are read.
	maxBytes = 8000
	// placeholder stands for code or a quotation, so that "not `x`" keeps its shape.
	placeholder = "xx"
)

// prose is what a person wrote in their own words.
type prose struct {
	text    string
	failure bool // an error message was left out
	quotes  bool // lines quoted with ">" were left out
}

func ownWords(message string) prose {
	var p prose
	var kept strings.Builder
	for line, fenced := range text.MarkdownLines(bothEnds(message)) {
		trimmed := strings.TrimSpace(line)
		switch {
		case startsLikeError(trimmed):
			p.failure = true
		case fenced, looksPasted(line, trimmed):
		case strings.HasPrefix(trimmed, ">"):
			p.quotes = true
		default:
			kept.WriteString(line)
		}
	}
	p.text = kept.String()
	return p
}

func bothEnds(message string) string {
	if len(message) <= maxBytes {
		return message
	}
	return message[:maxBytes/2] + "\n" + message[len(message)-maxBytes/2:]
}

// looksPasted recognises a line of code, of a table, of a log or of the agent's screen.
func looksPasted(line, trimmed string) bool {
	if trimmed == "" {
		return false
	}
	first, size := utf8.DecodeRuneInString(trimmed)
	isIndented := strings.HasPrefix(line, "    ") || line[0] == '\t'
	// Before a number, as in "#12" or "$5", such a mark is part of a sentence.
	startsWithMark := strings.ContainsRune("|{}$#+⏺●⎿❯✗✓✖", first) && !startsNumber(trimmed[size:])
	drawsBox := first >= '─' && first <= '╿'
	startsLikeMarkup := strings.HasPrefix(trimmed, "//") || strings.HasPrefix(trimmed, "**")
	endsLikeCode := strings.HasSuffix(trimmed, "{") || strings.HasSuffix(trimmed, ");")
	return isIndented || startsWithMark || drawsBox || startsLikeMarkup || endsLikeCode || startsWithTime(trimmed)
}

func startsNumber(s string) bool {
	return s != "" && s[0] >= '0' && s[0] <= '9'
}

var errorLabels = []string{
	"error:", "error[", "error]", "err!", "exception:", "fatal:", "panic:", "fail:", "traceback (",
}

// startsLikeError recognises "TypeError: …", "npm ERR! …", "[error] …" and the like.
func startsLikeError(line string) bool {
	head := strings.ToLower(line[:min(len(line), 32)])
	for _, label := range errorLabels {
		if before, _, found := strings.Cut(head, label); found && strings.Count(before, " ") < 2 {
			return true
		}
	}
	return false
}

// startsWithTime recognises "12:30:05 …" and "2025-01-31 …".
func startsWithTime(line string) bool {
	line = strings.TrimPrefix(line, "[")
	if len(line) <= len("2025-01-31") || !startsNumber(line) {
		return false
	}
	isTime := line[2] == ':' && line[5] == ':'
	isDate := line[4] == line[7] && (line[4] == '-' || line[4] == '/')
	return isTime || isDate
}

// withoutQuotations replaces `code` and "quoted text": a cue in there is not the person speaking.
func withoutQuotations(s string) string {
	var out strings.Builder
	for {
		start := strings.IndexAny(s, "`\"“„「『«")
		if start < 0 {
			return out.String() + s
		}
		mark, size := utf8.DecodeRuneInString(s[start:])
		rest := s[start+size:]
		end := strings.IndexAny(rest, closingMarks(mark))
		if end < 0 {
			return out.String() + s
		}
		out.WriteString(s[:start] + " " + placeholder + " ")
		_, size = utf8.DecodeRuneInString(rest[end:])
		s = rest[end+size:]
	}
}

func closingMarks(opening rune) string {
	switch opening {
	case '`':
		return "`"
	case '「', '『':
		return "」』"
	case '«':
		return "»"
	}
	return "\"”“"
}

// fold removes the differences that carry no meaning: case, accents, apostrophes and full-width forms.
func fold(s string) string {
	if isPlain(s) {
		return strings.ToLower(s)
	}
	return strings.Map(func(r rune) rune {
		if r >= '！' && r <= '～' {
			r -= '！' - '!'
		}
		r = unicode.ToLower(r)
		switch r {
		case '\'', '’', '‘', '´', 'ʼ', '\u0301', '\u0303', '\u0308':
			return -1
		case '。', '…':
			return '.'
		case '、':
			return ','
		case 'á', 'ä':
			return 'a'
		case 'é':
			return 'e'
		case 'í':
			return 'i'
		case 'ó', 'ö':
			return 'o'
		case 'ú', 'ü':
			return 'u'
		case 'ñ':
			return 'n'
		}
		return r
	}, s)
}

// isPlain reports whether s is ASCII without apostrophes, as most of the language files are.
func isPlain(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf || s[i] == '\'' {
			return false
		}
	}
	return true
}
