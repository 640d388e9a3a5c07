package plancheck

import (
	"bytes"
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

func (r *Report) checkReferences(references []reference, files *tree) {
	references = splitCommands(references, files)
	planned := plannedPaths(references, files)
	seen := map[string]bool{}
	for _, ref := range references {
		name := files.relative(ref.path)
		key := fmt.Sprint(name, ref.ranges)
		if seen[key] || !files.isPath(ref) {
			continue
		}
		seen[key] = true

		matches := files.find(ref.path)
		switch {
		case len(matches) > 0:
			r.count(files.linesFault(ref, matches))
		case !isPlanned(name, planned):
			r.count(files.missingFault(ref.path))
		}
	}
}

// count adds a reference to the report. Its fault is "" if it is right.
func (r *Report) count(words string) {
	fault := Fault{Text: words, InReference: true}
	switch {
	case words == "":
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
	data, err := safefile.Read(t.absolute(file), maxFileSize)
	if err != nil {
		return fmt.Sprintf("the lines of %s cannot be checked: %v", ref.path, err)
	}
	count := countLines(data)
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

func countLines(data []byte) int {
	count := 0
	for range bytes.Lines(data) {
		count++
	}
	return count
}

func (r lineRange) cite(file string) string {
	if r.first == r.last {
		return fmt.Sprintf("%s:%d", file, r.first)
	}
	return fmt.Sprintf("%s:%d-%d", file, r.first, r.last)
}
