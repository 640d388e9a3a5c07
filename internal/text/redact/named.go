package redact

import "strings"

// link is the way that a value is tied to its name.
type link int

const (
	unlinked link = iota
	adjacent      // password x, ("password", "x")
	said          // the password is x
	assigned      // password: x, password = x
	literal       // PASSWORD=x, --password x, ?password=x: no code stands there
)

// namedValues masks the values that follow a name for a secret, in settings, code, flags and prose.
func (c *scan) namedValues() {
	const longestName = 80
	for _, stem := range nameStems {
		c.each(stem, func(start, end int) int {
			floor := max(0, start-longestName)
			start, end = floor+skipBack(c.text[floor:], start-floor, isWord), skip(c.text, end, isWord)
			if escapedBreak(c.text, start-1) && !hasPrefix(c.lower[start:], "token") {
				start++
			}
			if end-start > longestName {
				return end
			}
			return c.valueOf(span{start, end}, secrecyOf(c.text[start:end], c.lower[:start]))
		})
	}
	c.each("identified by '", func(_, end int) int {
		v := readValue(c.text, end-1)
		if !isPlaceholder(v.text) {
			c.mask(end, v.end)
		}
		return v.end
	})
	for _, name := range foreignNames {
		c.each(name.word, func(start, end int) int { return c.valueOf(span{start, end}, name.secrecy) })
	}
}

// valueOf masks the value after a name, and returns how far it need not be searched again.
func (c *scan) valueOf(name span, level secrecy) int {
	if level == public {
		return name.end
	}
	start, how := c.linkAfter(name)
	if how == unlinked {
		return name.end
	}
	v := readValue(c.text, start)
	if how == assigned && !v.quoted {
		if quoted, ok := c.afterType(start); ok {
			v = quoted
		}
	}
	if !v.quoted {
		v = v.trimmed(how, byteAt(c.text, name.start-1))
	}
	if c.isSecret(name, level, how, v) {
		c.mask(v.end-len(v.text), v.end)
		return v.end
	}
	// A short value may itself be a name, as in "token: password=x".
	return max(name.end, v.end-64)
}

func (c *scan) linkAfter(name span) (valueStart int, how link) {
	s := c.lower
	closed := skip(s, name.end, func(b byte) bool { return isQuote(b) || oneOf(b, `\]*`) })
	i := skip(s, closed, isBlank)
	before, flag := byteAt(s, name.start-1), s[name.start] == '-'
	after := func(n int) int {
		return skip(s, i+n+prefixLen(s[i+n:], "** "), isBlank)
	}
	switch sign := prefixLen(s[i:], ":=", "=>", "?=", "=", ":", "：", "＝"); {
	case hasPrefix(s[i:], "::"):
		return 0, unlinked
	case hasPrefix(s[i:], "=="):
		return after(prefixLen(s[i:], "===", "==")), adjacent
	case sign == 1 && s[i] == '=' && i == name.end:
		if flag || before == '?' || before == '&' || before == ';' || !has(c.text[name.start:name.end], isLower) {
			return i + 1, literal
		}
		return i + 1, assigned
	case sign > 0:
		return after(sign), assigned
	case before == '<' && byteAt(s, i) == '>':
		return i + 1, assigned
	case closed > name.end && byteAt(s, i) == ',':
		return after(1), adjacent
	case flag && i > name.end && !hasPrefix(s[name.start:], "--no-", "--ask-", "--with-"):
		return i, literal
	case hasPrefix(s[i:], "string = "):
		return after(len("string =")), assigned
	}
	// Kubernetes puts the value of a variable on the line after its name.
	if next := skip(s, i+1, isBlank); byteAt(s, i) == '\n' && hasPrefix(s[next:], "value: ") {
		return next + len("value: "), literal
	}
	if n := verbLen(s[i:]); n > 0 {
		i = after(n)
		return after(prefixLen(s[i:], ":", "：", "、", "now ", "just ")), said
	}
	if i > name.end {
		return i, adjacent
	}
	return 0, unlinked
}

// verbLen reads up to the value in "is x" and "for the staging database is x".
func verbLen(s string) int {
	verbs := []string{"is ", "is:", "was ", "to ", "ist ", "ist:", "lautet", "es ", "es:", "就是", "是", "为", "為", "は", "が", "는", "은"}
	if n := prefixLen(s, verbs...); n > 0 || !hasPrefix(s, "for ", "of ", "on ", "für ", "de ", "del ", "para ") {
		return n
	}
	const longestAside = 48
	for i := 0; i < min(len(s), longestAside) && s[i] != '\n' && s[i] != ','; i++ {
		if s[i] == ':' && byteAt(s, i+1) == ' ' {
			return i + 1
		}
		if n := prefixLen(s[i+1:], verbs...); s[i] == ' ' && n > 0 {
			return i + 1 + n
		}
	}
	return 0
}

// afterType reads the value in `password: str = "x"`.
func (c *scan) afterType(start int) (value, bool) {
	end := skip(c.text, start, func(b byte) bool { return isLetter(b) || b == '&' })
	if !hasPrefix(c.text[end:], ` = "`, ` = '`) {
		return value{}, false
	}
	return readValue(c.text, end+len(" = ")), true
}

func (c *scan) isSecret(name span, level secrecy, how link, v value) bool {
	s := v.text
	switch {
	case isPlaceholder(s), isPath(s), isOrdinaryWord(s), !v.quoted && how != literal && how != said && isCode(s):
		return false
	case level == doubtful:
		return len(s) >= 16 && !strings.ContainsAny(s, " :") && !isUUID(s) && hasGeneratedPart(s, 32) && has(s, isLetter)
	case level == token:
		return isToken(c.lower[name.start:name.end], how, v) || how == assigned && !v.quoted && len(s) >= 12 && all(s, isLower) && c.isPlainSetting(name, v)
	}
	return c.isPassword(name, how, v)
}

func isToken(name string, how link, v value) bool {
	s := v.text
	switch {
	case len(s) < 6, strings.Contains(s, " "), len(s) < 12 && all(s, isDigit):
		return false
	case how == adjacent:
		return looksSecret(s, 12) && hasGeneratedPart(s, 32) && !strings.ContainsAny(s, "=/")
	case how == said:
		return looksSecret(s, 8) && !isCode(s)
	case how == literal: // THEME_KEY=dark_mode is a setting
		return !isWords(s) || hasGeneratedPart(s, 16) || !strings.Contains(name, "key") || mentionsAccess(name)
	case v.quoted:
		return !isLabel(name, s) && (!isWords(s) || hasGeneratedPart(s, 12) || mentionsAccess(name))
	}
	return looksSecret(s, 7) || len(s) >= 20 && all(s, isAlnum) && !has(s, isUpper)
}

func mentionsAccess(name string) bool {
	return strings.Contains(name, "api") || strings.Contains(name, "secret") || strings.Contains(name, "access")
}

func (c *scan) isPassword(name span, how link, v value) bool {
	s := v.text
	switch {
	case how == adjacent:
		inSQL := v.quoted && c.text[name.start:name.end] == "PASSWORD" && c.text[name.end] == ' '
		return inSQL || looksSecret(s, 7) && !strings.ContainsAny(s, " =/")
	case how == said:
		return looksSecret(s, 6) && !strings.ContainsAny(s, " (") || len(s) >= 4 && (all(s, isDigit) || v.quoted && !mentionsSecret(s))
	case how == literal:
		return s[0] != '-' && !hasPrefix(s, "id=") // docker build --secret id=name
	case v.quoted:
		return len(s) >= 3 && !isLabel(c.lower[name.start:name.end], s)
	}
	return looksSecret(s, 5) || len(s) >= 4 && all(s, isDigit) || c.isPlainSetting(name, v)
}

// isLabel tells a string that names a secret, on a form or as a constant: "Enter your password", "API_KEY".
func isLabel(name, s string) bool {
	if !all(s, isASCII) {
		return !has(s, isDigit) && !has(s, isLetter)
	}
	return isWords(s) && mentionsSecret(s) && (strings.Contains(s, " ") || !has(s, isLower) || strings.EqualFold(s, name))
}

// isPlainSetting tells "password: swordfish" in a file of settings from a variable in code and a word in an error.
func (c *scan) isPlainSetting(name span, v value) bool {
	s := v.text
	variable := strings.EqualFold(s, c.text[name.start:name.end]) || mentionsSecret(s) && (strings.Contains(s, "_") || isLower(s[0]) && has(s, isUpper))
	if len(s) < 4 || variable || !has(s, isLower) || hasSuffix(s, "Str", "String", "Type", "Field") {
		return false
	}
	next := byteAt(c.text, v.end)
	if oneOf(c.text[name.end], "=>") && !oneOf(next, ",)") {
		return true
	}
	line := skipBack(c.text, name.start, func(b byte) bool { return isBlank(b) || b == '-' })
	startsLine := line == 0 || oneOf(c.text[line-1], "\n.") || escapedBreak(c.text, line-2)
	envName := !has(c.text[name.start:name.end], isLower)
	return (startsLine || envName) && (next == 0 || oneOf(next, "\r\n\\"))
}
