// Package tune has a model propose small edits to a Markdown file from evidence, and applies those that code can vouch for.
//
// Propose gives a Proposal, and Apply writes the edits that the user takes. Every edit is placed in the
// file as it was, never in another's result, so that any choice of them is as safe as the whole.
package tune

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/managed"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// The types of edit.
const (
	strengthen = "strengthen"
	add        = "add"
	remove     = "remove"
	merge      = "merge"
)

// Edit is one change, in pi-reflect's shape.
type Edit struct {
	Type         string   `json:"type"`
	Section      string   `json:"section,omitempty"`
	Reason       string   `json:"reason,omitempty"`
	OldText      string   `json:"old_text,omitempty"`
	AfterText    string   `json:"after_text,omitempty"`
	MergeSources []string `json:"merge_sources,omitempty"`
	NewText      string   `json:"new_text,omitempty"`
	Evidence     Quotes   `json:"evidence,omitempty"`

	splices []splice
}

// Quote is a piece of evidence. mull fills in where it found it.
type Quote struct {
	Quote   string `json:"quote"`
	Session string `json:"session,omitempty"`
	Line    int    `json:"line,omitempty"`
	// Source is the label of a file, command or URL.
	Source string `json:"source,omitempty"`
}

// Where names the quote's place, for people.
func (q Quote) Where() string {
	if q.Session != "" {
		return "session " + text.ShortID(q.Session)
	}
	return q.Source
}

// Quotes may be written as one or a list, each a text or an object.
type Quotes []Quote

// UnmarshalJSON takes any of those.
func (q *Quotes) UnmarshalJSON(data []byte) error {
	for _, item := range gjson.ParseBytes(data).Array() {
		*q = append(*q, Quote{cmp.Or(item.Str, item.Get("quote").Str, item.Get("text").Str), item.Get("session").Str, int(item.Get("line").Int()), item.Get("source").Str})
	}
	return nil
}

// ParseEdits reads a saved proposal, and returns its edits and the file that it was for, if it says.
func ParseEdits(data []byte) (edits []Edit, target string, err error) {
	doc, err := jsondoc.Parse(data)
	if err != nil {
		return nil, "", err
	} else if !doc.Get("edits").IsArray() {
		return nil, "", errors.New(`it has no list named "edits"`)
	}
	for i, item := range doc.Get("edits").Array() {
		var edit Edit
		if err := json.Unmarshal([]byte(item.Raw), &edit); err != nil {
			return nil, "", fmt.Errorf("edit %d: %w", i+1, jsondoc.Explain(err))
		}
		edits = append(edits, edit)
	}
	return edits, doc.Get("target").Str, nil
}

// splice replaces a range of the document's text.
type splice struct {
	managed.Span
	text string
}

func (a splice) overlaps(b managed.Span) bool { return a.Start < b.End && b.Start < a.End }

func (e Edit) anchors() []string {
	switch e.Type {
	case add:
		return []string{e.AfterText}
	case merge:
		return e.MergeSources
	}
	return []string{e.OldText}
}

// place works out the edit's splices, or says why it is skipped.
func (e *Edit) place(d *Document) error {
	e.Type = strings.ToLower(strings.TrimSpace(e.Type))
	fresh := unixLines(e.NewText)
	if err := e.check(d, fresh); err != nil {
		return err
	}
	if e.Type == add && strings.TrimSpace(d.text) == "" {
		e.splices = []splice{d.insertAfter(managed.Span{End: len(d.text)}, fresh)}
		return nil
	}
	e.splices = nil
	for i, anchor := range e.anchors() {
		at, err := d.find(unixLines(anchor))
		if err != nil {
			return err
		}
		next := splice{at, fresh}
		switch {
		case e.Type == add:
			next = d.insertAfter(at, fresh)
		case e.Type == remove || i > 0:
			next = splice{Span: d.withItsLine(at)}
		case strings.HasSuffix(d.text[:at.End], "\n") && !strings.HasSuffix(fresh, "\n"):
			next.text += "\n" // or it would run into the next line
		}
		if slices.ContainsFunc(e.splices, func(s splice) bool { return s.overlaps(next.Span) }) {
			return errors.New("the texts to merge overlap")
		}
		if slices.ContainsFunc(d.protected, next.overlaps) {
			return errors.New("it would change a managed block")
		}
		e.splices = append(e.splices, next)
	}
	if !d.keepsBlocks([]Edit{*e}) {
		return errors.New("it would break a managed block")
	}
	return nil
}

func (e Edit) check(d *Document, fresh string) error {
	const telling = 50
	blank := strings.TrimSpace(fresh) == ""
	switch old := unixLines(e.OldText); {
	case !slices.Contains([]string{strengthen, add, remove, merge}, e.Type):
		return fmt.Errorf("%q is no type of edit", e.Type)
	case strings.Contains(strings.ToLower(strings.Join(append(e.anchors(), fresh), "\n")), redact.Mask):
		return errors.New("it holds a redaction mask")
	case e.Type == remove:
		return nil
	case blank:
		return errors.New("it has no new text")
	case e.Type == merge && len(e.MergeSources) < 2:
		return errors.New("a merge needs two texts")
	case managed.HasMarker(fresh):
		return errors.New("its new text holds a managed block's marker")
	case text.Printable(fresh) != fresh: // the review would not show them
		return errors.New("its new text holds control characters")
	case e.Type == add && d.hasLines(fresh):
		return errors.New("the file already says that")
	case e.Type == strengthen && (fresh == old || strings.Contains(fresh, old) && strings.Contains(d.text, fresh)):
		return errors.New("the file already says that")
	case e.Type == strengthen && len(old) > telling && strings.Count(fresh, old[:telling]) > strings.Count(old, old[:telling]):
		return errors.New("its new text repeats the old one twice")
	}
	return nil
}

// ruleStart is a line break before a new item, heading or paragraph.
var ruleStart = text.Pattern(`\n(?:\s*\n|(?:[-*+]|\d+[.)]|#+)[ \t])`)

// addsRule also holds for an edit of another type that leaves more rules than it found.
func (e Edit) addsRule() bool {
	count := func(s string) int { return 1 + len(ruleStart().FindAllString(strings.TrimSpace(unixLines(s)), -1)) }
	replaced := 0
	for _, anchor := range e.anchors() {
		replaced += count(anchor)
	}
	return e.Type == add || e.Type != remove && count(e.NewText) > replaced
}

func unixLines(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// clashes reports whether two edits change the same text, or add the same.
func (e Edit) clashes(other Edit) bool {
	return e.Type == add && other.Type == add && gist(e.NewText) == gist(other.NewText) || slices.ContainsFunc(e.splices, func(a splice) bool {
		return slices.ContainsFunc(other.splices, func(b splice) bool { return a.overlaps(b.Span) })
	})
}

// gist is a text without its case, spacing and typographic quotes.
func gist(s string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`).Replace(s)), " "))
}
