package redact

import (
	"encoding/base64"
	"strings"
)

var authorizationSchemes = []string{"bearer ", "basic ", "token ", "bot ", "apikey ", "key ", "negotiate ", "ntlm "}

// headers masks the HTTP credentials whose values have a syntax of their own.
func (c *scan) headers() {
	c.each("authorization", c.authorization)
	c.each("bearer ", c.bearerToken)
	c.each("basic ", c.basicCredentials)
	c.each("cookie", c.cookies)
}

func (c *scan) authorization(_, nameEnd int) int {
	start, found := c.headerValue(nameEnd)
	if !found {
		return nameEnd
	}
	schemeLength := prefixLen(c.lower[start:], authorizationSchemes...)
	start = skip(c.text, start+schemeLength, isBlank)
	end := credentialEnd(c.text, start)
	credential := c.text[start:end]
	followsScheme := schemeLength > 0 && len(credential) >= 6 && !isOrdinaryWord(credential)
	if !isPlaceholder(credential) && (followsScheme || looksSecret(credential, 8)) {
		c.mask(start, end)
	}
	return end
}

func (c *scan) bearerToken(_, start int) int {
	end := credentialEnd(c.text, start)
	credential := c.text[start:end]
	if looksSecret(credential, 8) || hasGeneratedPart(credential, 24) {
		c.mask(start, end)
	}
	return start
}

// basicCredentials masks base64 that decodes to user:password.
func (c *scan) basicCredentials(_, start int) int {
	end := skip(c.text, start, isBase64)
	decoded, err := base64.StdEncoding.DecodeString(c.text[start:end])
	pair := string(decoded)
	isPrintable := all(pair, func(b byte) bool { return ' ' <= b && b <= '~' })
	if err == nil && isPrintable && len(pair) >= 6 && strings.Contains(pair, ":") {
		c.mask(start, end)
	}
	return start
}

// cookies masks everything after the name of the first cookie.
func (c *scan) cookies(_, nameEnd int) int {
	start, found := c.headerValue(nameEnd)
	if !found {
		return nameEnd
	}
	equals := skip(c.text, start, isDotted)
	if equals == start || byteAt(c.text, equals) != '=' {
		return equals
	}
	end := cookiesEnd(c.text, equals)
	if !isPlaceholder(c.text[equals+1 : end]) {
		c.mask(equals+1, end)
	}
	return end
}

// headerValue steps from the end of a header's name to its value, in a request, in JSON or in code.
func (c *scan) headerValue(nameEnd int) (start int, found bool) {
	isPadding := func(b byte) bool { return isBlank(b) || isQuote(b) || b == '\\' || b == ']' }
	at := skip(c.text, nameEnd, isPadding)
	sign := byteAt(c.text, at)
	isNextArgument := sign == ',' && isQuote(c.text[at-1])
	if sign != ':' && sign != '=' && !isNextArgument {
		return 0, false
	}
	return skip(c.text, at+1, isPadding), true
}

func credentialEnd(s string, start int) int {
	end := skip(s, start, func(b byte) bool { return isDotted(b) || isBase64(b) || oneOf(b, "~:%|") })
	return start + len(strings.TrimRight(s[start:end], ".:"))
}

// cookiesEnd reads "=value; name=value" from an equals sign on, for as long as that goes.
func cookiesEnd(s string, equals int) int {
	for {
		start := equals
		if hasPrefix(s[start:], `="`) && isAlnum(byteAt(s, start+2)) {
			start += 2
		}
		end := skip(s, start, isBare)
		equals = skip(s, end+1, isDotted)
		anotherFollows := byteAt(s, end-1) == ';' && byteAt(s, end) == ' ' && byteAt(s, equals) == '='
		if !anotherFollows {
			return end
		}
	}
}
