package audit

import (
	"slices"
	"strings"

	"mull/internal/files/managed"
	"mull/internal/host"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// passage is a paragraph, a list item, a heading, a table's row or one line of a code block.
type passage struct {
	file *host.InstructionFile
	// first is the number of the first of the lines.
	first  int
	lines  []string
	isCode bool
}

var (
	startsItem  = text.Pattern(`^\s*(?:[-*+]|\d+[.)])\s+`)
	standsAlone = text.Pattern(`^\s*(?:#+\s|\|)`)
	codeSpan    = text.Pattern("`([^`]+)`")
)

func (p passage) text() string { return strings.Join(p.lines, "\n") }

// isProse leaves out code, headings and tables.
func (p passage) isProse() bool { return !p.isCode && !standsAlone().MatchString(p.lines[0]) }

// passages returns those that the agent is given. A block that a program manages is not the user's to mend.
func (a Auditor) passages() (all []passage) {
	for i, file := range a.Files {
		if file.IsGiven() && file.Kind != host.SettingText {
			all = append(all, passagesOf(&a.Files[i])...)
		}
	}
	return all
}

func passagesOf(file *host.InstructionFile) (passages []passage) {
	content := file.GivenText()
	blocks := managed.Blocks(content)
	number := 0
	offset := 0
	isOpen := false
	for line, isCode := range text.MarkdownLines(content) {
		number++
		isManaged := slices.ContainsFunc(blocks, func(block managed.Span) bool { return block.Start <= offset && offset < block.End })
		offset += len(line)
		line = strings.TrimSuffix(line, "\n")
		if isManaged || strings.TrimSpace(line) == "" {
			isOpen = false
			continue
		}
		next := passage{file: file, first: number, lines: []string{line}, isCode: isCode}
		if isOpen && next.isProse() && !startsItem().MatchString(line) {
			last := &passages[len(passages)-1]
			last.lines = append(last.lines, line)
			continue
		}
		passages = append(passages, next)
		isOpen = next.isProse()
	}
	return passages
}

// snippet is a code span or a line of a code block, with the index of its line in the passage.
type snippet struct {
	code string
	at   int
}

func (p passage) snippets() (snippets []snippet) {
	if p.isCode {
		code, _, _ := strings.Cut(p.lines[0], "# ")
		return []snippet{{code: code}}
	}
	for at, line := range p.lines {
		for _, span := range codeSpan().FindAllStringSubmatch(line, -1) {
			snippets = append(snippets, snippet{span[1], at})
		}
	}
	return snippets
}

// tellsOfAbsence marks a passage that may rightly name what is not here: it forbids it, says that it is gone or is yet
// to be made, gives it as an example, or points to another site.
var tellsOfAbsence = text.Pattern(`(?i)https?://|\be\.g\. *` + "`[^`]*`" + ` *\)|\b(?:no longer|removed|deleted|renamed|formerly|` +
	`used to be|(?:not|n't) exist|if (?:it )?exists|if present|there is no|` +
	`(?:create|generate|write|written|save|output)[sd]?(?: [\w-]+){0,3} ` + "`" + `|(?:never|not|n't) (?:use|run|add|create)\b)`)

func (a Auditor) placeIn(p passage, at int) Place {
	return a.place(*p.file, p.first+at)
}

func (a Auditor) place(file host.InstructionFile, number int) Place {
	return Place{File: a.Name(file.Path), Path: file.Path, Line: number, Text: masked(lineOf(file, number))}
}

func lineOf(file host.InstructionFile, number int) string {
	return strings.SplitN(file.Text, "\n", number+1)[number-1]
}

func masked(s string) string {
	const longest = 400
	return text.Line(redact.Clip(strings.TrimSpace(s), longest))
}
