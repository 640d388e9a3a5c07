package redact

import "strings"

// privateKeys masks PEM, OpenSSH and PGP private keys with their BEGIN and END lines.
// Either line is enough, since output is often cut.
func (c *scan) privateKeys() {
	const longestBlock = 16 << 10
	begin, afterLast := -1, 0
	c.each("private key", func(start, end int) int {
		end += prefixLen(c.lower[end:], " block")
		if !hasPrefix(c.text[end:], "---", " ---") {
			return end
		}
		label := afterLast + skipBack(c.text[afterLast:], start-afterLast, func(b byte) bool { return isAlnum(b) || b == ' ' })
		dashes := afterLast + skipBack(c.text[afterLast:], label-afterLast, isDash)
		if label-dashes < 3 {
			return end
		}
		dashes = max(dashes, label-5)
		end = min(skip(c.text, end+1, isDash), end+5)
		switch name := strings.TrimSpace(c.lower[label:start]); {
		case strings.HasPrefix(name, "begin"):
			begin = -1
			if body := keyBodyEnd(c.text, end); body > end {
				begin = dashes
				c.mask(begin, body)
			} else if oneOf(byteAt(c.text, end), "\r\n") {
				begin = dashes
			}
		case !strings.HasPrefix(name, "end"):
		case begin >= 0 && end-begin < longestBlock:
			c.mask(begin, end)
			begin = -1
		default:
			if body := afterLast + keyBodyStart(c.text[afterLast:dashes]); body < dashes {
				c.mask(body, end)
			}
		}
		afterLast = end
		return end
	})
}

func isDash(b byte) bool { return b == '-' }

// isKeyGap covers what stands between the lines of a key that is indented, quoted or escaped.
func isKeyGap(b byte) bool { return oneOf(b, " \t\r\n\\\"',>#") }

// shortestKeyLine tells a line of a key from a word of the text that goes on after a cut.
const shortestKeyLine = 16

// keyBodyEnd returns the end of the base64 lines from i on. The last may be short.
func keyBodyEnd(s string, i int) (end int) {
	for end = i; ; {
		start := skip(s, i, isKeyGap)
		if escapedBreak(s, start-1) {
			i = start + 1
			continue
		}
		if hasPrefix(s[start:], "Proc-Type: ", "DEK-Info: ") {
			i = skip(s, start+strings.IndexByte(s[start:], ' ')+1, func(b byte) bool { return isWord(b) || b == ',' })
			continue
		}
		i = skip(s, start, isBase64)
		if i-start >= shortestKeyLine {
			end = i
			continue
		}
		if i > start && (byteAt(s, i) != ' ' || s[i-1] == '=') && !isBlank(s[start-1]) || hasPrefix(s[start:], "MII") {
			return i
		}
		return end
	}
}

// keyBodyStart returns the start of the base64 lines that s ends in.
func keyBodyStart(s string) (start int) {
	start = len(s)
	for i, lines := len(s), 0; ; lines++ {
		end := skipBack(s, i, isKeyGap)
		i = skipBack(s, end, isBase64)
		switch {
		case end-i >= shortestKeyLine:
			start = i
		case end-i == 1 && escapedBreak(s, i-1):
			lines--
		case lines > 0 && start < len(s) && i == 0 && end > 0:
			return 0
		case lines > 0:
			return start
		}
	}
}
