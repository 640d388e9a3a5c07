package plancheck

import (
	"slices"
	"strconv"
	"strings"
)

// contextLength is how far from a word its marks and lines are looked for.
// Without a limit, a huge line would cost its whole length for each of its words.
const contextLength = 80

// reference is a word in a plan that may be a path. The tree decides whether it is one.
type reference struct {
	path   string
	ranges []lineRange
	// quoted is set when the word had a code span to itself.
	quoted bool
	// marked is set when the plan says that the path does not exist.
	marked bool
	// foreign is set when it says that the path is not the project's, even if the project has one so named.
	foreign bool
	// line is its place in the prose, and start and end are its place in that line.
	line, start, end int
}

type lineRange struct{ first, last int }

func findReferences(prose []string) []reference {
	var references []reference
	for i, line := range prose {
		for _, at := range codeSpanOrWord().FindAllStringIndex(line, -1) {
			start, end := at[0], at[1]
			found := line[start:end]
			if !strings.ContainsAny(found, "./:") {
				continue
			}
			before, after := surroundings(line, at)
			ref := parseReference(found, before, after)
			ref.line, ref.start, ref.end = i, start, end
			if !ref.quoted && isCalled(after) {
				continue
			}
			// A span such as `:40-50` goes on with the last file.
			if ref.quoted && ref.path == "" && len(references) > 0 {
				last := lastFile(references)
				ref.path = last.path
				ref.foreign = last.foreign
			}
			references = append(references, ref)
		}
	}
	return references
}

// lastFile passes over the words that only have a dot, such as cart.total and the end of a sentence.
func lastFile(references []reference) reference {
	for _, ref := range slices.Backward(references) {
		if len(ref.ranges) > 0 || hasFileExtension(ref.path) {
			return ref
		}
	}
	return reference{}
}

// surroundings returns the text on each side of a match in a line.
func surroundings(line string, at []int) (before, after string) {
	start, end := at[0], at[1]
	return line[max(0, start-contextLength):start], line[end:min(len(line), end+contextLength)]
}

// isCalled reports whether the text after a word makes that word a function, as in history.go(-1).
func isCalled(after string) bool { return strings.HasPrefix(after, "(") }

// parseReference reads a code span or a word, given the text on each side of it.
func parseReference(found, before, after string) reference {
	inside, quoted := strings.CutPrefix(found, "`")
	if quoted {
		inside = strings.TrimSpace(strings.TrimSuffix(inside, "`"))
		// The mark may be inside the span, as in `src/money.ts (new)`.
		path, rest, _ := strings.Cut(inside, " ")
		if markAfter().MatchString(rest) {
			inside = path
			after = rest
		}
	} else {
		if match := pathInUnspacedText().FindStringSubmatch(inside); match != nil {
			inside = match[1]
		}
		inside = trimPunctuation(inside)
	}

	ref := splitLines(inside)
	ref.quoted = quoted
	ref.marked = markAfter().MatchString(after) || markBefore().MatchString(before)
	ref.foreign = foreignAfter().MatchString(after)
	if match := linesAfter().FindStringSubmatch(after); match != nil {
		ref.ranges = append(ref.ranges, parseRanges(match[1])...)
	}
	if match := linesBefore().FindStringSubmatch(before); match != nil {
		ref.ranges = append(ref.ranges, parseRanges(match[1])...)
	}
	return ref
}

func (r reference) isOneWord() bool { return word().FindString(r.path) == r.path }

// words splits a code span that is a command or an expression, and not one path.
func (r reference) words() []reference {
	var words []reference
	for _, at := range word().FindAllStringIndex(r.path, -1) {
		start, end := at[0], at[1]
		if isCalled(r.path[end:]) {
			continue
		}
		ref := splitLines(trimPunctuation(r.path[start:end]))
		ref.marked = r.marked
		ref.foreign = r.foreign
		ref.line, ref.start, ref.end = r.line, r.start, r.end
		words = append(words, ref)
	}
	return words
}

// trimPunctuation takes off the end of a sentence, and emphasis.
// A lone * stays, since it is a glob, and so does a lone _, which is part of a name.
func trimPunctuation(s string) string {
	const sentenceEnds = ".:!?"
	s = strings.TrimRight(s, sentenceEnds)
	isGlob := strings.HasSuffix(s, "/**") || strings.HasPrefix(s, "**/")
	if !isGlob {
		s = strings.TrimPrefix(strings.TrimSuffix(s, "**"), "**")
	}
	if isWrappedIn(s, "*") || isWrappedIn(s, "_") {
		s = s[1 : len(s)-1]
	}
	return strings.TrimRight(s, sentenceEnds)
}

func isWrappedIn(s, mark string) bool {
	return len(s) > 2 && strings.HasPrefix(s, mark) && strings.HasSuffix(s, mark)
}

// splitLines parts a word such as a.ts:3-9 into its path and its lines.
func splitLines(s string) reference {
	if match := attachedLines().FindStringSubmatch(s); match != nil {
		return reference{path: match[1], ranges: parseRanges(match[2])}
	}
	return reference{path: withoutSymbol(s)}
}

// withoutSymbol drops the name of a function, a test or a heading from the end of a file's name.
func withoutSymbol(s string) string {
	at := strings.IndexAny(s, ":#")
	if at <= 0 || strings.Contains(s, "://") {
		return s
	}
	file := s[:at]
	if strings.Contains(file, " ") || extension(file) == "" {
		return s
	}
	return file
}

// parseRanges reads what rangeList matched, so every item has a number.
func parseRanges(list string) []lineRange {
	list = strings.ReplaceAll(strings.ToLower(list), "and", ",")
	var ranges []lineRange
	for item := range strings.SplitSeq(list, ",") {
		numbers := strings.FieldsFunc(item, func(r rune) bool { return r < '0' || r > '9' })
		first, _ := strconv.Atoi(numbers[0])
		last, _ := strconv.Atoi(numbers[len(numbers)-1])
		ranges = append(ranges, lineRange{first: first, last: last})
	}
	return ranges
}
