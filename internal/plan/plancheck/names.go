package plancheck

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"mull/internal/project"
	"mull/internal/text"
)

// slack is how many lines a name may lie outside its range, as when the range leaves out a signature.
const slack = 3

// checkNames verifies that a name occurs in the range that it stands beside.
// Any other name on a line with a range must at least occur in the project.
func (r *Report) checkNames(ctx context.Context, mentions []mention, files *tree) {
	counted := map[string]bool{}
	for _, m := range mentions {
		if !slices.ContainsFunc(m.cited, files.canShow) {
			continue
		}
		isCited := slices.ContainsFunc(m.cited, func(ref reference) bool { return files.showsName(ref, m.name) })
		if !isCited && !m.claimed {
			continue
		}
		fault := ""
		if !isCited {
			exists, err := files.hasName(ctx, m)
			if err != nil {
				r.Unchecked++
				continue
			}
			fault = files.nameFault(ctx, m, exists)
		}
		if fault != "" || !counted[m.name] {
			r.count(&r.Names, fault)
		}
		counted[m.name] = true
	}
}

// nameFault is for a name that is in none of the ranges on its line. It returns "" if that is no fault.
func (t *tree) nameFault(ctx context.Context, m mention, exists bool) string {
	if !exists {
		return m.name + " does not occur in the project's source"
	}
	// Code often reaches a plain word or a string, such as a setting's name, through a constant.
	isPlainWord := !strings.ContainsFunc(m.name, func(r rune) bool { return !unicode.IsLower(r) })
	if m.beside == nil || !t.canShow(*m.beside) || isPlainWord {
		return ""
	}
	fault := fmt.Sprintf("%s does not occur in %s", m.name, m.beside.ranges[0].cite(m.beside.path))
	if line := t.firstLineWith(*m.beside, m.name); line > 0 {
		return fmt.Sprintf("%s (line %d has it)", fault, line)
	}
	if t.writesString(ctx, m.name) {
		return ""
	}
	return fault
}

// hasName looks in the cited files too, since they may be documents, or ignored by git.
func (t *tree) hasName(ctx context.Context, m mention) (bool, error) {
	if slices.ContainsFunc(m.cited, func(ref reference) bool { return t.firstLineWith(ref, m.name) > 0 }) {
		return true, nil
	}
	return t.repo().SourceHas(ctx, m.name)
}

// canShow reports whether the cited lines are there to be searched. If they are not, they have their own fault.
func (t *tree) canShow(ref reference) bool {
	matches := t.readable(ref)
	return len(matches) > 0 && t.linesFault(ref, matches) == ""
}

// readable leaves out secret files and those outside the project, since a fault would tell of their content.
func (t *tree) readable(ref reference) []string {
	return slices.DeleteFunc(t.find(ref.path), func(file string) bool {
		target := project.RealPath(t.absolute(file))
		return project.IsSecret(target) || !project.Within(project.RealPath(t.root), target)
	})
}

func (t *tree) showsName(ref reference, name string) bool {
	for _, file := range t.readable(ref) {
		lines, _ := t.lines(file)
		for _, cited := range ref.ranges {
			if slices.ContainsFunc(linesAround(lines, cited), func(line string) bool { return hasWord(line, name) }) {
				return true
			}
		}
	}
	return false
}

// firstLineWith returns 0 if the file does not have the name.
func (t *tree) firstLineWith(ref reference, name string) int {
	for _, file := range t.readable(ref) {
		lines, _ := t.lines(file)
		if i := slices.IndexFunc(lines, func(line string) bool { return hasWord(line, name) }); i >= 0 {
			return i + 1
		}
	}
	return 0
}

// opensNothing matches a line that is less indented than a block's body, and yet does not name the block.
var opensNothing = text.Pattern(`^\s*(?:$|[{)\]#]|//|\w+:\s*$)`)

// linesAround returns a range with its slack, and the first line of each block that holds it.
// Blocks are told by indentation, which serves for any language.
func linesAround(lines []string, cited lineRange) []string {
	if cited.first < 1 || cited.last < cited.first || cited.last > len(lines) {
		return nil
	}
	around := slices.Clone(lines[max(0, cited.first-1-slack):min(len(lines), cited.last+slack)])
	start := cited.first - 1
	for start < cited.last-1 && strings.TrimSpace(lines[start]) == "" {
		start++
	}
	depth := indentation(lines[start])
	for i := start - 1; i >= 0 && depth > 0; i-- {
		if indentation(lines[i]) >= depth {
			continue
		}
		around = append(around, lines[i])
		if !opensNothing().MatchString(lines[i]) {
			depth = indentation(lines[i])
		}
	}
	return around
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func hasWord(line, name string) bool {
	endsWord := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.Contains(line, name) && slices.Contains(strings.FieldsFunc(line, endsWord), name)
}
