package yamldoc

import (
	"errors"
	"fmt"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"

	"mull/internal/text"
)

// These limits exist because the parser's time grows with the square of the tokens, and aliases multiply the values.
const (
	maxBytes  = 64 << 10
	maxTokens = 3000
	maxValues = 10000
)

// Parse reads a mapping whose first line is firstLine of its file.
func Parse(source string, firstLine int) (Node, error) {
	if len(source) > maxBytes {
		return Node{}, tooLarge(firstLine)
	}
	tokens := lexer.Tokenize(quoteGlobs(plainSpaces(source)))
	if len(tokens) > maxTokens {
		return Node{}, tooLarge(firstLine)
	}
	file, err := parser.Parse(tokens, 0)
	if err != nil {
		return Node{}, syntaxFault(err, firstLine)
	}
	r := &reader{linesAbove: firstLine - 1, anchors: map[string]anchor{}}
	for _, document := range file.Docs {
		if _, isDirective := document.Body.(*ast.DirectiveNode); isDirective {
			continue
		}
		root := r.read(document.Body)
		switch {
		case r.values > maxValues:
			return Node{}, tooLarge(firstLine)
		case root.Text != "" || root.Items != nil:
			return Node{}, root.Faultf(`expected lines like "name: value"`)
		case root.Fields != nil:
			return root, nil
		}
	}
	return Node{}, nil
}

func tooLarge(line int) error {
	const cause = "it has far more YAML than a person would write; the limits are %d KB and %d tokens"
	return &Fault{Line: line, Cause: fmt.Sprintf(cause, maxBytes>>10, maxTokens)}
}

func syntaxFault(err error, firstLine int) error {
	fault := &Fault{Line: firstLine, Cause: err.Error()}
	if cause, ok := errors.AsType[yaml.Error](err); ok && cause.GetToken() != nil {
		fault.Line += cause.GetToken().Position.Line - 1
		fault.Cause = cause.GetMessage()
	}
	if strings.Contains(fault.Cause, "mapping value is not allowed") {
		fault.Cause = `a text with ": " in it needs quotes, or the indentation is off`
	}
	return fault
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
		indent := strings.TrimSuffix(line, body)
		out.WriteString(strings.ReplaceAll(indent, "\t", "  ") + body)
	}
	return out.String()
}

var (
	// globLine is an item that starts with a star, or a paths field with no quotes in it.
	globLine = text.Pattern(`(?m)^ *(?:- +\*\S+ *(?:#.*)?|paths:[^"'\n]*)$`)
	glob     = text.Pattern(`([ \[,])(\*[*./][^\s,\]'{]*)`)
)

// quoteGlobs keeps a path such as **/*.ts from being read as an alias.
func quoteGlobs(source string) string {
	if !strings.Contains(source, "*") {
		return source
	}
	return globLine().ReplaceAllStringFunc(source, func(line string) string {
		return glob().ReplaceAllString(line, "$1'$2'")
	})
}

// reader turns the parser's tree into Nodes.
type reader struct {
	// linesAbove is the number of lines that the file has before its YAML.
	linesAbove int
	// values counts those read so far, with each alias counted as all that it stands for.
	values  int
	anchors map[string]anchor
}

type anchor struct {
	node   Node
	values int
}

func (r *reader) read(source ast.Node) Node {
	r.values++
	if source == nil || source.GetToken() == nil || r.values > maxValues {
		return Node{}
	}
	n := Node{Line: source.GetToken().Position.Line + r.linesAbove}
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
		field.Key = keyOf(field.written)
		field.Line = n.Line
		n.Fields = []Node{field}
	case *ast.SequenceNode:
		for _, item := range source.Values {
			n.Items = append(n.Items, r.read(item))
		}
	case *ast.AnchorNode:
		before := r.values
		n = r.read(source.Value)
		r.anchors[source.Name.GetToken().Value] = anchor{node: n, values: r.values - before}
	case *ast.AliasNode:
		name := source.Value.GetToken().Value
		if known, ok := r.anchors[name]; ok {
			r.values += known.values
			return known.node
		}
		n.Text = "*" + name // No anchor has that name, so it is a text that starts with a star.
	case *ast.TagNode:
		return r.read(source.Value)
	case *ast.LiteralNode:
		n.Text = strings.TrimSpace(source.Value.Value)
	case *ast.NullNode, *ast.CommentGroupNode:
		// These have no value.
	default:
		n.Text = strings.TrimSpace(source.GetToken().Value)
	}
	return n
}
