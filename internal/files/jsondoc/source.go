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
)

// Source is a JSON file that a person looks after. Edits follow its indentation and
// line ends, and leave every other byte alone; adding and then removing restores it.
// A path is a list of keys, with array indexes in decimal.
type Source string

// ParseSource checks that data is a JSON object that can be edited in place. A blank file is an empty one.
func ParseSource(data []byte) (Source, error) {
	doc, err := Parse(data)
	switch {
	case errors.Is(err, ErrBlank):
		return "{}\n", nil
	case err != nil:
		return "", err
	case bytes.IndexByte(data, 0) >= 0:
		return "", errors.New("it is UTF-16; save it as UTF-8")
	}
	return Source(data), findRepeatedKey(gjson.Parse(string(doc)))
}

// findRepeatedKey matters because readers disagree about which of the two counts.
func findRepeatedKey(value gjson.Result) (err error) {
	if !value.IsObject() && !value.IsArray() {
		return nil
	}
	seen := map[string]bool{}
	value.ForEach(func(key, child gjson.Result) bool {
		if err = findRepeatedKey(child); value.IsObject() && seen[key.Str] {
			err = fmt.Errorf("the key %q appears twice in one object", key.Str)
		}
		seen[key.Str] = true
		return err == nil
	})
	return err
}

// item is a member or an element. It starts at its key, if it has one.
type item struct {
	name       string
	start, end int
	value      gjson.Result
}

func (s Source) root() item {
	start, end := strings.IndexByte(string(s), '{'), strings.LastIndexByte(string(s), '}')+1
	value := gjson.Parse(string(s[start:end]))
	value.Index = start
	return item{"", start, end, value}
}

func (it item) children() []item {
	var items []item
	if it.value.IsObject() || it.value.IsArray() {
		it.value.ForEach(func(key, value gjson.Result) bool {
			child := item{strconv.Itoa(len(items)), value.Index, value.Index + len(value.Raw), value}
			if it.value.IsObject() {
				child.name, child.start = key.Str, key.Index
			}
			items = append(items, child)
			return true
		})
	}
	return items
}

func (s Source) find(path []string) (item, bool) {
	current := s.root()
	for _, name := range path {
		children := current.children()
		at := slices.IndexFunc(children, func(child item) bool { return child.name == name })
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

// Put sets the member at path, creating the objects above it.
func (s Source) Put(value any, path ...string) Source {
	if found, ok := s.find(path); ok {
		return s[:found.value.Index] + s.format(value, s.indentAt(found.start)) + s[found.end:]
	}
	parent, name := path[:len(path)-1], path[len(path)-1]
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

func (s Source) insert(path []string, label string, value any) Source {
	container, _ := s.find(path)
	outer, children := s.indentAt(container.start), container.children()
	if len(children) == 0 && len(path) > 0 && !strings.Contains(s.root().value.Raw, "\n") { // a file on one line stays so
		return s[:container.end-1] + Source(label+string(Marshal(value))) + s[container.end-1:]
	} else if len(children) == 0 {
		inner := outer + s.indentUnit()
		return s[:container.value.Index+1] + Source(s.newline()+inner+label) + s.format(value, inner) + Source(s.newline()+outer) + s[container.end-1:]
	}
	last := children[len(children)-1]
	if !strings.Contains(string(s[container.value.Index:last.start]), "\n") {
		return s[:last.end] + Source(", "+label+string(Marshal(value))) + s[last.end:]
	}
	inner := s.indentAt(last.start)
	return s[:last.end] + Source(","+s.newline()+inner+label) + s.format(value, inner) + s[last.end:]
}

// Remove deletes the member or element at path, if there is one.
func (s Source) Remove(path ...string) Source {
	container, _ := s.find(path[:len(path)-1])
	children := container.children()
	at := slices.IndexFunc(children, func(child item) bool { return child.name == path[len(path)-1] })
	switch {
	case at < 0:
		return s
	case len(children) == 1:
		return s[:container.value.Index+1] + s[container.end-1:]
	case at == 0:
		return s[:children[0].start] + s[children[1].start:]
	}
	return s[:children[at-1].end] + s[children[at].end:]
}

func (s Source) newline() string {
	if strings.Contains(string(s), "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (s Source) indentAt(offset int) string {
	line := string(s[strings.LastIndexByte(string(s[:offset]), '\n')+1 : offset])
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (s Source) indentUnit() string {
	if members := s.root().children(); len(members) > 0 && s.indentAt(members[0].start) != "" {
		return s.indentAt(members[0].start)
	}
	return "  "
}

func (s Source) format(value any, indent string) Source {
	var out bytes.Buffer
	_ = json.Indent(&out, Marshal(value), indent, s.indentUnit())
	return Source(strings.ReplaceAll(out.String(), "\n", s.newline()))
}
