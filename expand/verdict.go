package expand

import (
	"cmp"
	"strings"

	"mull/internal/text"
)

// labelledLine is one of the lines that open a plan, however it is marked up.
var labelledLine = text.Pattern(`(?i)^[\s#>*_-]*(verdict|question|disproves)[*_\s]*[:：][*_\s]*(.*?)[*_\s]*$`)

// labelled returns what follows a label in the plan's prose, or "".
func (p *Plan) labelled(label string) string {
	for line, fenced := range text.MarkdownLines(p.Text) {
		match := labelledLine().FindStringSubmatch(line)
		if match != nil && !fenced && strings.EqualFold(match[1], label) {
			return match[2]
		}
	}
	return ""
}

var verdictWord = text.Pattern(`^(?:do nothing|nothing|decide|do)\b`)

// Verdict is "do", "nothing" or "decide". It is "" for a plan that gives none, which is taken as work to do.
func (p *Plan) Verdict() string {
	if p.Original != "" {
		return ""
	}
	written := strings.ToLower(strings.TrimLeft(p.labelled("verdict"), "`\"'"))
	return strings.TrimPrefix(verdictWord().FindString(written), "do ")
}

// Question returns what the user must decide first, or "" if the verdict is another.
func (p *Plan) Question() string {
	if p.Verdict() != "decide" {
		return ""
	}
	return cmp.Or(p.labelled("question"), p.summary())
}

// Disproves returns the id of the lesson that the plan shows to be wrong, or "".
func (p *Plan) Disproves() string {
	id, _, _ := strings.Cut(p.labelled("disproves"), " ")
	return strings.Trim(id, "`\"'.,")
}
