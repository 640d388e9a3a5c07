package managed

import (
	"strings"

	"mull/internal/text"
)

// anyMarker is a line that is one comment, with a word such as BEGIN or END at either end of it.
var anyMarker = text.Pattern(`(?i)^\s*<!--[\s:_>-]*(?:(begin|start|end)(?:[\s:_-].*)?|.*?[\s:_-](begin|start|end)(?:[\s:(].*)?)[\s<-]*-->\s*$`)

// surelyOpens tells a marker from a remark such as "start here".
var surelyOpens = text.Pattern(`BEGIN|START|[:_-](?i:begin|start)`)

// closesInLine is a second comment that ends what the first began.
var closesInLine = text.Pattern(`(?i)-->.*<!--(?:.*[\s:_-])?end\b`)

// HasMarker reports whether a text has a line that would open or close any program's block.
func HasMarker(s string) bool {
	for line := range strings.Lines(s) {
		if anyMarker().MatchString(line) {
			return true
		}
	}
	return false
}

// Blocks returns those of any program, which may nest. In doubt a block is taken to be larger.
// One that is never closed runs past the end, so that nothing can be added after it either.
func Blocks(content string) []Span {
	var blocks, open []Span
	var here Span
	for line, fenced := range text.MarkdownLines(content) {
		here = Span{Start: here.End, End: here.End + len(line)}
		if fenced || !strings.Contains(line, "<!--") {
			continue
		}
		match := anyMarker().FindStringSubmatch(line)
		if match == nil {
			continue
		}
		word := match[1] + match[2] // Only one of the two groups matches.
		switch {
		case closesInLine().MatchString(line):
			blocks = append(blocks, here)
		case !strings.EqualFold(word, "end"):
			open = append(open, here)
		case len(open) == 0:
			blocks = append(blocks, here)
		default:
			innermost := open[len(open)-1]
			open = open[:len(open)-1]
			blocks = append(blocks, Span{Start: innermost.Start, End: here.End})
		}
	}
	for _, opening := range open {
		if surelyOpens().MatchString(content[opening.Start:opening.End]) {
			return append(blocks, Span{Start: opening.Start, End: len(content) + 1})
		}
	}
	return blocks
}
