package redact

import (
	"slices"
	"strings"
)

// logins masks the password of an address that has no scheme: user:password@host, and Oracle's user/password@host.
func (c *scan) logins() {
	const longestLogin = 200
	c.each("@", func(at, end int) int {
		start := skipBackTo(max(0, at-longestLogin), c.text, at, isBare)
		login := c.text[start:at]
		if strings.Contains(login, "://") {
			return end
		}
		if !c.oracleLogin(start, at) {
			c.colonLogin(value{text: login, end: at})
		}
		return end
	})
	c.each("auth(", c.loginArguments)
	c.each("auth=(", c.loginArguments)
}

// loginArguments masks the second string in auth=("user", "password") and BasicAuth("user", "password").
func (c *scan) loginArguments(_, start int) int {
	user, closer := quotedAt(c.text, start)
	comma := start + len(user) + 2*len(closer)
	if closer == "" || byteAt(c.text, comma) != ',' {
		return start
	}
	password := readValue(c.text, skip(c.text, comma+1, isBlank))
	if password.quoted {
		c.maskGiven(password)
	}
	return password.end
}

// colonLogin asks for more than the shape, which mailto:me@example.com and npm:left-pad@1 have too.
func (c *scan) colonLogin(login value) {
	user, password, _ := strings.Cut(login.text, ":")
	if !isAlnum(byteAt(user, len(user)-1)) || hasSuffix(user, "mailto") || isPlaceholder(password) {
		return
	}
	address := c.lower[login.end+1:]
	host, hasPort := hostAt(address)
	// MySQL's Go driver takes tcp(host), unix(path), or nothing before the database.
	isDriverAddress := hasPrefix(address, "tcp(", "tcp4(", "tcp6(", "unix(", "cloudsql(", "(", "/")
	isStrong := looksSecret(password, 8) && (has(password, isUpper) || !all(password, isDotted))
	isName := strings.ContainsAny(password, "/:")
	if isDriverAddress || !isName && (hasPort || host != "" && isStrong) {
		c.mask(login.end-len(password), login.end)
	}
}

// oracleWords stand before a login: statements, settings, JDBC's drivers, and programs with everyday names.
var oracleWords = []string{"connect", "conn", "userid", "dsn", "thin", "oci", "sql", "exp", "imp"}

// oracleLogin asks for more than the shape, which actions/checkout@main has too.
func (c *scan) oracleLogin(start, at int) (found bool) {
	slash := strings.IndexByte(c.text[start:at], '/')
	if slash < 0 {
		return false
	}
	slash += start
	user := skipBackTo(start, c.text, slash, isWord)
	password := c.text[slash+1 : at]
	if user == slash || oneOf(byteAt(c.text, user-1), ".@") || strings.Contains(password, "/") {
		return false
	}
	address := c.lower[at+1:]
	host, hasPort := hostAt(strings.TrimPrefix(address, "//"))
	before := strings.TrimRight(c.lower[max(0, user-24):user], " =:(\"'")
	isIntroduced := slices.Contains(oracleWords, before[skipBack(before, len(before), isLetter):])
	found = hasPort || isIntroduced && (host != "" || hasPrefix(address, "("))
	if found {
		c.maskGiven(value{text: password, end: at})
	}
	return found
}

// hostAt returns the name or IP address that s starts with. A version or a digest is neither.
func hostAt(s string) (host string, hasPort bool) {
	const longestHost = 253
	s = s[:min(len(s), longestHost)]
	host = s[:skip(s, 0, isDotted)]
	isVersion := isDigit(byteAt(strings.TrimPrefix(host, "v"), 0)) && strings.Count(host, ".") != 3
	if !isAlnum(byteAt(host, 0)) || isVersion || hasPrefix(host, "sha256", "sha512") {
		return "", false
	}
	portEnd := skip(s, len(host)+1, isDigit)
	return host, byteAt(s, len(host)) == ':' && portEnd > len(host)+2 && !isAlnum(byteAt(s, portEnd))
}
