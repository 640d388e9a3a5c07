package redact

import (
	"strings"
	"unicode/utf8"

	"mull/internal/text"
)

// margin is how many bytes past a cut are read, so that a secret across it is still recognised.
const margin = 2048

// Clip redacts s and shortens it to at most limit runes, ending in an ellipsis if it was cut.
// As a rule it redacts only the start of a long text.
func Clip(s string, limit int) string {
	kept := keptBytes(s, limit)
	// Masks shorten the window, so it grows until its torn edge is a margin from the cut.
	for window := firstWindow(s, kept); window < len(s); window *= 4 {
		if head := Text(s[:window]); len(head) > kept+margin {
			return text.Clip(head, limit)
		}
	}
	return text.Clip(Text(s), limit)
}

// Tail is Clip for the end of s. It starts with an ellipsis if it was cut.
func Tail(s string, limit int) string {
	kept := keptBytes(s, limit)
	for window := firstWindow(s, kept); window < len(s); window *= 4 {
		if tail := Text(s[wordStart(s, len(s)-window):]); len(tail) > kept+margin {
			return lastRunes(tail, limit)
		}
	}
	return lastRunes(Text(s), limit)
}

// firstWindow is all of a text that has a Kubernetes Secret, whose data can be any distance from the line that says so.
func firstWindow(s string, kept int) int {
	if strings.Contains(s, secretKind) {
		return len(s)
	}
	return kept + 2*margin
}

// keptBytes is at least as many bytes as limit runes of s can take.
func keptBytes(s string, limit int) int { return utf8.UTFMax * min(max(limit, 0), len(s)) }

// wordStart backs up over a long value and the name before it, which is what marks it as secret.
func wordStart(s string, i int) int {
	const longestValue, longestName = 64 << 10, 256
	start := skipBackTo(max(0, i-longestValue), s, i, func(b byte) bool { return b > ' ' && isASCII(b) })
	return max(0, start-longestName)
}

func lastRunes(s string, limit int) string {
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	start := len(s)
	for kept := 1; kept < limit; kept++ {
		_, size := utf8.DecodeLastRuneInString(s[:start])
		start -= size
	}
	return "…" + s[start:]
}
