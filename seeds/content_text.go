package seeds

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mull/internal/text"
)

var (
	frontMatter       = text.Pattern(`(?s)^--- *\n(.*?)\n--- *(?:\n(.*))?$`)
	yamlQuotes        = text.Pattern(`^([^:]+:) *(?:"([^"\\]*)"|'([^']*)') *$`)
	headingMark       = text.Pattern(`^#+[\s\x{a0}]`)
	labelBelowHeading = text.Pattern(`(?i)^\s*(?:kind: *\w* *(?:\n|$)|anchor:|rationale:)`)
)

// Text is the form in which people edit a seed: labelled lines, a blank line, the rationale.
func (c Content) Text() string {
	var out strings.Builder
	line := func(label, value string) {
		if needsQuotes(value) {
			value = strconv.Quote(value)
		}
		fmt.Fprintln(&out, strings.TrimRight(label+": "+value, " "))
	}
	optional := func(label, value string) {
		if value != "" {
			line(label, value)
		}
	}
	line("Title", c.Title)
	line("Kind", c.Kind)
	optional("Options", c.OptionsHint)
	for _, anchor := range c.Anchors {
		line("Anchor", anchor.String())
		optional("  From", anchor.StartText)
		optional("  To", anchor.EndText)
	}
	if len(c.Anchors) == 0 {
		line("Anchor", "")
	}
	return out.String() + "\n" + c.Rationale + "\n"
}

// parseTextContent reads the form that Text writes, and Markdown with or without front matter.
func parseTextContent(source string) (Content, error) {
	var c Content
	rest, unknownFields := c.takeFrontMatter(strings.TrimSpace(source))
	if c.Title == "" {
		rest = c.takeFirstLine(rest)
	}
	// The labelled lines end at the first line that has no label.
	for rest != "" {
		line, after, _ := strings.Cut(rest, "\n")
		if !c.takeLabelled(line) {
			break
		}
		rest = after
	}
	if c.Title == "" {
		return Content{}, ErrNoTitle
	}
	// What mull has no field for goes at the end of the rationale, so that nothing written is lost.
	parts := []string{c.Rationale, strings.TrimLeft(rest, "\n"), strings.Join(unknownFields, "\n")}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	c.Rationale = strings.Join(parts, "\n\n")
	c.Anchors = slices.DeleteFunc(c.Anchors, func(a Anchor) bool { return a == Anchor{} })
	return c, nil
}

// takeFrontMatter reads the front matter, if there is any, into the content.
func (c *Content) takeFrontMatter(source string) (rest string, unknownFields []string) {
	match := frontMatter().FindStringSubmatch(source)
	if match == nil {
		return source, nil
	}
	for line := range strings.SplitSeq(match[1], "\n") {
		withoutQuotes := yamlQuotes().ReplaceAllString(line, "$1 $2$3")
		if !c.takeLabelled(withoutQuotes) {
			unknownFields = append(unknownFields, line)
		}
	}
	return strings.TrimSpace(match[2]), unknownFields
}

// takeFirstLine reads the first line as the title, unless it has a label.
func (c *Content) takeFirstLine(source string) (rest string) {
	first, rest, _ := strings.Cut(source, "\n")
	if c.takeLabelled(first) {
		return rest
	}
	c.Title = strings.TrimSpace(headingMark().ReplaceAllString(first, ""))
	// Markdown wants a blank line under a heading, even before labels.
	if labelBelowHeading().MatchString(rest) {
		return strings.TrimSpace(rest)
	}
	return rest
}

// takeLabelled reads a line such as "Kind: product" into the content, and reports whether it was one.
func (c *Content) takeLabelled(line string) bool {
	label, value, found := strings.Cut(line, ":")
	if !found {
		return false
	}
	value = unquoted(strings.TrimSpace(value))
	last := len(c.Anchors) - 1
	label = strings.ToLower(strings.TrimSpace(label))
	switch {
	case label == "title" && c.Title == "":
		c.Title = value
	case label == "kind":
		c.Kind = value
	case label == "rationale" && c.Rationale == "":
		c.Rationale = value
	case label == "options":
		c.OptionsHint = value
	case label == "anchor":
		c.Anchors = append(c.Anchors, ParseAnchor(value))
	case label == "from" && last >= 0:
		c.Anchors[last].StartText = value
	case label == "to" && last >= 0:
		c.Anchors[last].EndText = value
	default:
		return false
	}
	return true
}

// needsQuotes reports whether a value would not read back the same from a labelled line.
func needsQuotes(value string) bool {
	padded := value != strings.TrimSpace(value)
	return padded || strings.ContainsFunc(value, unicode.IsControl) || unquoted(value) != value
}

// unquoted undoes Text's quoting. Quotes that were not needed are the writer's own, and stay.
func unquoted(value string) string {
	inside, err := strconv.Unquote(value)
	if err != nil || value[0] != '"' {
		return value
	}
	hasEscapes := strings.Contains(value, `\`)
	padded := inside != strings.TrimSpace(inside)
	if hasEscapes || padded {
		return inside
	}
	return value
}
