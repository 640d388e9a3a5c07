package lessons

import (
	"slices"
	"strings"

	"mull/internal/text"
)

// mostCited is how many sources a line names.
const mostCited = 2

// Line is a lesson as an agent is given it: one item of a list, with its citations.
func (c Checkout) Line(l Lesson, format Format) string {
	line := "- **" + strings.ReplaceAll(l.Title, "**", "") + "**"
	section, _ := format.Of(l)
	gist, saysMore := gistFor(l, section)
	if gist != "" {
		line += " — " + gist
	}
	present, gone := c.citations(l)
	var cited []string
	if !format.Uncited {
		cited = present[:min(len(present), mostCited)]
	}
	lacksCitation := !format.Uncited && len(cited) == 0
	if saysMore || lacksCitation {
		cited = append(cited, "lesson "+l.ShortID())
	}
	if len(cited) > 0 {
		line += " (" + strings.Join(cited, ", ") + ")"
	}
	if len(gone) > 0 {
		line += " [may be out of date: " + text.Some(gone, mostCited) + " no longer exists]"
	}
	return text.Inert(text.Line(line))
}

// citations sorts a lesson's sources into those that are there and those that are gone.
// If all of its paths are gone, that counts as a source that is.
func (c Checkout) citations(l Lesson) (present, gone []string) {
	for _, source := range l.Sources {
		switch {
		case !c.Lacks(source):
			present = union(present, []string{source.Short()})
		case source.Kind == Commit && l.isOfRevert():
		// A change and its revert cancel out, so a squash is sure to drop both.
		default:
			gone = union(gone, []string{source.Short()})
		}
	}
	dead := c.DeadPaths(l)
	if len(gone) == 0 && len(dead) > 0 && len(dead) == len(l.Paths) {
		gone = []string{Source{Kind: File, Ref: dead[0]}.Short()}
	}
	return present, gone
}

// gistFor puts the section's entry fields first, and keeps as many of the parts as a line should hold.
func gistFor(l Lesson, section Section) (gist string, saysMore bool) {
	const longest = 2 * summaryLength
	fields := slices.Clone(l.Fields)
	slices.SortStableFunc(fields, func(a, b Field) int { return section.placeOf(a) - section.placeOf(b) })
	gist = l.Summary
	saysMore = l.More
	for _, field := range fields {
		longer := strings.TrimSpace(withFullStop(gist) + " " + field.Name + ": " + field.Text)
		if text.UTF16Len(longer) > longest {
			saysMore = true
			continue
		}
		gist = longer
	}
	return gist, saysMore
}

// placeOf returns a field's place among the section's entry fields. Any other field comes after them.
func (s Section) placeOf(field Field) int {
	for i, name := range s.EntryFields {
		if Slug(name) == Slug(field.Name) {
			return i
		}
	}
	return len(s.EntryFields)
}
