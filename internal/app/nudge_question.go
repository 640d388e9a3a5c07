package app

import (
	"slices"
	"strings"

	"mull/internal/text"
)

var (
	// anyQuestion finds a question mark that ends a sentence, and endingQuestion one that ends a line.
	anyQuestion    = text.Pattern(`\?[*_)"'”\]]*(?:\s|$)|[？؟]`)
	endingQuestion = text.Pattern(`(?m)[?？؟][*_)"'”\]]* *$`)
	// optionStart matches the start of a paragraph of a list or a table, or one indented under an item.
	optionStart = text.Pattern(`^(?:\s|\||[-*•] |[*_#\s]*(?:\w|Option \w+)[.):])`)
)

// endsWithQuestion looks at the last paragraph, and at lines that end in a question mark
// shortly before it, however many options come between. In doubt it says yes: the nudge can wait.
func endsWithQuestion(reply string) bool {
	const mostParagraphs = 3
	passed := 0
	for _, paragraph := range slices.Backward(paragraphsOfProse(reply)) {
		if endingQuestion().MatchString(paragraph) {
			return true
		}
		if passed == 0 && anyQuestion().MatchString(paragraph) {
			return true
		}
		if !optionStart().MatchString(paragraph) {
			passed++
		}
		if passed == mostParagraphs {
			break
		}
	}
	return false
}

// paragraphsOfProse leaves out fenced code, where a question mark asks nothing.
func paragraphsOfProse(reply string) []string {
	var prose strings.Builder
	for line, fenced := range text.MarkdownLines(reply) {
		if !fenced {
			prose.WriteString(strings.ReplaceAll(line, "\r", ""))
		}
	}
	return strings.Split(strings.TrimSpace(prose.String()), "\n\n")
}
