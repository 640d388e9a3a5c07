package redact

import "strings"

// These find values that the structure of XML, YAML or JSON ties to a name.

// structuredValue returns the text of an element that has the name, or the value of an entry that it labels.
func (c *scan) structuredValue(name span) (v value, found bool) {
	const longestPath = 80
	// The name may be the end of a longer one, such as spring.datasource.password or wsse:Password.
	start := skipBackTo(max(0, name.start-longestPath), c.text, name.start, func(b byte) bool {
		return isDotted(b) || b == ':' || b == '/'
	})
	if byteAt(c.text, start-1) == '<' && c.text[start] != '/' {
		return c.elementText(name.end)
	}
	label, isLabelled := c.labelBefore(start)
	if !isLabelled {
		return c.nestedValue(name)
	}
	if v, found = c.pairedValue(label, name); found {
		return v, true
	}
	if isQuote(byteAt(c.text, name.end)) && c.text[label.end] == '=' {
		return c.elementText(name.end)
	}
	return value{}, false
}

// nestedValue reads the value that a block called by the name starts with: "password": {"value": "x"}.
func (c *scan) nestedValue(name span) (v value, found bool) {
	const longestGap = 40
	s := c.lower[:min(len(c.lower), name.end+longestGap)]
	field := skip(s, name.end, func(b byte) bool { return b <= ' ' || isQuote(b) || oneOf(b, ":={") })
	n := prefixLen(s[field:], "value", "default")
	if gap := s[name.end:field]; n == 0 || !containsAny(gap, "{", ":\n ", ":\r\n ") {
		return value{}, false
	}
	return c.fieldValue(name, field+n)
}

// elementText reads from inside an opening tag to the closing one.
func (c *scan) elementText(i int) (v value, found bool) {
	const longestElement = 1024
	s := c.text[:min(len(c.text), i+longestElement)]
	tagEnd := skip(s, i, func(b byte) bool { return b != '>' && b != '<' })
	if byteAt(s, tagEnd) != '>' || s[tagEnd-1] == '/' {
		return value{}, false
	}
	start := pastSpace(s, tagEnd+1)
	closer := "<"
	if n := prefixLen(s[start:], "<![CDATA["); n > 0 {
		start += n
		closer = "]]><"
	}
	inside, after, _ := strings.Cut(s[start:], closer)
	if !hasPrefix(after, "/", `\/`) {
		// The element was cut off, or is a placeholder such as <user>:<password>@host.
		v = readValue(s[:start+len(inside)], tagEnd+1)
		return v, isAlnum(byteAt(v.text, 0)) && looksSecret(v.text, 5)
	}
	inside = strings.TrimSuffix(strings.TrimSpace(inside), `\n`)
	return value{text: inside, end: start + len(inside), quoted: true}, true
}

// pastSpace steps over blanks and line breaks, also written-out ones.
func pastSpace(s string, i int) int {
	for {
		i = skip(s, i, func(b byte) bool { return b <= ' ' })
		if !escapedBreak(s, i) {
			return i
		}
		i += 2
	}
}

// labelBefore finds the word "name" or "key" in name: X, "Key": "X", <name>X, --name X and ParameterKey=X.
func (c *scan) labelBefore(i int) (label span, found bool) {
	const longestLink, longestLabel = 8, 24
	end := skipBackTo(max(0, i-longestLink), c.text, i, func(b byte) bool { return isQuote(b) || oneOf(b, ` \:=>`) })
	start := skipBackTo(max(0, end-longestLabel), c.text, end, isWord)
	isTied := strings.ContainsAny(c.text[end:i], ":=>") || hasPrefix(c.text[start:], "--")
	return span{start, end}, isTied && hasSuffix(c.lower[start:end], "name", "key")
}

// entryBreaks part one entry of a list from the next.
var entryBreaks = []string{"{", "}", "/>", "- ", "\n\n", "</p", "</e", "valuefrom", " && "}

// pairedValue looks for a field called value in the same entry as a name, first after it and then before.
func (c *scan) pairedValue(label, name span) (v value, found bool) {
	const reach = 160
	isSameEntry := func(between string) bool {
		// The label may come once more, in its closing tag.
		between = strings.Replace(between, "</"+c.lower[label.start:label.end], "", 1)
		return !containsAny(between, entryBreaks...) && !strings.Contains(between, c.lower[label.start:label.end])
	}
	after := c.lower[name.end:min(len(c.lower), name.end+reach)]
	for _, field := range []string{"value", "<string"} {
		if at := strings.Index(after, field); at >= 0 && isSameEntry(after[:at]) {
			return c.fieldValue(name, name.end+at+len(field))
		}
	}
	floor := max(0, label.start-reach)
	before := c.lower[floor:label.start]
	if at := strings.LastIndex(before, "value"); at >= 0 && isSameEntry(before[at:]) {
		return c.fieldValue(name, floor+at+len("value"))
	}
	return value{}, false
}

// fieldValue reads the value of the field whose own name ends at i.
func (c *scan) fieldValue(name span, i int) (v value, found bool) {
	link := skip(c.text, i, func(b byte) bool { return isQuote(b) || isBlank(b) || b == '\\' })
	switch {
	case byteAt(c.text, i) == '>':
		return c.elementText(i)
	case oneOf(byteAt(c.text, link), ":="):
		i = skip(c.text, link+1+prefixLen(c.text[link+1:], ">"), isBlank)
	case hasSuffix(c.lower[:i], "--value"):
		i = skip(c.text, i, isBlank)
	default:
		return value{}, false
	}
	v = c.valueAt(pastBlockMark(c.text, i))
	// Where the name needs quotes and the value has none, it is a variable in code.
	endsLine := v.end == len(c.text) || oneOf(c.text[v.end], "\r\n\\")
	isVariable := isQuote(byteAt(c.text, name.end)) && !endsLine
	return v, v.quoted || !isVariable && !isCode(v.text)
}

// pastBlockMark steps over YAML's | or >, after which the value stands on the next line.
func pastBlockMark(s string, i int) int {
	mark := prefixLen(s[i:], "|-", "|+", ">-", ">+", "|", ">")
	if mark > 0 && hasPrefix(s[i+mark:], "\n", "\r\n", `\n`) {
		return pastSpace(s, i+mark)
	}
	return i
}

const secretKind = "kind: Secret"

// kubernetesSecrets masks all the data of a Secret, whatever its keys are called.
func (c *scan) kubernetesSecrets() {
	if !strings.Contains(c.text, secretKind) {
		return
	}
	offset := 0
	for document := range strings.SplitAfterSeq(c.text, "\n---") {
		if containsAny(document+"\n", secretKind+"\n", secretKind+"\r") {
			c.secretData(offset, document)
		}
		offset += len(document)
	}
}

func (c *scan) secretData(offset int, document string) {
	const outside = -1
	dataIndent := outside
	for line := range strings.Lines(document) {
		indent := skip(line, 0, isBlank)
		key, _, isEntry := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case key == "data:" || key == "stringData:":
			dataIndent = indent
		case indent <= dataIndent:
			dataIndent = outside
		case dataIndent != outside && isEntry && !hasPrefix(key, "#"):
			start := skip(c.text, offset+indent+len(key)+1, isBlank)
			c.maskGiven(readValue(c.text, pastBlockMark(c.text, start)))
		}
		offset += len(line)
	}
}
