package seeds

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/text"
)

// Excerpt is an anchor's code as it is now.
type Excerpt struct {
	// Location is the path, with today's lines if the code was found.
	Location  string
	FirstLine int
	Lines     []string
	// Omitted counts the anchored lines beyond Lines.
	Omitted int
	// Missing says why there is no code to show, such as "the file is gone".
	Missing string
}

// Excerpt reads up to maxLines of the anchored code. It reads nothing outside the
// project's root and no .env file, since a seed may come from anywhere.
func (a Anchor) Excerpt(root string, maxLines int) Excerpt {
	path := project.Resolve(root, a.Path)
	source, err := a.readSource(root, path)
	if err != nil {
		return Excerpt{Location: a.String(), Missing: err.Error()}
	}
	lines := strings.Split(source, "\n")
	first, last, found := a.locate(source, len(lines))
	if !found {
		return Excerpt{Location: a.String(), Missing: "the anchored code is gone from this file"}
	}
	relative, _ := filepath.Rel(root, path)
	current := Anchor{Path: relative, LineStart: first}
	if last > first {
		current.LineEnd = last
	}
	lastShown := min(last, first+maxLines-1)
	return Excerpt{
		Location:  current.String(),
		FirstLine: first,
		Lines:     lines[first-1 : lastShown],
		Omitted:   last - lastShown,
	}
}

// readSource returns the text of the anchored file, which is at path. Its errors are worded for Excerpt.Missing.
func (a Anchor) readSource(root, path string) (string, error) {
	switch {
	case a.Path == "":
		return "", errors.New("the anchor names no file")
	case !project.Within(root, path):
		return "", errors.New("it is outside the project, so it was not read")
	case project.IsSecret(path) || project.IsSecret(a.Path):
		return "", errors.New("it may hold secrets, so it was not read")
	}
	data, err := safefile.Read(path, 16*safefile.MB)
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New("the file is gone")
	}
	if err != nil {
		return "", err
	}
	data, err = text.Decode(data)
	return strings.TrimSuffix(string(data), "\n"), err
}

// locate returns the anchored lines, counted from 1. The anchor's texts go before its line numbers.
func (a Anchor) locate(source string, lineCount int) (first, last int, found bool) {
	const linesWithoutAnEnd = 12
	startText := searchable(a.StartText)
	endText := searchable(a.EndText)

	first = max(1, a.LineStart)
	offset := 0
	if startText != "" {
		offset, first = nearestMatch(source, startText, a.LineStart)
		if offset < 0 {
			return 0, 0, false
		}
	}

	last = first + linesWithoutAnEnd - 1
	if a.LineStart > 0 && a.LineEnd >= a.LineStart {
		last = first + min(lineCount, a.LineEnd-a.LineStart)
	}
	if startText != "" && endText != "" {
		if between, _, hasEnd := strings.Cut(source[offset:], endText); hasEnd {
			last = first + strings.Count(between+endText, "\n")
		}
	}
	return first, min(last, lineCount), first <= lineCount
}

func searchable(s string) string { return strings.TrimSpace(strings.ReplaceAll(s, "\r\n", "\n")) }

// nearestMatch finds the occurrence of needle closest to a line. offset is -1 if there is none.
func nearestMatch(source, needle string, near int) (offset, line int) {
	distance := func(line int) int { return max(line-near, near-line) }
	offset = -1
	from := 0
	current := 1 // The line that from is on.
	for {
		at := strings.Index(source[from:], needle)
		if at < 0 {
			return offset, line
		}
		current += strings.Count(source[from:from+at], "\n")
		if offset < 0 || distance(current) < distance(line) {
			offset = from + at
			line = current
		}
		if current >= near { // Every later match is further away.
			return offset, line
		}
		from += at + 1
	}
}
