package text

import "strings"

// These are the parts of a tag. Characters that cannot be seen may stand anywhere in one.
const (
	tagGap  = `[\s\p{Cf}]*`
	tagWord = `\p{Cf}*[a-zA-Z][a-zA-Z0-9\p{Cf}]*`
	// longTagName has several words, as most of the tags that hosts put around their own messages do.
	longTagName = tagWord + `(?:[-_:]+` + tagWord + `)+`
	tagName     = `(?:` + longTagName + `|` + tagWord + `)`
)

// tag matches the start of a tag. It passes over a comparison, a shell's redirection, and a type such as Vec<T>.
var tag = Pattern(strings.Join([]string{
	`<` + tagGap + `/` + tagGap + tagName + `(?:[\s>]|$)`,
	`<` + tagGap + longTagName + tagGap + `/?>`,
	`<` + longTagName + `(?:\s|$)`,
	`\B<` + tagWord + `(?:/?>|\s+[\w-]+=)`,
	`<\|\w+\|>`,
}, "|"))

// Inert makes the tags in a text harmless to a model, so that the text cannot close the
// element that a host has put it in, or open one of the host's own. It keeps the number of characters.
func Inert(s string) string {
	if !strings.Contains(s, "<") {
		return s
	}
	return tag().ReplaceAllStringFunc(s, func(start string) string { return "‹" + start[1:] })
}
