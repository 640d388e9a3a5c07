// Package yamldoc reads YAML that people edit by hand, and changes it without disturbing the rest.
// Values stay as they were written, so that a commit such as 0123e45 is no number.
package yamldoc

import (
	"fmt"
	"slices"
	"strings"
)

// Node is a text, a list or a mapping. The zero Node is an absent value.
type Node struct {
	// Key is set for a field of a mapping: in lower case, with underscores.
	Key string
	// At most one of Text, Items and Fields is set.
	Text   string
	Items  []Node
	Fields []Node
	Line   int
	// written is the key as it stands in the file.
	written string
}

// Fault is a mistake at a line.
type Fault struct {
	Line  int
	Cause string
}

func (f *Fault) Error() string { return fmt.Sprintf("line %d: %s", f.Line, f.Cause) }

// Faultf is a mistake in the node's value.
func (n Node) Faultf(format string, args ...any) error {
	return &Fault{Line: n.Line, Cause: fmt.Sprintf(format, args...)}
}

var underscores = strings.NewReplacer("-", "_", " ", "_")

func keyOf(written string) string {
	return underscores.Replace(strings.ToLower(strings.Trim(written, ` "'`)))
}

// Get returns the last field that has one of the names.
func (n Node) Get(names ...string) Node {
	for _, field := range slices.Backward(n.Fields) {
		if slices.Contains(names, field.Key) {
			return field
		}
	}
	return Node{}
}

// Single refuses a list or a mapping in a field that takes one value.
func (n Node) Single(names ...string) error {
	for _, name := range names {
		if field := n.Get(name); field.Items != nil || field.Fields != nil {
			return field.Faultf("%s takes a single value", name)
		}
	}
	return nil
}

// List reads a list of texts, or one text with commas.
// An item that reads as a mapping counts as the text "name: value".
func (n Node) List() []string {
	var texts []string
	if n.Items == nil {
		texts = n.fieldTexts()
		for part := range strings.SplitSeq(n.Text, ",") {
			if trimmed := strings.TrimSpace(part); trimmed != "" {
				texts = append(texts, trimmed)
			}
		}
	}
	for _, item := range n.Items {
		if item.Text != "" {
			texts = append(texts, item.Text)
		}
		if item.Items != nil { // A [[wiki link]] reads as a list in a list.
			texts = append(texts, item.List()...)
		}
		texts = append(texts, item.fieldTexts()...)
	}
	return texts
}

// fieldTexts returns "name: value" for each field's text, or for each of its items.
func (n Node) fieldTexts() []string {
	var texts []string
	for _, field := range n.Fields {
		for _, value := range append([]Node{field}, field.Items...) {
			if value.Text != "" {
				texts = append(texts, field.written+": "+value.Text)
			}
		}
	}
	return texts
}
