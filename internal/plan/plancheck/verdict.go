package plancheck

import (
	"slices"
	"strings"

	"mull/internal/text"
)

// labelledLine is one of the lines under a plan's conclusion, however it is marked up.
var labelledLine = text.Pattern(`(?i)^[\s#>*_-]*(verdict|question|disproves)[*_\s]*[:：][*_\s]*(.*?)[*_\s]*$`)

// Labelled returns what follows one of those labels in a plan's prose, or "".
func Labelled(plan, label string) string {
	for line, fenced := range text.MarkdownLines(plan) {
		match := labelledLine().FindStringSubmatch(line)
		if match != nil && !fenced && strings.EqualFold(match[1], label) {
			return match[2]
		}
	}
	return ""
}

// WithoutLabelled returns plan less the first line with each of the labels, which are in lower case.
func WithoutLabelled(plan string, labels []string) string {
	var kept strings.Builder
	dropped := map[string]bool{}
	for line, fenced := range text.MarkdownLines(plan) {
		if match := labelledLine().FindStringSubmatch(line); match != nil && !fenced {
			label := strings.ToLower(match[1])
			if slices.Contains(labels, label) && !dropped[label] {
				dropped[label] = true
				continue
			}
		}
		kept.WriteString(line)
	}
	return kept.String()
}

var verdictWord = text.Pattern(`^(?:do nothing|nothing|decide|do)\b`)

// VerdictOf returns "do", "nothing", "decide", or "" for a plan that gives none of them.
func VerdictOf(plan string) string {
	written := strings.ToLower(strings.TrimLeft(Labelled(plan, "verdict"), "`\"'"))
	return strings.TrimPrefix(verdictWord().FindString(written), "do ")
}
