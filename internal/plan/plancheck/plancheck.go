// Package plancheck checks a plan against the project that it is for.
//
// It reads a plan line by line, and not with a Markdown parser. A parser hides the paths in indented
// text, in HTML and after a stray backtick, and goldmark adds 0.5 ms to the start of every hook.
package plancheck

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"mull/internal/text"
)

// Fault is something wrong with a plan, in words for both the agent and the user.
type Fault struct {
	Text string
	// InReference is set for a path, line range, name or commit, and not for a missing part.
	InReference bool
}

// Report is the result of a check.
type Report struct {
	Conclusion string
	// Verified counts the distinct references that were found to be right.
	Verified int
	// Paths, Ranges, Names and Commits count them by kind. A worker of an older mull leaves these out.
	Paths, Ranges, Names, Commits int `json:",omitempty"`
	// Unchecked counts the references that are excused, or that nothing could be asked about.
	Unchecked int `json:",omitempty"`
	Faults    []Fault
}

// Checked says in one line what was found to be right, such as "2 paths and 1 commit exist".
func (r Report) Checked() string {
	var parts []string
	add := func(count int, noun string) {
		if count > 0 {
			parts = append(parts, text.Count(count, noun))
		}
	}
	add(r.Paths, "path")
	add(r.Ranges, "line range")
	add(r.Names, "name")
	add(r.Commits, "commit")
	add(r.Verified-r.Paths-r.Ranges-r.Names-r.Commits, "reference")

	last := len(parts) - 1
	var said string
	switch {
	case r.Verified == 0:
		said = "its form only"
	case r.Verified == 1:
		said = parts[0] + " exists"
	case last == 0:
		said = parts[0] + " exist"
	default:
		said = strings.Join(parts[:last], ", ") + " and " + parts[last] + " exist"
	}
	if r.Unchecked > 0 {
		said += fmt.Sprintf("; %d not checked", r.Unchecked)
	}
	return said
}

// Labels may be dressed as a heading, a list item, a quote or bold text. Each pattern captures the rest of its line.
var (
	conclusionLabel = text.Pattern(`(?i)^[\s#>*_-]*conclusion[*_\s]*[:：][*_]*(.*)$`)
	doneWhenLabel   = text.Pattern(`(?i)^[\s#>*_\d.)-]*done when\b[*_:：\s]*(.*)$`)
	// fieldLabel starts a line that is for mull, and cites no code.
	fieldLabel = text.Pattern(`(?i)^[\s#>*_-]*disproves[*_\s]*[:：]`)
)

// searchTime bounds all that one check asks of git.
const searchTime = 10 * time.Second

// fencedPlaceholder stands for a line of code, which is content but is not checked.
const fencedPlaceholder = "```"

// Check verifies the paths, line ranges, names and commits that plan cites against
// the project at root, and that it has a conclusion and a "Done when" part.
func Check(plan, root string) Report {
	prose := proseLines(plan)
	var report Report
	report.checkConclusion(prose)
	if !hasDoneWhen(prose) && VerdictOf(plan) != "nothing" {
		report.addFault(`there is no "Done when" part that says how to tell the work is finished`)
	}
	ctx, cancel := context.WithTimeout(context.Background(), searchTime)
	defer cancel()
	files := &tree{root: root}
	prose = slices.DeleteFunc(prose, fieldLabel().MatchString)
	references := splitCommands(findReferences(prose), files)
	report.checkReferences(ctx, references, files)
	report.checkNames(ctx, findMentions(prose, references), files)
	report.checkCommits(ctx, prose, files)
	return report
}

func proseLines(plan string) []string {
	var prose []string
	for line, fenced := range text.MarkdownLines(plan) {
		if fenced {
			line = fencedPlaceholder
		}
		prose = append(prose, strings.TrimRight(line, "\r\n"))
	}
	return prose
}

func (r *Report) addFault(words string) { r.Faults = append(r.Faults, Fault{Text: words}) }

func (r *Report) checkConclusion(prose []string) {
	for i, line := range prose {
		r.Conclusion = conclusionIn(line)
		if r.Conclusion == "" {
			continue
		}
		if i+1 < len(prose) && runsOn(r.Conclusion, prose[i+1]) {
			r.addFault(`the "Conclusion:" runs over more than one line`)
		}
		return
	}
	r.addFault(`there is no line "Conclusion: …" with the finding on that same line`)
}

// conclusionIn returns what follows the label, or "" if the line has none.
func conclusionIn(line string) string {
	match := conclusionLabel().FindStringSubmatch(line)
	if match == nil {
		return ""
	}
	conclusion := strings.TrimSpace(match[1])
	// An unpaired mark ends the bold that began before the label.
	if strings.Count(conclusion, "**")%2 == 1 {
		conclusion = strings.TrimSuffix(conclusion, "**")
	}
	return strings.TrimSpace(conclusion)
}

// runsOn reports whether a sentence goes on in the next line.
func runsOn(sentence, next string) bool {
	last, _ := utf8.DecodeLastRuneInString(sentence)
	if strings.ContainsRune(".!?。", last) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(next))
	return unicode.IsLower(first) && !doneWhenLabel().MatchString(next)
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

// hasDoneWhen reports whether there is a "Done when" label with something after it.
func hasDoneWhen(prose []string) bool {
	for i, line := range prose {
		match := doneWhenLabel().FindStringSubmatch(line)
		if match == nil {
			continue
		}
		if match[1] != "" || belongsUnder(line, firstText(prose[i+1:])) {
			return true
		}
	}
	return false
}

// firstText returns the first line that is not blank, or "".
func firstText(lines []string) string {
	for _, line := range lines {
		if trimmed := strings.TrimSpace(line); trimmed != "" {
			return trimmed
		}
	}
	return ""
}

// belongsUnder reports whether next is part of what label introduces, and not the start of another part.
func belongsUnder(label, next string) bool {
	if headingLevel(next) > 0 {
		return headingLevel(label) > 0 && headingLevel(next) > headingLevel(label)
	}
	return next != "" && !conclusionLabel().MatchString(next)
}

func headingLevel(line string) int { return len(line) - len(strings.TrimLeft(line, "#")) }
