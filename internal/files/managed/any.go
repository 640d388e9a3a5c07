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

// Blocks returns those of any program, which may nest. In doubt a block is taken to be larger: one that is never closed runs to the end.
func Blocks(content string) (blocks []Span) {
	var open []Span
	offset := 0
	for line, fenced := range text.MarkdownLines(content) {
		here := Span{offset, offset + len(line)}
		if offset = here.End; fenced || !strings.Contains(line, "<!--") {
			continue
		}
		switch word := anyMarker().FindStringSubmatch(line); {
		case word == nil:
		case closesInLine().MatchString(line):
			blocks = append(blocks, here)
		case !strings.EqualFold(word[1]+word[2], "end"):
			open = append(open, here)
		case len(open) == 0:
			blocks = append(blocks, here)
		default:
			open, blocks = open[:len(open)-1], append(blocks, Span{open[len(open)-1].Start, here.End})
		}
	}
	for _, opening := range open {
		if surelyOpens().MatchString(content[opening.Start:opening.End]) {
			return append(blocks, Span{opening.Start, len(content) + 1})
		}
	}
	return blocks
}
