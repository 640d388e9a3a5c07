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
		if value != strings.TrimSpace(value) || strings.ContainsFunc(value, unicode.IsControl) || unquoted(value) != value {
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

func parseTextContent(source string) (Content, error) {
	var c Content
	var strays []string // labelled by the writer as something that mull has no field for
	rest := strings.TrimSpace(source)
	if match := frontMatter().FindStringSubmatch(rest); match != nil {
		for line := range strings.SplitSeq(match[1], "\n") {
			if !c.takeLabelled(yamlQuotes().ReplaceAllString(line, "$1 $2$3")) {
				strays = append(strays, line)
			}
		}
		rest = strings.TrimSpace(match[2])
	}
	if c.Title == "" {
		var first string
		if first, rest, _ = strings.Cut(rest, "\n"); !c.takeLabelled(first) {
			c.Title = strings.TrimSpace(headingMark().ReplaceAllString(first, ""))
			// Markdown wants a blank line under a heading, even before labels.
			if labelBelowHeading().MatchString(rest) {
				rest = strings.TrimSpace(rest)
			}
		}
	}
	// The labelled lines end at the first line that has no label.
	for rest != "" {
		line, after, _ := strings.Cut(rest, "\n")
		if !c.takeLabelled(line) {
			break
		}
		rest = after
	}
	parts := []string{c.Rationale, strings.TrimLeft(rest, "\n"), strings.Join(strays, "\n")}
	c.Rationale = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
	c.Anchors = slices.DeleteFunc(c.Anchors, func(a Anchor) bool { return a == Anchor{} })
	if c.Title == "" {
		return Content{}, ErrNoTitle
	}
	return c, nil
}

func (c *Content) takeLabelled(line string) bool {
	label, value, found := strings.Cut(line, ":")
	if !found {
		return false
	}
	value = unquoted(strings.TrimSpace(value))
	last := len(c.Anchors) - 1
	switch label = strings.ToLower(strings.TrimSpace(label)); {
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

// unquoted undoes Text's quoting. Quotes that were not needed are the writer's own, and stay.
func unquoted(value string) string {
	if inside, err := strconv.Unquote(value); err == nil && value[0] == '"' &&
		(strings.Contains(value, `\`) || inside != strings.TrimSpace(inside)) {
		return inside
	}
	return value
}
