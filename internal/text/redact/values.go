package redact

import (
	"slices"
	"strings"
)

// value is a candidate for a secret, without its quotes.
type value struct {
	text   string
	end    int
	quoted bool
}

func (v value) start() int { return v.end - len(v.text) }

// typographicQuotes are pairs of an opening and a closing quote.
var typographicQuotes = [][2]string{{"「", "」"}, {"“", "”"}, {"„", "“"}, {"«", "»"}}

// readValue reads a quoted string, which may be escaped once more or cut off, or else a word.
func readValue(s string, start int) value {
	start, closer := pastOpeningQuote(s, start)
	// A quote with a space or punctuation after it closes the string that the name stands in.
	if closer != "" && !oneOf(byteAt(s, start), " ,)") {
		if end, found := findCloser(s, start, closer); found {
			return value{text: s[start:end], end: end, quoted: true}
		}
	}
	end := skip(s, start, isBare)
	// Letters with accents belong to the word, whereas Chinese and Japanese go on without a space.
	for end > start && (startsTwoByteLetter(byteAt(s, end)) || isShellEscape(s, end)) {
		end = skip(s, min(end+2, len(s)), isBare)
	}
	return value{text: s[start:end], end: end}
}

// startsTwoByteLetter tells the first byte, in UTF-8, of an accented, Greek or Cyrillic letter.
func startsTwoByteLetter(b byte) bool { return 0xc0 <= b && b < 0xe0 }

func isShellEscape(s string, i int) bool {
	return byteAt(s, i) == '\\' && oneOf(byteAt(s, i+1), "$!&#*")
}

// pastOpeningQuote steps over a quote at i, if there is one, and returns what would close it.
func pastOpeningQuote(s string, i int) (next int, closer string) {
	quote := skip(s, i, func(b byte) bool { return b == '\\' })
	if isQuote(byteAt(s, quote)) {
		return quote + 1, s[i : quote+1]
	}
	for _, pair := range typographicQuotes {
		if strings.HasPrefix(s[i:], pair[0]) {
			return i + len(pair[0]), pair[1]
		}
	}
	return i, ""
}

func findCloser(s string, start int, closer string) (at int, found bool) {
	const longestPhrase = 256
	for i := start; i < min(len(s), start+longestPhrase) && s[i] != '\n'; i++ {
		if strings.HasPrefix(s[i:], closer) {
			return i, true
		}
		if s[i] == '\\' {
			i++
		}
	}
	return 0, false
}

// trimmed drops the syntax and punctuation after a bare value. before is the byte ahead of its name.
func (v value) trimmed(how link, before byte) value {
	s := firstField(v.text, oneOf(before, "?&"))
	s = strings.TrimRight(s, ",;")
	if how != literal {
		s = strings.TrimRight(s, ".:?")
	}
	if !strings.ContainsAny(s, "([{") {
		s = strings.TrimRight(s, ")]}")
	}
	return value{text: s, end: v.start() + len(s)}
}

// firstField cuts s where another name=value starts or, in a URL's query, at any ampersand.
func firstField(s string, inQuery bool) string {
	for i := range len(s) {
		if !oneOf(s[i], "&;,") {
			continue
		}
		nameEnd := skip(s, i+1, isDotted)
		fieldFollows := nameEnd > i+1 && byteAt(s, nameEnd) == '='
		if fieldFollows || (inQuery && s[i] == '&') {
			return s[:i]
		}
	}
	return s
}

// placeholderOpenings include the start of a mask, so that a mask is never masked again.
var placeholderOpenings = []string{Mask[:2], "${", "$(", "{{", "#{", "%(", "$env:", "your-", "your_"}

// isPlaceholder tells a value that only stands for a secret: $TOKEN, <password>, {{ key }}, ****.
func isPlaceholder(s string) bool {
	lower := lowerASCII(s)
	switch {
	case strings.Trim(lower, "x*.…•_-") == "", hasPrefix(lower, placeholderOpenings...):
		return true
	case hasSuffix(s, "-...", "_...", "-…", "_…"):
		return true
	case s[0] == '$':
		name := strings.TrimRight(s[1:], ".")
		return all(name, isWord) && (!has(name, isLower) || !has(name, isDigit))
	case s[0] == '%':
		return len(s) == 2 || strings.HasSuffix(s, "%")
	}
	return oneOf(s[0], "<{[") && (oneOf(s[len(s)-1], ">}]") || !has(s, isDigit))
}

func isPath(s string) bool {
	if hasPrefix(s, "./", "../", "~/", "http://", "https://", "op://") {
		return true
	}
	if hasSuffix(s, ".json", ".pem", ".txt", ".yaml", ".yml", ".env") {
		return true
	}
	// A key in base64 may also start with a slash.
	return strings.HasPrefix(s, "/") && !hasGeneratedPart(s, 24) && !isRandom(s)
}

// isCode tells a call, an index or a selector from a value that happens to hold brackets or dots.
func isCode(s string) bool {
	s = strings.TrimLeft(s, "&*!@(")
	end := skip(s, 0, func(b byte) bool { return isAlnum(b) || oneOf(b, "_.:?") })
	name := s[:end]
	if hasGeneratedPart(name, 40) {
		return false
	}
	rest := s[end:]
	if rest == "" {
		return isSelector(name)
	}
	if hasPrefix(rest, "->") {
		return true
	}
	return oneOf(rest[0], "([{<") && (oneOf(rest[len(rest)-1], "()[]{}>") || !has(rest, isDigit))
}

// isSelector tells config.password, Keys::API and host:8080 from a secret that has a dot or a colon.
func isSelector(name string) bool {
	separator := strings.LastIndexAny(name, ".:")
	if separator < 0 || !isLetter(name[0]) {
		return false
	}
	last := name[separator+1:]
	endsInPort := all(last, isDigit) && strings.Contains(name, ":")
	return !has(name, isDigit) || mentionsSecret(last) || endsInPort
}

// looksSecret asks for a mix of letters with digits or symbols that no word has.
func looksSecret(s string, shortest int) bool {
	if len(s) < shortest || !has(s, isLetter) || isTerm(s) {
		return false
	}
	withoutEmphasis := strings.TrimRight(strings.Trim(s, "*"), "!")
	hasSymbol := strings.ContainsAny(withoutEmphasis, "!@#$%^&*+")
	return has(s, isDigit) || hasSymbol || (len(s) >= 16 && isRandom(s))
}

var (
	termPrefixes = []string{
		"base32", "base64", "sha1", "sha2", "sha5", "sha-", "md5", "utf8", "utf-", "aes", "rsa", "hs256", "rs256",
		"es256", "ed25519", "argon2", "pbkdf2", "oauth2", "int32", "int64", "uint", "bytes32", "varchar",
	}
	termSuffixes = []string{"-bit", "-byte", "-char", "-character", "-digit"}
)

// isTerm tells the technical words with digits that describe a secret: base64-encoded, 256-bit, v2.1.
func isTerm(s string) bool {
	s = lowerASCII(s)
	number := strings.TrimPrefix(s, "v")
	isVersion := isDigit(byteAt(number, 0)) && byteAt(number, 1) == '.' && isDigit(byteAt(number, 2))
	if isVersion {
		return len(s) < 16
	}
	return count(s, isDigit) <= 5 && (hasPrefix(s, termPrefixes...) || hasSuffix(s, termSuffixes...))
}

var ordinaryWords = []string{
	"true", "false", "null", "nil", "none", "undefined", "yes", "no", "on", "off", "0", "1",
	"string", "str", "text", "bytes", "bool", "boolean", "number", "int", "any", "object", "unknown",
	"required", "optional", "missing", "invalid", "incorrect", "wrong", "expired", "empty", "unset", "hidden",
	"redacted", "include", "omit", "same-origin", "inherit", "read", "write", "value", "input", "header", "tokens",
	"scheme", "authentication", "flag", "option", "argument", "parameter",
	"and", "or", "is", "to", "for", "in", "with", "the", "instead", "before", "after",
}

func isOrdinaryWord(s string) bool { return slices.Contains(ordinaryWords, lowerASCII(s)) }

func isWords(s string) bool {
	return all(s, func(b byte) bool { return isLetter(b) || oneOf(b, " _-.,:'") })
}

func mentionsSecret(s string) bool { return containsAny(lowerASCII(s), nameStems...) }

func isUUID(s string) bool {
	return len(s) == 36 && count(s, isHex) == 32 && s[8] == '-' && s[13] == '-'
}
