// Package redact masks the secrets in a text, and leaves the names, users and
// hosts around them so that the text stays useful.
//
// Start at secretSpans, which lists the ways of finding a secret. Each has a file.
package redact

import (
	"cmp"
	"slices"
	"strings"
)

// Mask stands where a secret was.
const Mask = "[redacted]"

// Text returns s with every secret replaced by Mask. Text(Text(s)) is Text(s).
func Text(s string) string {
	// A mask can change how its neighbours read. Text that is built to keep
	// doing so is given up whole, which bounds the work.
	const passes = 6
	for range passes {
		masked := maskSecrets(s)
		if masked == s {
			return s
		}
		s = masked
	}
	return Mask
}

func maskSecrets(s string) string {
	unseen := unseenSpans(s)
	if len(unseen) == 0 {
		return replace(s, secretSpans(s), Mask)
	}
	// A colour code may split a secret, or be all that parts it from the word before.
	// So the text is read both without the codes and with breaks in their place.
	whenJoined := restoreOffsets(secretSpans(replace(s, unseen, "")), unseen)
	whenParted := secretSpans(blank(s, unseen))
	return replace(s, append(whenJoined, whenParted...), Mask)
}

// span is a range of bytes.
type span struct{ start, end int }

// scan collects the secrets of one text.
type scan struct {
	text string
	// lower is the text with its ASCII letters in lower case.
	lower string
	found []span
}

func secretSpans(s string) []span {
	c := scan{text: s, lower: lowerASCII(s)}
	c.privateKeys()
	c.bareTokens()
	c.gluedTokens()
	c.entraSecrets()
	c.shapedSecrets()
	c.webhooks()
	c.urlCredentials()
	c.logins()
	c.headers()
	c.namedValues()
	c.kubernetesSecrets()
	c.commandLines()
	c.hereStrings()
	return c.found
}

// each visits the occurrences, in any case, of a lower-case word. visit returns how far it has read,
// and the search goes on from there, which keeps a scan linear.
func (c *scan) each(word string, visit func(start, end int) (read int)) {
	for read := 0; read < len(c.lower); {
		distance := strings.Index(c.lower[read:], word)
		if distance < 0 {
			return
		}
		start := read + distance
		end := start + len(word)
		read = max(end, visit(start, end))
	}
}

func (c *scan) mask(start, end int) {
	if start < end {
		c.found = append(c.found, span{start, end})
	}
}

// replace writes one replacement for each group of overlapping spans.
func replace(s string, spans []span, replacement string) string {
	if len(spans) == 0 {
		return s
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	out.Grow(len(s))
	done := 0
	for i, next := range spans {
		if i == 0 || next.start > done {
			out.WriteString(s[done:next.start])
			out.WriteString(replacement)
		}
		done = max(done, next.end)
	}
	out.WriteString(s[done:])
	return out.String()
}
