package plancheck

import (
	"strconv"
	"strings"

	"mull/internal/text"
)

// reference is a word in a plan that may be a path. The tree decides whether it is one.
type reference struct {
	path   string
	ranges []lineRange
	// quoted is set when the word had a code span to itself.
	quoted bool
	// marked is set when the plan says that the path does not exist.
	marked bool
}

type lineRange struct{ first, last int }

const (
	rangePattern = `L?\d+(?:(?:\s?[-–]\s?|\.\.| to )L?\d+)?`
	rangeList    = `(` + rangePattern + `(?:(?:, ?| and )` + rangePattern + `)*)`
	listJoint    = `(?:, and |, | and | or )`
	emphasis     = `[*_` + "`" + `]*`
)

var (
	codeSpanOrWord = text.Pattern("`[^`]+`|" + wordPattern)
	word           = text.Pattern(wordPattern)
	attachedLines  = text.Pattern(`^(.*?)(?::|#)` + rangeList + `(?::\d+)?$`)
	linesAfter     = text.Pattern(`(?i)^` + emphasis + `(?::|[,\s]*\(?(?:at |on |around )?(?:lines? |L))` + rangeList)
	linesBefore    = text.Pattern(`(?i)\blines? ` + rangeList + ` (?:of|in) ` + emphasis + `$`)
	markAfter      = text.Pattern(`(?i)^` + emphasis + `(?:` + listJoint + "`[^`]+`" + `)*[\s,:—–-]*` + emphasis +
		`(?:[(\[](?:a |both |all )?(?:new|gone|missing|deleted|removed|create|to (?:be )?(?:create|add))|new (?:file|folder|directory)\b|(?:does not|doesn't|no longer) exist|is (?:absent|missing|gone))`)
	markBefore = text.Pattern(`(?i)(?:\bcreate(?: a| an| the)?(?: new)?(?: \w+)??|\bnew (?:\w+ )?(?:file|folder|directory)s?|\b(?:is|has|have|with) no|\b(?:a|add) new|[(\[]new[)\]])` +
		emphasis + `:?` + emphasis + ` (?:` + "`[^`]+`" + listJoint + `)*` + emphasis + `$`)
)

// inUnspacedScript finds an ASCII path in Chinese, Japanese or Korean, where no space sets it off.
var inUnspacedScript = text.Pattern(`^` + unspaced + `*([A-Za-z][!-~]*\.[!-~]+)(?:` + unspaced + `.*)?$`)

const unspaced = `[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]`

// wordPattern keeps brackets that are part of a segment, as in app/(shop)/[id]/page.tsx.
const wordPattern = `(?:[^\s()\[\]"'“”‘’,;|，。、；：（）「」` + "`" + `]|\([\w.-]+\)/|\[+[\w.-]+\]+[/.])+`

func findReferences(prose []string) []reference {
	var references []reference
	for _, line := range prose {
		for _, at := range codeSpanOrWord().FindAllStringIndex(line, -1) {
			found := line[at[0]:at[1]]
			if !strings.ContainsAny(found, "./:") {
				continue
			}
			// The context that marks a path is short; a huge line must not cost its length per word.
			const context = 80
			before, after := line[max(0, at[0]-context):at[0]], line[at[1]:min(len(line), at[1]+context)]
			ref := parseReference(found, before, after)
			if ref.path == "" && ref.quoted && len(references) > 0 { // `:40-50` goes on with the last file
				ref.path = references[len(references)-1].path
			}
			if !strings.HasPrefix(after, "(") || ref.quoted { // else a call, such as history.go(-1)
				references = append(references, ref)
			}
		}
	}
	return references
}

func parseReference(found, before, after string) reference {
	inside, quoted := strings.CutPrefix(found, "`")
	if quoted {
		inside = strings.TrimSpace(strings.TrimSuffix(inside, "`"))
		// The mark may be inside the span: `src/money.ts (new)`.
		if path, rest, _ := strings.Cut(inside, " "); markAfter().MatchString(rest) {
			inside, after = path, rest
		}
	} else {
		if match := inUnspacedScript().FindStringSubmatch(inside); match != nil {
			inside = match[1]
		}
		inside = trimPunctuation(inside)
	}
	ref := splitLines(inside)
	ref.quoted = quoted
	ref.marked = markAfter().MatchString(after) || markBefore().MatchString(before)
	for _, match := range [][]string{linesAfter().FindStringSubmatch(after), linesBefore().FindStringSubmatch(before)} {
		if match != nil {
			ref.ranges = append(ref.ranges, parseRanges(match[1])...)
		}
	}
	return ref
}

// words splits a code span that is a command or an expression, not one path.
func (r reference) words() []reference {
	var words []reference
	for _, at := range word().FindAllStringIndex(r.path, -1) {
		ref := splitLines(trimPunctuation(r.path[at[0]:at[1]]))
		if ref.marked = r.marked; !strings.HasPrefix(r.path[at[1]:], "(") {
			words = append(words, ref)
		}
	}
	return words
}

func trimPunctuation(s string) string {
	s = strings.TrimRight(s, ".:!?")
	// Paired marks are emphasis; a lone * is a glob, and a lone _ part of a name.
	if trimmed := strings.TrimPrefix(strings.TrimSuffix(s, "**"), "**"); !strings.HasSuffix(s, "/**") && !strings.HasPrefix(s, "**/") {
		s = trimmed
	}
	if len(s) > 2 && s[0] == s[len(s)-1] && strings.ContainsAny(s[:1], "*_") {
		s = s[1 : len(s)-1]
	}
	return strings.TrimRight(s, ".:!?")
}

func splitLines(s string) reference {
	if match := attachedLines().FindStringSubmatch(s); match != nil {
		return reference{path: match[1], ranges: parseRanges(match[2])}
	}
	// What follows a path may name a symbol, a test or a heading in it.
	if at := strings.IndexAny(s, ":#"); at > 0 && !strings.Contains(s, "://") && !strings.Contains(s[:at], " ") && extension(s[:at]) != "" {
		s = s[:at]
	}
	return reference{path: s}
}

func parseRanges(list string) []lineRange {
	var ranges []lineRange
	for item := range strings.SplitSeq(strings.ReplaceAll(strings.ToLower(list), "and", ","), ",") {
		numbers := strings.FieldsFunc(item, func(r rune) bool { return r < '0' || r > '9' })
		first, _ := strconv.Atoi(numbers[0])
		last, _ := strconv.Atoi(numbers[len(numbers)-1])
		ranges = append(ranges, lineRange{first, last})
	}
	return ranges
}
