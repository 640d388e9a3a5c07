package jsondoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/userfile"
)

// Source is the text of a JSON file that a person looks after. Edits follow its indentation and
// line ends, and leave every other byte alone, so adding and then removing restores it.
// A path is a list of keys, with array indexes in decimal.
//
// The layout is done by hand because hujson has none to offer: its Patch adds a member without a line
// of its own and can drop a CR, and its Format rewrites the whole file. To find one key in
// a file of 1 MB, it also allocates 41 MB against 10 MB here.
type Source string

// EmptySource is what a blank or missing file counts as.
const EmptySource Source = "{}\n"

// SourceOf checks that a file holds a JSON object that can be edited in place. Its WithText saves the result.
func SourceOf(file userfile.File) (Source, error) {
	content, err := file.Text()
	if err != nil {
		return "", err
	}
	doc, err := parseText([]byte(content))
	if errors.Is(err, ErrBlank) {
		return EmptySource, nil
	}
	if err != nil {
		return "", err
	}
	return Source(content), checkKeysAreUnique(gjson.Parse(string(doc)))
}

// checkKeysAreUnique matters because readers disagree about which of two equal keys counts.
func checkKeysAreUnique(value gjson.Result) error {
	if !value.IsObject() && !value.IsArray() {
		return nil
	}
	seen := map[string]bool{}
	for key, child := range value.ForEach {
		if value.IsObject() && seen[key.Str] {
			return fmt.Errorf("the key %q appears twice in one object", key.Str)
		}
		seen[key.Str] = true
		if err := checkKeysAreUnique(child); err != nil {
			return err
		}
	}
	return nil
}

// item is a member of an object or an element of an array.
type item struct {
	// name is the key, or the index in decimal.
	name string
	// start is the offset of the key if there is one, and otherwise of the value.
	start int
	value gjson.Result
}

func (it item) valueStart() int { return it.value.Index }
func (it item) end() int        { return it.value.Index + len(it.value.Raw) }

func (it item) children() []item {
	if !it.value.IsObject() && !it.value.IsArray() {
		return nil
	}
	var items []item
	for key, value := range it.value.ForEach {
		if it.value.IsObject() {
			items = append(items, item{name: key.Str, start: key.Index, value: value})
		} else {
			items = append(items, item{name: strconv.Itoa(len(items)), start: value.Index, value: value})
		}
	}
	return items
}

func indexOf(items []item, name string) int {
	return slices.IndexFunc(items, func(it item) bool { return it.name == name })
}

func (s Source) root() item {
	start := strings.IndexByte(string(s), '{')
	end := strings.LastIndexByte(string(s), '}') + 1
	value := gjson.Parse(string(s[start:end]))
	value.Index = start // gjson counts the children's offsets from here.
	return item{start: start, value: value}
}

func (s Source) find(path []string) (item, bool) {
	current := s.root()
	for _, name := range path {
		children := current.children()
		at := indexOf(children, name)
		if at < 0 {
			return item{}, false
		}
		current = children[at]
	}
	return current, true
}

// Get returns the value at path, which may not exist.
func (s Source) Get(path ...string) gjson.Result {
	found, _ := s.find(path)
	return found.value
}

// IsEmpty reports whether the value at path is {} or [], as Remove leaves one.
func (s Source) IsEmpty(path ...string) bool {
	raw := s.Get(path...).Raw
	return raw == "{}" || raw == "[]"
}

// Put sets the member at path, creating the objects above it.
func (s Source) Put(value any, path ...string) Source {
	if found, ok := s.find(path); ok {
		return s.splice(found.valueStart(), found.end(), s.format(value, s.indentAt(found.start)))
	}
	parent, name := splitPath(path)
	if !s.Get(parent...).IsObject() {
		s = s.Put(Empty, parent...)
	}
	return s.insert(parent, string(Marshal(name))+": ", value)
}

// Append adds an element to the array at path, creating it.
func (s Source) Append(value any, path ...string) Source {
	if !s.Get(path...).IsArray() {
		s = s.Put([]any{}, path...)
	}
	return s.insert(path, "", value)
}

// insert adds a last child to the object or array at path. The label is its key and colon, or "" in an array.
func (s Source) insert(path []string, label string, value any) Source {
	container, _ := s.find(path)
	children := container.children()
	if len(children) > 0 {
		last := children[len(children)-1]
		if !s[container.valueStart():last.start].hasLineEnd() {
			return s.splice(last.end(), last.end(), ", "+label+string(Marshal(value)))
		}
		return s.splice(last.end(), last.end(), ","+s.onNewLine(s.indentAt(last.start), label, value))
	}

	closing := container.end() - 1
	// A file on one line stays so, unless it is an empty object with no layout to follow.
	if len(path) > 0 && !Source(s.root().value.Raw).hasLineEnd() {
		return s.splice(closing, closing, label+string(Marshal(value)))
	}
	indent := s.indentAt(container.start)
	content := s.onNewLine(indent+s.indentUnit(), label, value) + s.lineEnd() + indent
	return s.splice(container.valueStart()+1, closing, content)
}

// Remove deletes the member or element at path, if there is one.
func (s Source) Remove(path ...string) Source {
	parent, name := splitPath(path)
	container, _ := s.find(parent)
	children := container.children()
	at := indexOf(children, name)
	switch {
	case at < 0:
		return s
	case len(children) == 1:
		return s.splice(container.valueStart()+1, container.end()-1, "")
	case at == 0:
		return s.splice(children[0].start, children[1].start, "")
	default:
		return s.splice(children[at-1].end(), children[at].end(), "")
	}
}

func splitPath(path []string) (parent []string, name string) {
	return path[:len(path)-1], path[len(path)-1]
}

func (s Source) splice(start, end int, replacement string) Source {
	return s[:start] + Source(replacement) + s[end:]
}

func (s Source) hasLineEnd() bool { return strings.Contains(string(s), "\n") }

func (s Source) lineEnd() string {
	if strings.Contains(string(s), "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// indentAt returns the indentation of the line that the offset is in.
func (s Source) indentAt(offset int) string {
	before := string(s[:offset])
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return strings.TrimSuffix(line, strings.TrimLeft(line, " \t"))
}

// indentUnit is the indentation of the first member, or two spaces if it has none.
func (s Source) indentUnit() string {
	if members := s.root().children(); len(members) > 0 && s.indentAt(members[0].start) != "" {
		return s.indentAt(members[0].start)
	}
	return "  "
}

func (s Source) onNewLine(indent, label string, value any) string {
	return s.lineEnd() + indent + label + s.format(value, indent)
}

// format lays out a value that starts in a line with that indentation.
func (s Source) format(value any, indent string) string {
	var out bytes.Buffer
	_ = json.Indent(&out, Marshal(value), indent, s.indentUnit()) // What Marshal returns is valid.
	return strings.ReplaceAll(out.String(), "\n", s.lineEnd())
}
