package redact

import "strings"

const shortestRandom = 24

// publicPrefixes start checksums and ids that are as random as keys, and are needed to follow an error.
var publicPrefixes = []string{
	"sha1-", "sha256-", "sha384-", "sha512-", "toolu_", "srvtoolu_", "msg_", "req_", "call_", "chatcmpl-",
}

// randomStrings masks keys without a known prefix in a run of base64 characters and dots.
func (c *scan) randomStrings(start, end int) {
	if end-start < shortestRandom || hasSuffix(c.lower[:start], "h1:", "sha256:") {
		return
	}
	for piece := range strings.SplitSeq(c.text[start:end], ".") {
		if len(piece) >= shortestRandom && has(piece, isUpper) && !hasPrefix(piece, publicPrefixes...) {
			c.randomInPath(start, piece)
		}
		start += len(piece) + 1
	}
}

// randomInPath tells the slashes of a base64 key from those of the path that a key stands in.
func (c *scan) randomInPath(offset int, piece string) {
	const awsKeyLength = 40
	start, end := 0, len(piece)
	if len(piece) != awsKeyLength || !isRandom(piece) {
		// The folders before the first capital and after the last are taken for the path.
		notUpper := func(b byte) bool { return !isUpper(b) }
		start = strings.LastIndexByte(piece[:skip(piece, 0, notUpper)], '/') + 1
		last := skipBack(piece, end, notUpper)
		slash := strings.IndexByte(piece[last:], '/')
		isPadded := byteAt(c.text, offset+end) == '='
		if slash >= 0 && !isPadded {
			end = last + slash
		}
	}
	if c.maskIfRandom(offset+start, offset+end) {
		return
	}
	for segment := range strings.SplitSeq(piece, "/") {
		c.maskIfRandom(offset, offset+len(segment))
		offset += len(segment) + 1
	}
}

func (c *scan) maskIfRandom(start, end int) bool {
	s := c.text[start:end]
	if len(s) < shortestRandom || hasPrefix(s, publicPrefixes...) || !isRandom(s) {
		return false
	}
	padding := prefixLen(c.text[end:], "==", "=")
	if !isAlnum(byteAt(c.text, end+padding)) {
		end += padding
	}
	c.mask(start, end)
	return true
}

// isRandom tells generated mixed-case text from identifiers, which change case
// seldom and are made of words. Hashes and UUIDs have only one case.
func isRandom(s string) bool {
	n := len(s)
	upper := count(s, isUpper)
	lower := count(s, isLower)
	digits := count(s, isDigit)
	mostPercentInWords := 42
	if digits == 0 {
		mostPercentInWords = 28
	}
	hasBothCases := 7*upper >= n && 7*lower >= n
	isMostlyAlnum := 100*(upper+lower+digits) >= 80*n
	changesOften := 100*classChanges(s) >= 38*n
	hasFewWords := 100*lettersInWords(s) <= mostPercentInWords*n
	return hasBothCases && isMostlyAlnum && changesOften && hasFewWords
}

// classChanges counts the places where a small letter, a capital or a digit is followed by one of the other two.
func classChanges(s string) int {
	changes := 0
	for i := 1; i < len(s); i++ {
		a, b := s[i-1], s[i]
		isSameClass := isLower(a) == isLower(b) && isUpper(a) == isUpper(b)
		if isAlnum(a) && isAlnum(b) && !isSameClass {
			changes++
		}
	}
	return changes
}

// lettersInWords counts the small letters that stand in runs of three or more.
func lettersInWords(s string) int {
	letters := 0
	for start := 0; start < len(s); {
		end := skip(s, start, isLower)
		if end-start >= 3 {
			letters += end - start
		}
		start = end + 1
	}
	return letters
}
