package tune

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mull/internal/files/managed"
	"mull/internal/text"
)

// splice replaces a range of the document's text.
type splice struct {
	managed.Span
	text string
}

func (s splice) overlaps(other managed.Span) bool { return s.Start < other.End && other.Start < s.End }

func overlapsAny(splices []splice, span managed.Span) bool {
	return slices.ContainsFunc(splices, func(s splice) bool { return s.overlaps(span) })
}

// find returns the one place where an anchor stands.
func (d *Document) find(anchor string) (managed.Span, error) {
	const shown = 60
	at := strings.Index(d.text, anchor)
	switch {
	case strings.TrimSpace(anchor) == "":
		return managed.Span{}, errors.New("it has no anchor")
	case at < 0:
		return managed.Span{}, fmt.Errorf("its anchor is not in the file: %q", text.Clip(anchor, shown))
	case at != strings.LastIndex(d.text, anchor):
		// Count misses occurrences that overlap.
		times := max(2, strings.Count(d.text, anchor))
		return managed.Span{}, fmt.Errorf("its anchor occurs %d times: %q", times, text.Clip(anchor, shown))
	}
	return managed.Span{Start: at, End: at + len(anchor)}, nil
}

func (d *Document) lineStart(at int) int { return strings.LastIndexByte(d.text[:at], '\n') + 1 }

// lineEnd returns the end of the line that has the byte before at, its line break included.
func (d *Document) lineEnd(at int) int {
	if at == 0 || d.text[at-1] == '\n' {
		return at
	}
	distance := strings.IndexByte(d.text[at:], '\n')
	if distance < 0 {
		return len(d.text)
	}
	return at + distance + 1
}

// These read a line of Markdown. An edit needs the exact bytes of bullets and margins, which goldmark's tree drops.
var (
	bareMark = text.Pattern(`^[ \t]*(?:[-*+]|\d+[.)])?[ \t]*$`)
	listItem = text.Pattern(`^([ \t]*)(?:[-*+]|\d+[.)])[ \t]+`)
)

// removal takes out a range. It takes the whole lines if nothing would be left of them but a bullet,
// and it never joins two lines.
func (d *Document) removal(at managed.Span) splice {
	lines := managed.Span{Start: d.lineStart(at.Start), End: d.lineEnd(at.End)}
	before := d.text[lines.Start:at.Start]
	after := d.text[at.End:lines.End]
	if bareMark().MatchString(before) && strings.TrimSpace(after) == "" {
		return splice{Span: lines}
	}
	if before != "" && d.text[at.End-1] == '\n' {
		at.End--
	}
	return splice{Span: at}
}

// replacement puts a text in the place of a range, and keeps it from running into the next line.
func (d *Document) replacement(at managed.Span, fresh string) splice {
	if strings.HasSuffix(d.text[:at.End], "\n") && !strings.HasSuffix(fresh, "\n") {
		fresh += "\n"
	}
	return splice{Span: at, text: fresh}
}

// insertion adds whole lines after the anchor's line, and after those that continue its list item.
func (d *Document) insertion(anchor managed.Span, lines string) splice {
	at := d.endOfItem(d.lineEnd(anchor.End), strings.HasPrefix(lines, " "))
	place := managed.Span{Start: at, End: at}
	lines = strings.TrimRight(lines, "\n")
	lacksFinalNewline := at > 0 && d.text[at-1] != '\n'
	if lacksFinalNewline {
		return splice{Span: place, text: "\n" + lines}
	}
	return splice{Span: place, text: lines + "\n"}
}

// endOfItem passes over the lines that continue the list item whose first line ends here, if that is one.
// It stops at a nested item if the new text is nested too, since that goes right under its parent.
func (d *Document) endOfItem(at int, nesting bool) int {
	item := listItem().FindStringSubmatch(d.text[d.lineStart(max(0, at-1)):at])
	if item == nil {
		return at
	}
	itemMargin := len(item[1])
	for line := range strings.Lines(d.text[at:]) {
		margin := len(line) - len(strings.TrimLeft(line, " \t"))
		if strings.TrimSpace(line) == "" || margin <= itemMargin {
			break
		}
		if nesting && listItem().MatchString(line) {
			break
		}
		at += len(line)
	}
	return at
}

// hasLines reports whether the file has these lines, whatever their bullets and case.
func (d *Document) hasLines(lines string) bool {
	return strings.Contains(bareLines(d.text), bareLines(lines))
}

// bareLines returns the gist of each line that has one, with a line break before and after it.
func bareLines(s string) string {
	var joined strings.Builder
	for line := range strings.Lines(s) {
		words := gist(listItem().ReplaceAllString(line, ""))
		if words != "" {
			joined.WriteString("\n" + words)
		}
	}
	return joined.String() + "\n"
}

var plainQuotes = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`)

// gist is a text without its case, spacing and typographic quotes.
func gist(s string) string {
	return strings.ToLower(strings.Join(strings.Fields(plainQuotes.Replace(s)), " "))
}
