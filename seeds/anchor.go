package seeds

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/project"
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
	colon := strings.LastIndexByte(spec, ':')
	if colon <= 0 {
		return Anchor{Path: spec}
	}
	first, last, isRange := strings.Cut(spec[colon+1:], "-")
	start, startErr := strconv.Atoi(first)
	end, endErr := strconv.Atoi(last)
	if startErr != nil || (isRange && endErr != nil) {
		return Anchor{Path: spec} // The colon is part of the file's name.
	}
	return Anchor{Path: spec[:colon], LineStart: start, LineEnd: end}
}

// AnchorOfArguments reads PATH [START [END]]. An empty argument is stored and an
// absent one is not, which the dedupe key tells apart.
func AnchorOfArguments(args []string) Anchor {
	fields := []string{"path", "context_start_text", "context_end_text"}
	doc := jsondoc.Empty
	for i, arg := range args {
		doc = doc.Set(fields[i], arg)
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
				Path:      fields["path"].String(),
				StartText: fields["context_start_text"].String(),
				EndText:   fields["context_end_text"].String(),
				LineStart: int(fields["line_start"].Int()),
				LineEnd:   int(fields["line_end"].Int()),
				stored:    jsondoc.Doc(item.Raw),
			})
		}
	}
	return anchors
}

// anchorDocs returns the anchors as they are stored. cc-reflection stores an empty object for none.
func anchorDocs(anchors []Anchor) []jsondoc.Doc {
	if len(anchors) == 0 {
		return []jsondoc.Doc{jsondoc.Empty}
	}
	docs := make([]jsondoc.Doc, len(anchors))
	for i, anchor := range anchors {
		docs[i] = anchor.stored
		if anchor.stored == "" {
			docs[i] = jsondoc.Doc(jsondoc.Marshal(anchor))
		}
	}
	return docs
}

// relativeToRoot rewrites the paths that were meant from the current subfolder.
func relativeToRoot(anchors []Anchor, p project.Project) []Anchor {
	exists := func(dir, path string) bool {
		_, err := os.Stat(filepath.Join(dir, path))
		return err == nil
	}
	anchors = slices.Clone(anchors)
	for i, anchor := range anchors {
		if filepath.IsAbs(anchor.Path) || exists(p.Root, anchor.Path) || !exists(p.Dir, anchor.Path) {
			continue
		}
		rebased, err := filepath.Rel(p.Root, filepath.Join(p.Dir, anchor.Path))
		if err != nil {
			continue
		}
		anchors[i].Path = rebased
		if anchor.stored != "" {
			anchors[i].stored = anchor.stored.Set("path", rebased)
		}
	}
	return anchors
}
