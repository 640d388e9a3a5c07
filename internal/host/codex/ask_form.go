package codex

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"mull/internal/files/jsondoc"
)

// form is as much of a JSON schema as mull's questions use.
type form struct {
	Type        string          `json:"type"`
	Description string          `json:"description"`
	Choices     []any           `json:"enum"`
	Item        *form           `json:"items"`
	Fields      map[string]form `json:"properties"`
	Required    []string        `json:"required"`
}

func formOf(schema any) (form, error) {
	var f form
	err := json.Unmarshal(jsondoc.Marshal(schema), &f)
	return f, err
}

// strict returns the schema as the API takes it: every field is required, so an optional one may be null.
func (f form) strict() map[string]any {
	schema := map[string]any{"type": f.Type}
	if f.Description != "" {
		schema["description"] = f.Description
	}
	if len(f.Choices) > 0 {
		schema["enum"] = f.Choices
	}
	if f.Item != nil {
		schema["items"] = f.Item.strict()
	}
	if f.Type != "object" {
		return schema
	}
	fields := map[string]any{}
	for name, field := range f.Fields {
		fields[name] = field.strict()
		if !slices.Contains(f.Required, name) {
			fields[name] = map[string]any{"anyOf": []any{fields[name], map[string]any{"type": "null"}}}
		}
	}
	schema["properties"] = fields
	schema["required"] = append([]string{}, slices.Sorted(maps.Keys(fields))...)
	schema["additionalProperties"] = false
	return schema
}

// decode checks a reply first, since Codex passes on whatever the model says.
func (f form) decode(reply string, answer any) error {
	var value any
	if json.Unmarshal([]byte(reply), &value) != nil {
		return errors.New("it is not JSON")
	}
	if err := f.check("the answer", value); err != nil {
		return err
	}
	return json.Unmarshal([]byte(reply), answer)
}

func (f form) check(name string, value any) error {
	if kind := typeOf(value); kind != f.Type && (kind != "number" || f.Type != "integer") {
		return fmt.Errorf("%s is not of the type %s", name, f.Type)
	}
	if len(f.Choices) > 0 && !slices.Contains(f.Choices, value) {
		return fmt.Errorf("%s is none of %v", name, f.Choices)
	}
	items, _ := value.([]any)
	for _, item := range items {
		if f.Item == nil {
			break
		}
		if err := f.Item.check("an item of "+name, item); err != nil {
			return err
		}
	}
	members, _ := value.(map[string]any)
	for _, field := range slices.Sorted(maps.Keys(f.Fields)) {
		if members[field] == nil && !slices.Contains(f.Required, field) {
			continue
		}
		if err := f.Fields[field].check(field, members[field]); err != nil {
			return err
		}
	}
	return nil
}

func typeOf(value any) string {
	switch value.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case float64:
		return "number"
	case bool:
		return "boolean"
	}
	return "null"
}
