// Package plancheck checks a plan against the project that it is for.
package plancheck

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"mull/internal/text"
)

// Fault is something wrong with a plan, in words for both the agent and the user.
type Fault struct {
	Text string
	// InReference is set for a path or line range, and not for a missing part.
	InReference bool
}

// Report is the result of a check.
type Report struct {
	Conclusion string
	// Verified counts the distinct references that were found to be right.
	Verified int
	Faults   []Fault
}

// Labels may be dressed as a heading, a list item, a quote or bold text.
var (
	conclusionLabel = text.Pattern(`(?i)^[\s#>*_-]*conclusion[*_\s]*[:：][*_]*(.*)$`)
	doneWhenLabel   = text.Pattern(`(?i)^[\s#>*_\d.)-]*done when\b[*_:：\s]*(.*)$`)
)

// Check verifies that each path in plan exists under root or is marked, that each
// line range is inside its file, and that it has a conclusion and a "Done when" part.
func Check(plan, root string) Report {
	var prose []string
	for line, fenced := range text.MarkdownLines(plan) {
		if fenced {
			line = fencedPlaceholder
		}
		prose = append(prose, strings.TrimRight(line, "\r\n"))
	}
	var report Report
	report.checkConclusion(prose)
	if !hasDoneWhen(prose) {
		report.Faults = append(report.Faults, Fault{Text: `there is no "Done when" part that says how to tell the work is finished`})
	}
	report.checkReferences(findReferences(prose), &tree{root: root})
	return report
}

// fencedPlaceholder stands for a line of code, which is content but is not checked.
const fencedPlaceholder = "```"

func (r *Report) checkConclusion(prose []string) {
	for i, line := range prose {
		match := conclusionLabel().FindStringSubmatch(line)
		if match == nil {
			continue
		}
		if r.Conclusion = strings.TrimSpace(match[1]); strings.Count(r.Conclusion, "**")%2 == 1 {
			r.Conclusion = strings.TrimSpace(strings.TrimSuffix(r.Conclusion, "**")) // the whole line is bold
		}
		if r.Conclusion == "" {
			continue
		}
		if i+1 < len(prose) && continues(r.Conclusion, prose[i+1]) {
			r.Faults = append(r.Faults, Fault{Text: `the "Conclusion:" runs over more than one line`})
		}
		return
	}
	r.Faults = append(r.Faults, Fault{Text: `there is no line "Conclusion: …" with the finding on that same line`})
}

// WithoutConclusion returns plan less its "Conclusion:" line.
func WithoutConclusion(plan string) string {
	var kept strings.Builder
	found := false
	for line, fenced := range text.MarkdownLines(plan) {
		if !found && !fenced && conclusionLabel().MatchString(strings.TrimRight(line, "\r\n")) {
			found = true
			continue
		}
		kept.WriteString(line)
	}
	return strings.TrimSpace(kept.String())
}

func continues(line, next string) bool {
	last, _ := utf8.DecodeLastRuneInString(line)
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(next))
	return !strings.ContainsRune(".!?。", last) && unicode.IsLower(first) && !doneWhenLabel().MatchString(next)
}

func hasDoneWhen(prose []string) bool {
	for i, line := range prose {
		match := doneWhenLabel().FindStringSubmatch(line)
		if match == nil {
			continue
		}
		if match[1] != "" {
			return true
		}
		for _, next := range prose[i+1:] {
			if next = strings.TrimSpace(next); next == "" {
				continue
			}
			if headingLevel(next) == 0 && !conclusionLabel().MatchString(next) || headingLevel(line) > 0 && headingLevel(next) > headingLevel(line) {
				return true
			}
			break
		}
	}
	return false
}

func headingLevel(line string) int { return len(line) - len(strings.TrimLeft(line, "#")) }
