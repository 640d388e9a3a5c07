package redact

import "strings"

// urlCredentials masks the password of an address, and a user that is a token.
func (c *scan) urlCredentials() {
	c.each("://", func(schemeEnd, start int) int {
		end := addressEnd(c.text, start)
		if address := c.text[start:end]; strings.Contains(address, "@") {
			isWeb := hasSuffix(c.lower[:schemeEnd], "http", "https", "ws", "wss")
			c.userInfo(start, address, isWeb)
		}
		return end
	})
}

func addressEnd(s string, start int) int {
	for i := start; i < len(s); i++ {
		if s[i] <= ' ' || oneOf(s[i], "\"`") || escapedBreak(s, i) || strings.HasPrefix(s[i:], "://") {
			return i
		}
	}
	return len(s)
}

// userInfo reads an address that holds an @, and that starts at an offset, after its scheme.
func (c *scan) userInfo(offset int, address string, isWeb bool) {
	name := address[:strings.IndexAny(address, ":@/?#")]
	isIPv6 := strings.HasPrefix(name, "[") && name != Mask
	if isIPv6 || !oneOf(address[len(name)], ":@") {
		return
	}
	if len(name) >= 16 && all(name, isWord) && hasGeneratedPart(name, 24) {
		c.mask(offset, offset+len(name))
	}

	user, rest, _ := strings.Cut(address, ":")
	at := hostMark(rest)
	if at < 0 || strings.ContainsAny(user, "/?#") {
		return
	}
	password := rest[:at]
	// The colon and the @ may mean something else: host:8080/a@b, image:tag@sha256:, git@host:owner/repo@version.
	digits := skip(password, 0, isDigit)
	userMayBeHost := isWeb || user == "localhost" || strings.Contains(user, ".")
	isPort := userMayBeHost && digits > 0 && oneOf(byteAt(password, digits), "/?#,")
	isImageTag := strings.HasPrefix(rest[at:], "@sha256:")
	isRepository := strings.Contains(user, "@") && strings.Contains(password, "/")
	if isPort || isImageTag || isRepository || isPlaceholder(password) {
		return
	}
	start := offset + len(user) + len(":")
	c.mask(start, start+len(password))
}

// hostMark finds the @ before the host, though the password and the path may hold others.
func hostMark(s string) int {
	at := -1
	for i := range len(s) {
		if s[i] != '@' {
			continue
		}
		at = i
		end := skip(s, i+1, func(b byte) bool { return isDotted(b) || b == ':' })
		host := s[i+1 : end]
		isHost := host == "localhost" || strings.ContainsAny(host, ".:")
		if isHost && oneOf(byteAt(s, end), "/?,'") {
			break
		}
	}
	return at
}
