// Package yamldoc reads YAML that people edit by hand, and changes it without disturbing the rest.
// Values stay as they were written, so that a commit such as 0123e45 is no number.
package yamldoc

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"

	"mull/internal/text"
)

// Node is a text, a list or a mapping. The zero Node is an absent value.
type Node struct {
	// Key is set for a field of a mapping: in lower case, with underscores.
	Key, Text     string
	Items, Fields []Node
	Line          int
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
	return &Fault{n.Line, fmt.Sprintf(format, args...)}
}

// The parser's time grows with the square of the tokens, and aliases multiply the values.
const (
	mostBytes  = 64 << 10
	mostTokens = 3000
	mostValues = 10000
)

// Parse reads a mapping whose first line is firstLine of its file.
func Parse(source string, firstLine int) (Node, error) {
	tooMuch := &Fault{firstLine, fmt.Sprintf("it has far more YAML than a person would write; the limits are %d KB and %d tokens", mostBytes>>10, mostTokens)}
	if len(source) > mostBytes {
		return Node{}, tooMuch
	}
	tokens := lexer.Tokenize(quotedGlobs(plainSpaces(source)))
	if len(tokens) > mostTokens {
		return Node{}, tooMuch
	}
	file, err := parser.Parse(tokens, 0)
	if err != nil {
		fault := &Fault{firstLine, err.Error()}
		if cause, ok := errors.AsType[yaml.Error](err); ok && cause.GetToken() != nil {
			fault = &Fault{cause.GetToken().Position.Line + firstLine - 1, cause.GetMessage()}
		}
		if strings.Contains(fault.Cause, "mapping value is not allowed") {
			fault.Cause = `a text with ": " in it needs quotes, or the indentation is off`
		}
		return Node{}, fault
	}
	r := &reader{offset: firstLine - 1, anchors: map[string]anchor{}}
	for _, document := range file.Docs {
		if _, isDirective := document.Body.(*ast.DirectiveNode); isDirective {
			continue
		}
		switch root := r.read(document.Body); {
		case r.values > mostValues:
			return Node{}, tooMuch
		case root.Text != "" || root.Items != nil:
			return Node{}, root.Faultf(`expected lines like "name: value"`)
		case root.Fields != nil:
			return root, nil
		}
	}
	return Node{}, nil
}

// plainSpaces accepts the indentation that an editor's Tab key makes, and the no-break spaces of a web page.
func plainSpaces(source string) string {
	source = strings.ReplaceAll(source, "\u00a0", " ")
	if !strings.Contains(source, "\t") {
		return source
	}
	var out strings.Builder
	for line := range strings.Lines(source) {
		body := strings.TrimLeft(line, " \t")
		out.WriteString(strings.ReplaceAll(line[:len(line)-len(body)], "\t", "  ") + body)
	}
	return out.String()
}

var (
	globLine = text.Pattern(`(?m)^ *(?:- +\*\S+ *(?:#.*)?|paths:[^"'\n]*)$`)
	glob     = text.Pattern(`([ \[,])(\*[*./][^\s,\]'{]*)`)
)

// quotedGlobs keeps a path such as **/*.ts from being read as an alias.
func quotedGlobs(source string) string {
	if !strings.Contains(source, "*") {
		return source
	}
	return globLine().ReplaceAllStringFunc(source, func(line string) string { return glob().ReplaceAllString(line, "$1'$2'") })
}

type reader struct {
	offset, values int
	anchors        map[string]anchor
}

type anchor struct {
	Node
	values int
}

func (r *reader) read(source ast.Node) (n Node) {
	if r.values++; source == nil || source.GetToken() == nil || r.values > mostValues {
		return n
	}
	n.Line = source.GetToken().Position.Line + r.offset
	switch source := source.(type) {
	case *ast.MappingNode:
		for _, pair := range source.Values {
			n.Fields = append(n.Fields, r.read(pair).Fields...)
		}
	case *ast.MappingValueNode:
		field := r.read(source.Value)
		if source.Key.IsMergeKey() {
			return field
		}
		field.written = r.read(source.Key).Text
		field.Key, field.Line = keyOf(field.written), n.Line
		n.Fields = []Node{field}
	case *ast.SequenceNode:
		for _, item := range source.Values {
			n.Items = append(n.Items, r.read(item))
		}
	case *ast.AnchorNode:
		before := r.values
		n = r.read(source.Value)
		r.anchors[source.Name.GetToken().Value] = anchor{n, r.values - before}
	case *ast.AliasNode:
		name := source.Value.GetToken().Value
		if known, ok := r.anchors[name]; ok {
			r.values += known.values
			return known.Node
		}
		n.Text = "*" + name // no anchor has that name
	case *ast.TagNode:
		return r.read(source.Value)
	case *ast.LiteralNode:
		n.Text = strings.TrimSpace(source.Value.Value)
	case *ast.NullNode, *ast.CommentGroupNode:
	default:
		n.Text = strings.TrimSpace(source.GetToken().Value)
	}
	return n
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

// List reads a list of texts, or one text with commas. An item that reads as a mapping counts as the text "name: value".
func (n Node) List() (texts []string) {
	items := n.Items
	if items == nil {
		items = []Node{{Fields: n.Fields}}
		for part := range strings.SplitSeq(n.Text, ",") {
			items = append(items, Node{Text: strings.TrimSpace(part)})
		}
	}
	for _, item := range items {
		if item.Text != "" {
			texts = append(texts, item.Text)
		}
		if item.Items != nil { // such as a [[wiki link]]
			texts = append(texts, item.List()...)
		}
		for _, field := range item.Fields {
			for _, value := range append([]Node{field}, field.Items...) {
				if value.Text != "" {
					texts = append(texts, field.written+": "+value.Text)
				}
			}
		}
	}
	return texts
}
