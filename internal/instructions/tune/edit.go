package tune

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/text"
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
	// proposed is the edit as it came, once the user has reworded it. refused is a wording of theirs that failed a check.
	proposed *Edit
	refused  string
}

// Quote is a piece of evidence. mull fills in where it found it.
type Quote struct {
	Quote   string `json:"quote"`
	Session string `json:"session,omitempty"`
	Line    int    `json:"line,omitempty"`
	// Source is the label of a file, command or URL.
	Source string `json:"source,omitempty"`
	// Lasting is set if the words state a rule as holding for later work.
	Lasting bool `json:"lasting,omitempty"`
}

// Where names the quote's place, for people.
func (q Quote) Where() string {
	switch {
	case q.Session == "":
		return q.Source
	case q.Lasting:
		return "session " + text.ShortID(q.Session) + ", stated as lasting"
	}
	return "session " + text.ShortID(q.Session)
}

// Quotes may be written as one or a list, each a text or an object.
type Quotes []Quote

// UnmarshalJSON takes any of those forms.
func (q *Quotes) UnmarshalJSON(data []byte) error {
	for _, item := range gjson.ParseBytes(data).Array() {
		*q = append(*q, Quote{
			Quote:   cmp.Or(item.Str, item.Get("quote").Str, item.Get("text").Str),
			Session: item.Get("session").Str,
			Line:    int(item.Get("line").Int()),
			Source:  item.Get("source").Str,
		})
	}
	return nil
}

// ParseEdits reads a saved proposal, and returns its edits and the file that it was for, if it says.
func ParseEdits(data []byte) (edits []Edit, target string, err error) {
	doc, err := jsondoc.Parse(data)
	if err != nil {
		return nil, "", err
	}
	if !doc.Get("edits").IsArray() {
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

// anchors are the passages of the file that the edit is placed by.
func (e Edit) anchors() []string {
	switch e.Type {
	case add:
		return []string{e.AfterText}
	case merge:
		return e.MergeSources
	}
	return []string{e.OldText}
}

// Describe names the edit in a few words.
func (e Edit) Describe() string {
	words := text.Line(strings.TrimSpace(cmp.Or(e.NewText, e.OldText)))
	return fmt.Sprintf("%s %q", text.Line(e.Type), text.Clip(words, 50))
}

// Heading is the edit's type and place.
func (e Edit) Heading() string {
	heading := e.Type
	if section := text.Line(strings.TrimLeft(e.Section, "# ")); section != "" {
		heading += " in " + section
	}
	if e.IsReworded() {
		heading += ", in your words"
	}
	return heading
}
