package plancheck

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/text"
)

const (
	maxSuggestions = 3
	maxFileSize    = 64 * safefile.MB
)

func (r *Report) checkReferences(ctx context.Context, references []reference, files *tree) {
	planned := plannedPaths(references, files)
	seen := map[string]bool{}
	isNew := func(parts ...any) bool {
		key := fmt.Sprint(parts...)
		first := !seen[key]
		seen[key] = true
		return first
	}
	for _, ref := range references {
		name := files.relative(ref.path)
		if !files.isPath(ref) || !isNew(name, ref.ranges, ref.foreign) {
			continue
		}
		matches := files.find(ref.path)
		switch {
		case len(matches) > 0 && !ref.foreign:
			if isNew("found ", files.relative(matches[0])) {
				r.count(&r.Paths, "")
			}
			r.checkRanges(ref, matches, files)
		case ref.foreign || isPlanned(name, planned) || files.explainsAbsence(ctx, ref):
			if isNew("excused ", name) {
				r.Unchecked++
			}
		default:
			r.count(&r.Paths, files.missingFault(ref.path))
		}
	}
}

func (r *Report) checkRanges(ref reference, matches []string, files *tree) {
	fault := files.linesFault(ref, matches)
	for range ref.ranges {
		r.count(&r.Ranges, fault)
	}
}

// count adds a reference to the report, and to the count of its kind if it is right. Its fault is then "".
func (r *Report) count(kind *int, words string) {
	fault := Fault{Text: words, InReference: true}
	switch {
	case words == "":
		*kind++
		r.Verified++
	case !slices.Contains(r.Faults, fault):
		r.Faults = append(r.Faults, fault)
	}
}

// splitCommands replaces each span of several words by those words, unless it names a file as it is.
func splitCommands(references []reference, files *tree) []reference {
	var split []reference
	for _, ref := range references {
		if ref.isOneWord() || files.exists(ref.path) {
			split = append(split, ref)
		} else {
			split = append(split, ref.words()...)
		}
	}
	return split
}

// plannedPaths returns the paths that the plan says do not exist.
func plannedPaths(references []reference, files *tree) []string {
	var planned []string
	for _, ref := range references {
		// A mark on a folder that exists would excuse everything in it.
		if ref.marked && !files.exists(ref.path) {
			planned = append(planned, files.relative(ref.path))
		}
	}
	return planned
}

// isPlanned reports whether name is a planned path, a folder of one, a file in one, or the end of one.
func isPlanned(name string, planned []string) bool {
	return slices.ContainsFunc(planned, func(marked string) bool {
		return marked == name ||
			strings.HasPrefix(marked, name+"/") ||
			strings.HasPrefix(name, marked+"/") ||
			strings.HasSuffix(marked, "/"+name)
	})
}

func (t *tree) missingFault(name string) string {
	similar := t.named(path.Base(name))
	if len(similar) == 0 || len(similar) > maxSuggestions {
		return name + " does not exist"
	}
	return fmt.Sprintf("%s does not exist (there is %s)", name, strings.Join(similar, ", "))
}

// linesFault returns "" if the lines fit any of the files, since a bare name may stand for several.
func (t *tree) linesFault(ref reference, files []string) string {
	fault := ""
	for _, file := range files {
		fault = t.linesFaultIn(ref, file)
		if fault == "" {
			break
		}
	}
	return fault
}

func (t *tree) linesFaultIn(ref reference, file string) string {
	if len(ref.ranges) == 0 {
		return ""
	}
	content, err := t.lines(file)
	if err != nil {
		return fmt.Sprintf("the lines of %s cannot be checked: %v", ref.path, err)
	}
	count := len(content)
	for _, lines := range ref.ranges {
		cited := lines.cite(ref.path)
		if lines.first < 1 || lines.last < lines.first {
			return cited + " is not a valid line range"
		}
		if lines.last > count {
			return fmt.Sprintf("%s is past the end of the file, which has %s", cited, text.Count(count, "line"))
		}
	}
	return ""
}

func (r lineRange) cite(file string) string {
	if r.first == r.last {
		return fmt.Sprintf("%s:%d", file, r.first)
	}
	return fmt.Sprintf("%s:%d-%d", file, r.first, r.last)
}
