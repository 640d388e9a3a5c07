package redact

import (
	"encoding/base64"
	"strings"
)

// headers masks the HTTP credentials whose values have a syntax of their own.
func (c *scan) headers() {
	c.each("authorization", func(_, end int) int {
		start, ok := c.headerValue(end)
		if !ok {
			return end
		}
		scheme := prefixLen(c.lower[start:], "bearer ", "basic ", "token ", "bot ", "apikey ", "key ", "negotiate ", "ntlm ")
		start = skip(c.text, start+scheme, isBlank)
		stop := credentialEnd(c.text, start)
		if value := c.text[start:stop]; !isPlaceholder(value) && (looksSecret(value, 8) || scheme > 0 && len(value) >= 6 && !isOrdinaryWord(value)) {
			c.mask(start, stop)
		}
		return stop
	})
	c.each("bearer ", func(_, start int) int {
		stop := credentialEnd(c.text, start)
		if value := c.text[start:stop]; looksSecret(value, 8) || hasGeneratedPart(value, 24) {
			c.mask(start, stop)
		}
		return start
	})
	c.each("basic ", func(_, start int) int {
		stop := skip(c.text, start, isBase64)
		pair, err := base64.StdEncoding.DecodeString(c.text[start:stop])
		if err == nil && len(pair) >= 6 && strings.Contains(string(pair), ":") && all(string(pair), func(b byte) bool { return b >= ' ' && b <= '~' }) {
			c.mask(start, stop)
		}
		return start
	})
	c.each("cookie", func(_, end int) int {
		start, ok := c.headerValue(end)
		if !ok {
			return end
		}
		name := skip(c.text, start, isDotted)
		if name == start || byteAt(c.text, name) != '=' {
			return name
		}
		stop := cookiesEnd(c.text, name)
		if !isPlaceholder(c.text[name+1 : stop]) {
			c.mask(name+1, stop)
		}
		return stop
	})
}

// headerValue steps from the end of a header's name to its value, in a request, in JSON or in code.
func (c *scan) headerValue(nameEnd int) (start int, ok bool) {
	padding := func(b byte) bool { return isBlank(b) || isQuote(b) || b == '\\' || b == ']' }
	sign := skip(c.text, nameEnd, padding)
	if b := byteAt(c.text, sign); b != ':' && b != '=' && (b != ',' || !isQuote(c.text[sign-1])) {
		return 0, false
	}
	return skip(c.text, sign+1, padding), true
}

func credentialEnd(s string, start int) int {
	end := skip(s, start, func(b byte) bool { return isDotted(b) || isBase64(b) || oneOf(b, "~:%|") })
	return start + len(strings.TrimRight(s[start:end], ".:"))
}

func cookiesEnd(s string, i int) int {
	for {
		if hasPrefix(s[i:], `="`) && isAlnum(byteAt(s, i+2)) {
			i += 2
		}
		end := skip(s, i, isBare)
		next := skip(s, end+1, isDotted)
		if byteAt(s, end-1) != ';' || byteAt(s, end) != ' ' || byteAt(s, next) != '=' {
			return end
		}
		i = next
	}
}
