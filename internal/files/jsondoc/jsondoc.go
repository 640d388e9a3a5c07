// Package jsondoc edits JSON objects that other programs also own.
//
// A Doc keeps the order of keys and the fields that mull does not know, and is saved in the layout
// of JavaScript's JSON.stringify(v, null, 2). A Source keeps every byte that an edit does not touch.
package jsondoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"mull/internal/text"
)

// Doc is a valid JSON object. Its methods return a changed copy.
type Doc string

// Empty is the object with no fields.
const Empty Doc = "{}"

// ErrBlank is Parse's answer to a file with nothing in it.
var ErrBlank = errors.New("the file is empty")

// Parse checks that data is one JSON object. Errors name the line.
func Parse(data []byte) (Doc, error) {
	data, err := text.Decode(data)
	if err != nil {
		return "", err
	}
	return parseText(data)
}

func parseText(data []byte) (Doc, error) {
	trimmed := bytes.TrimSpace(data)
	if len(trimmed) == 0 {
		return "", ErrBlank
	}
	if !json.Valid(data) {
		return "", syntaxError(data)
	}
	if trimmed[0] != '{' {
		return "", errors.New("it holds JSON, but not an object")
	}
	return Doc(trimmed), nil
}

func syntaxError(data []byte) error {
	err := json.Unmarshal(data, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:max(0, syntax.Offset-1)], []byte("\n"))
		return fmt.Errorf("invalid JSON on line %d: %w", line, err)
	}
	return fmt.Errorf("invalid JSON: %w", err)
}

// Get returns the value at a gjson path.
func (d Doc) Get(path string) gjson.Result { return gjson.Get(string(d), path) }

// Set replaces the value at path in place, or adds it last.
func (d Doc) Set(path string, value any) Doc {
	return must(sjson.SetRaw(string(d), path, string(Marshal(value))))
}

// SetField is Set for a top-level field whose name comes from outside, and so is not a path.
func (d Doc) SetField(name string, value any) Doc {
	newMember := string(Marshal(name)) + ":" + string(Marshal(value))
	var members []string
	placed := false
	for key, existing := range gjson.Parse(string(d)).ForEach {
		if key.Str != name {
			members = append(members, key.Raw+":"+existing.Raw)
		} else if !placed {
			members = append(members, newMember)
			placed = true
		}
	}
	if !placed {
		members = append(members, newMember)
	}
	return Doc("{" + strings.Join(members, ",") + "}")
}

// Delete removes the value at path, if there is one.
func (d Doc) Delete(path string) Doc {
	return must(sjson.Delete(string(d), path))
}

// must guards against a malformed path, which is a fault in the calling code.
func must(doc string, err error) Doc {
	if err != nil {
		panic(fmt.Sprintf("jsondoc: %v", err))
	}
	return Doc(doc)
}

// MarshalJSON lets a Doc be a value inside another.
func (d Doc) MarshalJSON() ([]byte, error) { return []byte(d), nil }

// Marshal encodes plain data on one line, leaving <, > and & as they are.
func Marshal(value any) []byte { return encode(value, "") }

// Indent is Marshal with two-space indentation. There is no final newline.
func Indent(value any) []byte { return encode(value, "  ") }

func encode(value any, indent string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Sprintf("jsondoc: %T is not plain data: %v", value, err))
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}
