package tui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"mull/internal/text"
)

// row is one entry of a list. All its parts are styled but the detail.
type row struct {
	// lead comes before the title, and marks go at the right edge.
	lead, title, marks string
	// detail is shown when the row has a second line.
	detail string
}

// rowHeight gives rows a second line if they all fit or the list is tall anyway, and then a blank one if that fits too.
func rowHeight(count, lines int) int {
	const tallList = 36
	switch {
	case 3*count <= lines:
		return 3
	case 2*count <= lines || lines >= tallList:
		return 2
	}
	return 1
}

// rowLines draws a row in exactly height lines. A title that is too long runs on in the second, before the detail.
func (t *theme) rowLines(r row, selected bool, area size) []string {
	edge, _ := t.marker(selected)
	if area.height == 1 {
		return []string{t.spread(edge+r.lead+r.title, r.marks, area.width)}
	}
	margin := ansi.StringWidth(r.lead)
	room := area.width - ansi.StringWidth(edge+r.lead+"  "+r.marks)
	title, second := breakLine(r.title, room)
	if area.height == 2 && !selected && second != "" {
		// With no blank line between rows, only this shows where each begins.
		second = t.dim.Render(ansi.Strip(second))
	}
	detail := text.Line(text.Clip(r.detail, 4*maxListWidth))
	if second != "" && detail != "" {
		detail = t.dot + detail
	}
	second = strings.Repeat(" ", margin) + second + t.dim.Render(detail)
	return rows([]string{t.spread(edge+r.lead+title, r.marks, area.width), t.cut(edge+second, area.width)}, area.height)
}

var inlineMarkup = strings.NewReplacer("`", "", "**", "")

// gist is the start of a Markdown text's first paragraph, as one plain line.
func gist(markdown string) string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(markdown), "\n\n")
	start := text.Line(text.Clip(paragraph, 2*maxListWidth))
	return strings.Clone(inlineMarkup.Replace(strings.TrimLeft(start, "#> ")))
}

// breakLine parts a styled line after the last word that fits in width.
func breakLine(line string, width int) (first, rest string) {
	plain := ansi.Strip(line)
	if ansi.StringWidth(plain) <= width {
		return line, ""
	}
	fits := ansi.Truncate(plain, max(0, width), "")
	if space := strings.LastIndexByte(fits, ' '); space > len(fits)/2 && plain[len(fits)] != ' ' {
		fits = fits[:space]
	}
	gap := len(plain[len(fits):]) - len(strings.TrimLeft(plain[len(fits):], " "))
	cells := ansi.StringWidth(fits)
	return ansi.Truncate(line, cells, ""), ansi.TruncateLeft(line, cells+gap, "")
}
