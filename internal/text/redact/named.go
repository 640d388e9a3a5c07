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
	for _, stem := range nameStems {
		c.each(stem, c.nameAround)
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
	sign := rest[:prefixLen(rest, ":=", "=>", "?=", "=", ":", "：", "＝")]

	before := byteAt(s, name.start-1)
	isFlag := s[name.start] == '-'
	switch {
	case hasPrefix(rest, "::"):
		return 0, unlinked
	case hasPrefix(rest, "=="):
		return c.pastPadding(i + prefixLen(rest, "===", "==")), adjacent
	case sign == "=" && i == name.end:
		if isFlag || oneOf(before, "?&;") || !has(c.text[name.start:name.end], isLower) {
			return i + 1, literal
		}
		return i + 1, assigned
	case sign != "":
		return c.pastPadding(i + len(sign)), assigned
	case before == '<' && hasPrefix(rest, ">"):
		return i + 1, assigned
	case closed > name.end && hasPrefix(rest, ","):
		return c.pastPadding(i + 1), adjacent
	case isFlag && i > name.end && !hasPrefix(s[name.start:], "--no-", "--ask-", "--with-"):
		return i, literal
	case hasPrefix(rest, "string = "):
		return c.pastPadding(i + len("string =")), assigned
	}
	// Kubernetes puts the value of a variable on the line after its name.
	nextLine := skip(s, i+1, isBlank)
	if hasPrefix(rest, "\n") && hasPrefix(s[nextLine:], "value: ") {
		return nextLine + len("value: "), literal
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
	case how == adjacent:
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
	case how == adjacent:
		inSQL := v.quoted && c.text[name.start:name.end] == "PASSWORD" && c.text[name.end] == ' '
		return inSQL || (looksSecret(s, 7) && !strings.ContainsAny(s, " =/"))
	case how == said:
		isQuotation := v.quoted && len(s) >= 4 && !mentionsSecret(s)
		return isPIN || isQuotation || (looksSecret(s, 6) && !strings.ContainsAny(s, " ("))
	case how == literal:
		// Another flag may follow, or the name of a secret as in "docker build --secret id=name".
		return !hasPrefix(s, "-", "id=")
	case v.quoted:
		return len(s) >= 3 && !isLabel(c.lower[name.start:name.end], s)
	}
	return isPIN || looksSecret(s, 5) || c.isPlainSetting(name, v)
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
