package redact

import "strings"

const shortestRandom = 24

// publicPrefixes start checksums and ids that are as random as keys, and are needed to follow an error.
var publicPrefixes = []string{"sha1-", "sha256-", "sha384-", "sha512-", "toolu_", "srvtoolu_", "msg_", "req_", "call_", "chatcmpl-"}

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
	const awsSecretKey = 40
	start, end := 0, len(piece)
	if len(piece) != awsSecretKey || !isRandom(piece) {
		notUpper := func(b byte) bool { return !isUpper(b) }
		start = strings.LastIndexByte(piece[:skip(piece, 0, notUpper)], '/') + 1
		last := skipBack(piece, end, notUpper)
		if slash := strings.IndexByte(piece[last:], '/'); slash >= 0 && byteAt(c.text, offset+end) != '=' {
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
	if padding := prefixLen(c.text[end:], "==", "="); !isAlnum(byteAt(c.text, end+padding)) {
		end += padding
	}
	c.mask(start, end)
	return true
}

// isRandom tells generated mixed-case text from identifiers, which change case
// seldom and are made of words. Hashes and UUIDs have only one case.
func isRandom(s string) bool {
	var upper, lower, digits, changes, inWords, run int
	previous := 0
	for i := range len(s) {
		class := 0
		switch b := s[i]; {
		case isLower(b):
			class, lower = 1, lower+1
		case isUpper(b):
			class, upper = 2, upper+1
		case isDigit(b):
			class, digits = 3, digits+1
		}
		if class != previous {
			run = 0
			if class != 0 && previous != 0 {
				changes++
			}
		}
		if run++; class == 1 && run == 3 {
			inWords += 3
		} else if class == 1 && run > 3 {
			inWords++
		}
		previous = class
	}
	n := len(s)
	wordShare := 42
	if digits == 0 {
		wordShare = 28
	}
	return 7*upper >= n && 7*lower >= n && 5*(upper+lower+digits) >= 4*n && 100*changes >= 38*n && 100*inWords <= wordShare*n
}
