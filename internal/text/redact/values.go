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

// readValue reads a quoted string, which may be escaped once more or cut off, or else a word.
func readValue(s string, start int) value {
	open := skip(s, start, func(b byte) bool { return b == '\\' })
	closer := ""
	if isQuote(byteAt(s, open)) {
		closer = s[start : open+1]
		start = open + 1
	}
	for _, pair := range [][2]string{{"「", "」"}, {"“", "”"}, {"„", "“"}, {"«", "»"}} {
		if closer == "" && strings.HasPrefix(s[start:], pair[0]) {
			start, closer = start+len(pair[0]), pair[1]
		}
	}
	// A quote with a space or punctuation after it closes the string that the name stands in.
	if closer != "" && !oneOf(byteAt(s, start), " ,)") {
		const longestPhrase = 256
		for i := start; i < min(len(s), start+longestPhrase) && s[i] != '\n'; i++ {
			if strings.HasPrefix(s[i:], closer) {
				return value{s[start:i], i, true}
			}
			if s[i] == '\\' {
				i++
			}
		}
	}
	end := skip(s, start, isBare)
	// Letters with accents belong to the word, whereas Chinese and Japanese go on without a space.
	for end > start && byteAt(s, end)&0xe0 == 0xc0 {
		end = skip(s, min(end+2, len(s)), isBare)
	}
	return value{s[start:end], end, false}
}

func isBare(b byte) bool { return b > ' ' && isASCII(b) && b != '\\' && !isQuote(b) }

// trimmed drops the syntax and punctuation after a bare value. before is the byte ahead of its name.
func (v value) trimmed(how link, before byte) value {
	s := v.text
	if before == '<' {
		s, _, _ = strings.Cut(s, "<")
	}
	for i := range len(s) {
		if !oneOf(s[i], "&;,") {
			continue
		}
		name := skip(s, i+1, isDotted)
		if nextField := name > i+1 && byteAt(s, name) == '='; nextField || s[i] == '&' && oneOf(before, "?&") {
			s = s[:i]
			break
		}
	}
	if s = strings.TrimRight(s, ",;"); how != literal {
		s = strings.TrimRight(s, ".:?")
	}
	if !strings.ContainsAny(s, "([{") {
		s = strings.TrimRight(s, ")]}")
	}
	return value{s, v.end - len(v.text) + len(s), false}
}

// isPlaceholder tells a value that only stands for a secret: $TOKEN, <password>, {{ key }}, ****.
func isPlaceholder(s string) bool {
	lower := lowerASCII(s)
	switch {
	case strings.Trim(lower, "x*.…•_-") == "", hasPrefix(lower, Mask[:2], "${", "$(", "{{", "#{", "%(", "$env:", "your-", "your_"):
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
	return hasPrefix(s, "./", "../", "~/", "http://", "https://", "op://") || strings.HasPrefix(s, "/") && !hasGeneratedPart(s, 24) && !isRandom(s) ||
		hasSuffix(s, ".json", ".pem", ".txt", ".yaml", ".yml", ".env")
}

// isCode tells a call, an index or a selector from a value that happens to hold brackets or dots.
func isCode(s string) bool {
	s = strings.TrimLeft(s, "&*!@(")
	end := skip(s, 0, func(b byte) bool { return isAlnum(b) || oneOf(b, "_.:?") })
	name := s[:end]
	if hasGeneratedPart(name, 40) {
		return false
	}
	if end == len(s) {
		last := name[strings.LastIndexAny(name, ".:")+1:]
		return len(last) < len(name) && isLetter(name[0]) && (!has(name, isDigit) || mentionsSecret(last) || all(last, isDigit) && strings.Contains(name, ":"))
	}
	return oneOf(s[end], "([{<") && (oneOf(s[len(s)-1], "()[]{}>") || !has(s[end:], isDigit)) || hasPrefix(s[end:], "->")
}

// looksSecret asks for a mix of letters with digits or symbols that no word has.
func looksSecret(s string, shortest int) bool {
	if len(s) < shortest || !has(s, isLetter) || isTerm(s) {
		return false
	}
	return has(s, isDigit) || strings.ContainsAny(strings.TrimRight(strings.Trim(s, "*"), "!"), "!@#$%^&*+") || len(s) >= 16 && isRandom(s)
}

// isTerm tells the technical words with digits that describe a secret: base64-encoded, 256-bit.
func isTerm(s string) bool {
	s = lowerASCII(s)
	if version := strings.TrimPrefix(s, "v"); isDigit(byteAt(version, 0)) && byteAt(version, 1) == '.' && isDigit(byteAt(version, 2)) {
		return len(s) < 16
	}
	return count(s, isDigit) <= 5 && (hasPrefix(s, "base32", "base64", "sha1", "sha2", "sha5", "sha-", "md5", "utf8", "utf-", "aes", "rsa",
		"hs256", "rs256", "es256", "ed25519", "argon2", "pbkdf2", "oauth2", "int32", "int64", "uint", "bytes32", "varchar") ||
		hasSuffix(s, "-bit", "-byte", "-char", "-character", "-digit"))
}

var ordinaryWords = []string{
	"true", "false", "null", "nil", "none", "undefined", "yes", "no", "on", "off", "0", "1",
	"string", "str", "text", "bytes", "bool", "boolean", "number", "int", "any", "object", "unknown",
	"required", "optional", "missing", "invalid", "incorrect", "wrong", "expired", "empty", "unset", "hidden", "redacted",
	"include", "omit", "same-origin", "inherit", "read", "write", "value", "input", "header", "tokens", "scheme",
	"authentication", "flag", "option", "argument", "and", "or", "is", "to", "for", "in", "with", "the", "instead", "before", "after", "parameter",
}

func isOrdinaryWord(s string) bool { return slices.Contains(ordinaryWords, lowerASCII(s)) }

func isWords(s string) bool {
	return all(s, func(b byte) bool { return isLetter(b) || oneOf(b, " _-.,:'") })
}

func mentionsSecret(s string) bool {
	s = lowerASCII(s)
	return slices.ContainsFunc(nameStems, func(stem string) bool { return strings.Contains(s, stem) })
}

func isUUID(s string) bool {
	return len(s) == 36 && count(s, isHex) == 32 && s[8] == '-' && s[13] == '-'
}
