package redact

import "strings"

// privateKeys masks PEM, OpenSSH and PGP private keys with their BEGIN and END lines.
// Either line is enough, since output is often cut.
func (c *scan) privateKeys() {
	const longestBlock = 16 << 10
	const none = -1
	begin := none // the start of the BEGIN line that waits for its END
	floor := 0    // the end of the last BEGIN or END line
	c.each("private key", func(start, end int) int {
		end += prefixLen(c.lower[end:], " block")
		line, label, found := c.keyLine(floor, span{start, end})
		if !found {
			return end
		}
		switch {
		case strings.HasPrefix(label, "begin"):
			begin = none
			if bodyEnd := keyBodyEnd(c.text, line.end); bodyEnd > line.end {
				begin = line.start
				c.mask(begin, bodyEnd)
			} else if oneOf(byteAt(c.text, line.end), "\r\n") {
				begin = line.start
			}
		case !strings.HasPrefix(label, "end"):
		case begin != none && line.end-begin < longestBlock:
			c.mask(begin, line.end)
			begin = none
		default:
			bodyStart := floor + keyBodyStart(c.text[floor:line.start])
			if bodyStart < line.start {
				c.mask(bodyStart, line.end)
			}
		}
		floor = line.end
		return line.end
	})
}

// keyLine widens the words "private key" to the dashes on either side, going no further back than floor.
// The label is what stands before the words, in lower case, such as "begin rsa".
func (c *scan) keyLine(floor int, words span) (line span, label string, found bool) {
	const fewestDashes, usualDashes = 3, 5
	if !hasPrefix(c.text[words.end:], "---", " ---") {
		return span{}, "", false
	}
	labelStart := skipBackTo(floor, c.text, words.start, func(b byte) bool { return isAlnum(b) || b == ' ' })
	dashesStart := skipBackTo(floor, c.text, labelStart, isDash)
	if labelStart-dashesStart < fewestDashes {
		return span{}, "", false
	}
	line.start = max(dashesStart, labelStart-usualDashes)
	line.end = min(skip(c.text, words.end+1, isDash), words.end+usualDashes)
	return line, strings.TrimSpace(c.lower[labelStart:words.start]), true
}

func isDash(b byte) bool { return b == '-' }

// isKeyGap covers what stands between the lines of a key that is indented, quoted or escaped.
func isKeyGap(b byte) bool { return oneOf(b, " \t\r\n\\\"',>#") }

// shortestKeyLine tells a line of a key from a word of the text that goes on after a cut.
const shortestKeyLine = 16

// keyBodyEnd returns the end of the base64 lines from i on.
func keyBodyEnd(s string, i int) int {
	end := i
	for {
		start := skip(s, i, isKeyGap)
		if escapedBreak(s, start-1) {
			i = start + 1
			continue
		}
		// An encrypted key starts with headers.
		if n := prefixLen(s[start:], "Proc-Type: ", "DEK-Info: "); n > 0 {
			i = skip(s, start+n, func(b byte) bool { return isWord(b) || b == ',' })
			continue
		}
		i = skip(s, start, isBase64)
		switch {
		case i-start >= shortestKeyLine:
			end = i
		case isShortKeyLine(s, span{start, i}):
			return i
		default:
			return end
		}
	}
}

// isShortKeyLine tells the last line of a key, or one that was cut, from the first word of a sentence.
func isShortKeyLine(s string, word span) bool {
	if hasPrefix(s[word.start:], "MII") { // Most keys start so.
		return true
	}
	if word.end == word.start || isBlank(s[word.start-1]) {
		return false
	}
	return byteAt(s, word.end) != ' ' || s[word.end-1] == '='
}

// keyBodyStart returns the start of the base64 lines that s ends in. The last of them may be short.
func keyBodyStart(s string) int {
	start := len(s)
	i := len(s)
	for isLastLine := true; ; {
		end := skipBack(s, i, isKeyGap)
		i = skipBack(s, end, isBase64)
		switch {
		case end-i >= shortestKeyLine:
			start = i
		case end-i == 1 && escapedBreak(s, i-1):
			continue // This is only the letter of a written-out line break.
		case isLastLine:
		case start < len(s) && i == 0 && end > 0:
			return 0 // The text was cut inside a line of the key.
		default:
			return start
		}
		isLastLine = false
	}
}
