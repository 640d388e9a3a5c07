package lessons

import (
	"slices"
	"strings"

	"mull/internal/text"
)

// part is the text under one heading of a file that holds many lessons.
type part struct {
	// headings lead from the outermost down to the part's own. The file's title is not among them.
	headings []string
	level    int
	body     string
	// hasParts is set if there are headings below this one.
	hasParts bool
}

// underlined is a heading with a line below it. A sentence or an item above a rule is none.
var underlined = text.Pattern(`(?m)(\A|\n\n)([^\s#>*+|` + "`" + `-][^\n]*[^\s.!?:])[ \t]*\n(={3,}|-{3,})[ \t]*$`)

// withMarkedHeadings rewrites underlined headings with "#".
func withMarkedHeadings(source string) string {
	return underlined().ReplaceAllStringFunc(source, func(heading string) string {
		marks := "## "
		if strings.HasSuffix(strings.TrimSpace(heading), "=") {
			marks = "# "
		}
		return underlined().ReplaceAllString(heading, "${1}"+marks+"${2}")
	})
}

// splitAtHeadings leaves the deepest headings in the text, where they name a lesson's fields.
func splitAtHeadings(source string) []part {
	const deepestLevel = 3
	parts := []part{{}}
	var open []part
	for line, fenced := range text.MarkdownLines(withMarkedHeadings(source)) {
		last := &parts[len(parts)-1]
		match := heading().FindStringSubmatch(strings.TrimSpace(line))
		if fenced || match == nil || len(match[1]) > deepestLevel {
			last.body += line
			continue
		}
		next := part{level: len(match[1])}
		last.hasParts = next.level > last.level
		open = slices.DeleteFunc(open, func(p part) bool { return p.level >= next.level })
		if len(open) > 0 {
			next.headings = slices.Clone(open[len(open)-1].headings)
		}
		next.headings = append(next.headings, match[2])
		open = append(open, next)
		parts = append(parts, next)
	}
	return withoutFileTitle(parts)
}

// withoutFileTitle takes a top-level heading for the file's title if it comes first and is the only one.
func withoutFileTitle(parts []part) []part {
	isTop := func(p part) bool { return p.level == 1 }
	if len(parts) < 2 || !isTop(parts[1]) || slices.ContainsFunc(parts[2:], isTop) {
		return parts
	}
	for i := 1; i < len(parts); i++ {
		parts[i].headings = parts[i].headings[1:]
	}
	return parts
}

// titleUnder puts the headings that say what a lesson is about before its own title.
func titleUnder(headings []string, title string) string {
	var words []string
	for _, above := range headings {
		above = strings.TrimRight(numbering().ReplaceAllString(above, ""), ": ")
		if !strings.Contains(strings.ToLower(title), strings.ToLower(above)) {
			words = append(words, above)
		}
	}
	return strings.Join(append(words, title), ": ")
}
