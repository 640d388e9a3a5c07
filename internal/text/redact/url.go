package redact

import "strings"

// urlCredentials masks the password of an address, and a user that is a token.
func (c *scan) urlCredentials() {
	c.each("://", func(start, end int) int {
		stop := end
		for stop < len(c.text) && c.text[stop] > ' ' && c.text[stop] != '"' && c.text[stop] != '`' &&
			!escapedBreak(c.text, stop) && !strings.HasPrefix(c.text[stop:], "://") {
			stop++
		}
		if address := c.text[end:stop]; strings.Contains(address, "@") {
			c.userInfo(end, address, hasSuffix(c.lower[:start], "http", "https", "ws", "wss"))
		}
		return stop
	})
	// MySQL's Go driver takes user:password@tcp(host), without a scheme.
	read := 0
	c.each("@tcp(", func(start, end int) int {
		user := read + skipBack(c.text[read:], start-read, func(b byte) bool { return b > ' ' && !isQuote(b) })
		if _, password, _ := strings.Cut(c.text[user:start], ":"); !strings.HasPrefix(password, "//") && !isPlaceholder(password) {
			c.mask(start-len(password), start)
		}
		read = end
		return end
	})
}

func (c *scan) userInfo(offset int, address string, web bool) {
	user := address[:strings.IndexAny(address, ":@/?#")]
	if !oneOf(address[len(user)], ":@") || strings.HasPrefix(user, "[") && user != Mask {
		return
	}
	if len(user) >= 16 && all(user, isWord) && hasGeneratedPart(user, 24) {
		c.mask(offset, offset+len(user))
	}
	user, rest, _ := strings.Cut(address, ":")
	at := hostMark(rest)
	if at < 0 || strings.ContainsAny(user, "/?#") {
		return
	}
	password := rest[:at]
	port := skip(password, 0, isDigit)
	afterHost := web || user == "localhost" || strings.Contains(user, ".")
	switch {
	case isPlaceholder(password), strings.HasPrefix(rest[at:], "@sha256:"):
	case afterHost && port > 0 && oneOf(byteAt(password, port), "/?#,"):
	case strings.Contains(user, "@") && strings.Contains(password, "/"): // git@host:owner/repo@version
	default:
		start := offset + len(user) + 1
		c.mask(start, start+at)
	}
}

// hostMark finds the @ before the host, though the password and the path may hold others.
func hostMark(s string) (at int) {
	at = -1
	for i := range len(s) {
		if s[i] != '@' {
			continue
		}
		at = i
		end := skip(s, i+1, func(b byte) bool { return isDotted(b) || b == ':' })
		if host := s[i+1 : end]; (host == "localhost" || strings.ContainsAny(host, ".:")) && oneOf(byteAt(s, end), "/?,'") {
			break
		}
	}
	return at
}
