package redact

import "strings"

// link is the way that a value is tied to its name.
type link int

const (
	unlinked link = iota
	adjacent      // password x
	listed        // ("password", "x")
	said          // the password is x
	assigned      // password: x, password = x
	literal       // PASSWORD=x, --password x, ?password=x: no code stands there
)

// namedValues masks the values that follow a name for a secret, in settings, code, flags and prose.
func (c *scan) namedValues() {
	for _, stem := range nameStems {
		c.each(stem, c.nameAround)
	}
	c.each("identified ", c.identifiedBy)
	for _, name := range foreignNames {
		c.each(name.word, func(start, end int) int { return c.valueOf(span{start, end}, name.secrecy) })
	}
}

// identifiedBy masks the password in SQL's IDENTIFIED BY x and IDENTIFIED WITH plugin BY x.
func (c *scan) identifiedBy(start, end int) int {
	if n := prefixLen(c.lower[end:], "with "); n > 0 {
		end = skip(c.text, skip(c.text, end+n, isWord), isBlank)
	}
	if !hasPrefix(c.lower[end:], "by ") {
		return end
	}
	v := c.valueAt(end + len("by "))
	if hasPrefix(c.text[start:], "IDENTIFIED") || v.quoted && c.text[v.end] == '\'' {
		c.maskGiven(v)
	}
	return v.end
}

// nameAround widens a stem to the whole name that it is part of, and goes on to the value.
func (c *scan) nameAround(stemStart, stemEnd int) int {
	const longestName = 80
	start := skipBackTo(max(0, stemStart-longestName), c.text, stemStart, isWord)
	end := skip(c.text, stemEnd, isWord)
	// The letter of a written-out "\n" or "\t" is no part of the name.
	if escapedBreak(c.text, start-1) && !hasPrefix(c.lower[start:], "token") {
		start++
	}
	if end-start > longestName {
		return end
	}
	return c.valueOf(span{start, end}, secrecyOf(c.text[start:end], c.lower[:start]))
}

// valueOf masks the value after a name, and returns how far it need not be searched again.
func (c *scan) valueOf(name span, level secrecy) int {
	if level == public {
		return name.end
	}
	if v, found := c.structuredValue(name); found {
		if c.isSecret(name, level, literal, v) && !isLabel(c.lower[name.start:name.end], v.text) {
			c.mask(v.start(), v.end)
		}
		return name.end
	}
	start, how := c.linkAfter(name)
	if how == unlinked {
		return name.end
	}
	v := readValue(c.text, start)
	if how == assigned && !v.quoted {
		if quoted, found := c.afterType(start); found {
			v = quoted
		}
	}
	if !v.quoted {
		v = v.trimmed(how, byteAt(c.text, name.start-1))
	}
	if c.isSecret(name, level, how, v) {
		c.mask(v.start(), v.end)
		return v.end
	}
	// A short value may itself be a name, as in "token: password=x".
	const shortValue = 64
	return max(name.end, v.end-shortValue)
}

// linkAfter reads what stands between a name and its value.
func (c *scan) linkAfter(name span) (valueStart int, how link) {
	s := c.lower
	closed := skip(s, name.end, func(b byte) bool { return isQuote(b) || oneOf(b, `\]*`) })
	i := skip(s, closed, isBlank)
	rest := s[i:]
	sign := rest[:prefixLen(rest, ":=", "=>", "?=", ".=", "::=", ":::=", "=", ":", "：", "＝")]

	before := byteAt(s, name.start-1)
	isFlag := s[name.start] == '-'
	switch {
	case hasPrefix(rest, "::") && sign == ":":
		return 0, unlinked
	case hasPrefix(rest, "=="):
		return c.pastPadding(i + prefixLen(rest, "===", "==")), adjacent
	case sign == "=" && i == name.end:
		if isFlag || oneOf(before, "?&;") || !has(c.text[name.start:name.end], isLower) {
			return i + 1, literal
		}
		return i + 1, assigned
	case sign != "":
		i = c.pastPadding(i + len(sign))
		if below := pastBlockMark(s, i); below > i {
			return below, literal
		}
		return i, assigned
	case closed > name.end && hasPrefix(rest, ","):
		return c.pastPadding(i + 1), listed
	case isFlag && i > name.end && s[name.end] != '`' && !hasPrefix(s[name.start:], "--no-", "--ask-", "--with-"):
		return i, literal
	case hasPrefix(rest, "string = "):
		return c.pastPadding(i + len("string =")), assigned
	}
	if n := verbLen(rest); n > 0 {
		i = c.pastPadding(i + n)
		return c.pastPadding(i + prefixLen(s[i:], ":", "：", "、", "now ", "just ")), said
	}
	if i > name.end {
		return i, adjacent
	}
	return 0, unlinked
}

// pastPadding steps over blanks, and over the end of Markdown's bold as in "**Password:** x".
func (c *scan) pastPadding(i int) int {
	return skip(c.text, i+prefixLen(c.text[i:], "** "), isBlank)
}

var (
	verbs = []string{
		"is ", "is:", "was ", "to ", "ist ", "ist:", "lautet", "es ", "es:",
		"就是", "是", "为", "為", "は", "が", "는", "은",
	}
	prepositions = []string{"for ", "of ", "on ", "für ", "de ", "del ", "para "}
)

// verbLen reads up to the value in "is x" and "for the staging database is x".
func verbLen(s string) int {
	if n := prefixLen(s, verbs...); n > 0 {
		return n
	}
	if !hasPrefix(s, prepositions...) {
		return 0
	}
	const longestAside = 48
	for i := range min(len(s), longestAside) {
		switch {
		case s[i] == '\n' || s[i] == ',':
			return 0
		case hasPrefix(s[i:], ": "):
			return i + 1
		case s[i] == ' ' && hasPrefix(s[i+1:], verbs...):
			return i + 1 + prefixLen(s[i+1:], verbs...)
		}
	}
	return 0
}

// afterType reads the value in `password: str = "x"`.
func (c *scan) afterType(start int) (v value, found bool) {
	end := skip(c.text, start, func(b byte) bool { return isLetter(b) || b == '&' })
	if !hasPrefix(c.text[end:], ` = "`, ` = '`) {
		return value{}, false
	}
	return readValue(c.text, end+len(" = ")), true
}

// isSecret judges a value by its name, by the link between them, and by its own looks.
func (c *scan) isSecret(name span, level secrecy, how link, v value) bool {
	s := v.text
	mayBeCode := !v.quoted && how != literal && how != said
	if isPlaceholder(s) || isPath(s) || isOrdinaryWord(s) || (mayBeCode && isCode(s)) {
		return false
	}
	switch level {
	case doubtful:
		isLongWord := len(s) >= 16 && !strings.ContainsAny(s, " :") && has(s, isLetter)
		return isLongWord && !isUUID(s) && hasGeneratedPart(s, 32)
	case token:
		if isToken(c.lower[name.start:name.end], how, v) {
			return true
		}
		isLongLowerCase := !v.quoted && len(s) >= 12 && all(s, isLower)
		return how == assigned && isLongLowerCase && c.isPlainSetting(name, v)
	}
	return c.isPassword(name, how, v)
}

func isToken(name string, how link, v value) bool {
	s := v.text
	isShortNumber := len(s) < 12 && all(s, isDigit)
	namesAccess := containsAny(name, "api", "secret", "access")
	switch {
	case len(s) < 6, strings.Contains(s, " "), isShortNumber:
		return false
	case how == listed && v.quoted:
		return looksSecret(s, 14)
	case how == adjacent, how == listed:
		return looksSecret(s, 12) && hasGeneratedPart(s, 32) && !strings.ContainsAny(s, "=/")
	case how == said:
		return looksSecret(s, 8) && !isCode(s)
	case how == literal:
		// THEME_KEY=dark_mode is a setting.
		isSetting := isWords(s) && !hasGeneratedPart(s, 16) && strings.Contains(name, "key") && !namesAccess
		return !isSetting
	case v.quoted:
		isPhrase := isWords(s) && !hasGeneratedPart(s, 12) && !namesAccess
		return !isPhrase && !isLabel(name, s)
	}
	isLongRun := len(s) >= 20 && all(s, isAlnum) && !has(s, isUpper)
	return isLongRun || looksSecret(s, 7)
}

func (c *scan) isPassword(name span, how link, v value) bool {
	s := v.text
	isPIN := len(s) >= 4 && all(s, isDigit)
	switch {
	case how == adjacent, how == listed:
		inSQL := v.quoted && c.text[name.start:name.end] == "PASSWORD" && c.text[name.end] == ' '
		return inSQL || c.followsLogin(name) || (looksSecret(s, 7) && !strings.ContainsAny(s, " =/"))
	case how == said:
		isQuotation := v.quoted && len(s) >= 4 && !mentionsSecret(s)
		return isPIN || isQuotation || (looksSecret(s, 6) && !strings.ContainsAny(s, " ("))
	case how == literal:
		// Another flag may follow, or where to find the secret, as in "--secret id=name" and "-passin env:NAME".
		return !hasPrefix(s, "-", "id=", "env:", "file:", "fd:", "stdin")
	case v.quoted:
		return len(s) >= 3 && !isLabel(c.lower[name.start:name.end], s)
	}
	return isPIN || looksSecret(s, 5) || c.isPlainSetting(name, v)
}

// followsLogin tells the "machine host login me password x" of a .netrc.
func (c *scan) followsLogin(name span) bool {
	const longestEntry = 160
	words := strings.Fields(c.text[max(0, name.start-longestEntry):name.start])
	return len(words) >= 4 && words[len(words)-2] == "login" && hasSuffix(words[len(words)-4], "machine")
}

// isLabel tells a string that names a secret, on a form or as a constant: "Enter your password", "API_KEY".
func isLabel(name, s string) bool {
	if !all(s, isASCII) {
		return !has(s, isAlnum)
	}
	if !isWords(s) || !mentionsSecret(s) {
		return false
	}
	return strings.Contains(s, " ") || !has(s, isLower) || strings.EqualFold(s, name)
}

// isPlainSetting tells "password: swordfish" in a file of settings from a variable in code and a word in an error.
func (c *scan) isPlainSetting(name span, v value) bool {
	written := c.text[name.start:name.end]
	if len(v.text) < 4 || !has(v.text, isLower) || isVariable(written, v.text) {
		return false
	}
	next := byteAt(c.text, v.end)
	isArgument := oneOf(next, ",)")
	if oneOf(c.text[name.end], "=>") && !isArgument {
		return true
	}
	indent := skipBack(c.text, name.start, func(b byte) bool { return isBlank(b) || b == '-' })
	startsLine := indent == 0 || oneOf(c.text[indent-1], "\n.") || escapedBreak(c.text, indent-2)
	endsLine := next == 0 || oneOf(next, "\r\n\\")
	isEnvironmentName := !has(written, isLower)
	return endsLine && (startsLine || isEnvironmentName)
}

// isVariable tells a value that is the name of a variable or a type, such as userPassword or SecretStr.
func isVariable(name, s string) bool {
	if strings.EqualFold(s, name) || hasSuffix(s, "Str", "String", "Type", "Field") {
		return true
	}
	isCamelCase := isLower(s[0]) && has(s, isUpper)
	return mentionsSecret(s) && (isCamelCase || strings.Contains(s, "_"))
}
