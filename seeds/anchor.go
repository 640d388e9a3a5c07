package seeds

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/text"
)

// Anchor points at code. The texts find it again after it has moved; the lines are a fallback.
type Anchor struct {
	Path      string `json:"path,omitempty"`
	StartText string `json:"context_start_text,omitempty"`
	EndText   string `json:"context_end_text,omitempty"`
	LineStart int    `json:"line_start,omitempty"`
	LineEnd   int    `json:"line_end,omitempty"`
	// stored is the anchor as it was read, with any fields that mull does not know.
	stored jsondoc.Doc
}

// ParseAnchor reads "PATH", "PATH:LINE" or "PATH:FIRST-LAST".
func ParseAnchor(spec string) Anchor {
	if colon := strings.LastIndexByte(spec, ':'); colon > 0 {
		first, last, isRange := strings.Cut(spec[colon+1:], "-")
		start, startErr := strconv.Atoi(first)
		end, endErr := strconv.Atoi(last)
		if startErr == nil && (!isRange || endErr == nil) {
			return Anchor{Path: spec[:colon], LineStart: start, LineEnd: end}
		}
	}
	return Anchor{Path: spec}
}

// AnchorOfArguments reads PATH [START [END]]. An empty argument is stored and an
// absent one is not, which the dedupe key tells apart.
func AnchorOfArguments(args []string) Anchor {
	doc := jsondoc.Empty
	for i, field := range []string{"path", "context_start_text", "context_end_text"}[:len(args)] {
		doc = doc.Set(field, args[i])
	}
	return parseAnchors(gjson.Parse(string(doc)))[0]
}

// String is the form that ParseAnchor reads.
func (a Anchor) String() string {
	switch {
	case a.LineStart == 0:
		return a.Path
	case a.LineEnd == 0:
		return fmt.Sprintf("%s:%d", a.Path, a.LineStart)
	}
	return fmt.Sprintf("%s:%d-%d", a.Path, a.LineStart, a.LineEnd)
}

// parseAnchors leaves out the empty object that stands for "no anchor".
func parseAnchors(list gjson.Result) []Anchor {
	var anchors []Anchor
	for _, item := range list.Array() {
		if item.Type == gjson.String && item.Str != "" {
			anchors = append(anchors, ParseAnchor(item.Str))
		} else if fields := item.Map(); len(fields) > 0 {
			anchors = append(anchors, Anchor{
				Path: fields["path"].String(), StartText: fields["context_start_text"].String(), EndText: fields["context_end_text"].String(),
				LineStart: int(fields["line_start"].Int()), LineEnd: int(fields["line_end"].Int()),
				stored: jsondoc.Doc(item.Raw),
			})
		}
	}
	return anchors
}

func anchorDocs(anchors []Anchor) []jsondoc.Doc {
	if len(anchors) == 0 {
		return []jsondoc.Doc{jsondoc.Empty}
	}
	docs := make([]jsondoc.Doc, len(anchors))
	for i, anchor := range anchors {
		if docs[i] = anchor.stored; anchor.stored == "" {
			docs[i] = jsondoc.Doc(jsondoc.Marshal(anchor))
		}
	}
	return docs
}

// fromRoot rewrites the paths that were meant from the current subfolder.
func fromRoot(anchors []Anchor, p project.Project) []Anchor {
	exists := func(dir, path string) bool {
		_, err := os.Stat(filepath.Join(dir, path))
		return err == nil
	}
	anchors = slices.Clone(anchors)
	for i, anchor := range anchors {
		rebased, err := filepath.Rel(p.Root, filepath.Join(p.Dir, anchor.Path))
		if err != nil || filepath.IsAbs(anchor.Path) || exists(p.Root, anchor.Path) || !exists(p.Dir, anchor.Path) {
			continue
		}
		if anchors[i].Path = rebased; anchor.stored != "" {
			anchors[i].stored = anchor.stored.Set("path", rebased)
		}
	}
	return anchors
}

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
	missing := func(reason string) Excerpt { return Excerpt{Location: a.String(), Missing: reason} }
	path := project.Resolve(root, a.Path)
	switch {
	case a.Path == "":
		return missing("the anchor names no file")
	case !project.Within(root, path):
		return missing("it is outside the project, so it was not read")
	case project.IsSecret(path) || project.IsSecret(a.Path):
		return missing("it may hold secrets, so it was not read")
	}
	data, err := safefile.Read(path, 16*safefile.MB)
	if errors.Is(err, fs.ErrNotExist) {
		return missing("the file is gone")
	} else if err == nil {
		data, err = text.Decode(data)
	}
	if err != nil {
		return missing(err.Error())
	}
	source := strings.TrimSuffix(string(data), "\n")
	lines := strings.Split(source, "\n")
	first, last, found := a.locate(source, len(lines))
	if !found {
		return missing("the anchored code is gone from this file")
	}
	shown := min(last, first+maxLines-1)
	relative, _ := filepath.Rel(root, path)
	now := Anchor{Path: relative, LineStart: first}
	if last > first {
		now.LineEnd = last
	}
	return Excerpt{Location: now.String(), FirstLine: first, Lines: lines[first-1 : shown], Omitted: last - shown}
}

// locate returns the anchored lines, counted from 1.
func (a Anchor) locate(source string, lineCount int) (first, last int, found bool) {
	const unboundedLines = 12
	start, end := searchable(a.StartText), searchable(a.EndText)
	first, offset := max(1, a.LineStart), 0
	if start != "" {
		if offset, first = nearestMatch(source, start, a.LineStart); offset < 0 {
			return 0, 0, false
		}
	}
	last = first + unboundedLines - 1
	if a.LineStart > 0 && a.LineEnd >= a.LineStart {
		last = first + min(lineCount, a.LineEnd-a.LineStart)
	}
	if at := strings.Index(source[offset:], end); start != "" && end != "" && at >= 0 {
		last = first + strings.Count(source[offset:offset+at+len(end)], "\n")
	}
	return first, min(last, lineCount), first <= lineCount
}

func searchable(s string) string { return strings.TrimSpace(strings.ReplaceAll(s, "\r\n", "\n")) }

// nearestMatch finds the occurrence of needle closest to a line. offset is -1 if there is none.
func nearestMatch(source, needle string, near int) (offset, line int) {
	offset = -1
	for from, current := 0, 1; ; {
		at := strings.Index(source[from:], needle)
		if at < 0 {
			return offset, line
		}
		current += strings.Count(source[from:from+at], "\n")
		if offset < 0 || max(current-near, near-current) < max(line-near, near-line) {
			offset, line = from+at, current
		}
		if current >= near {
			return offset, line
		}
		from += at + 1
	}
}
