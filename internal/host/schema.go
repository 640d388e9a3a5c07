package host

import (
	"maps"
	"slices"
)

// Schema is a JSON schema. mull only writes a few, and the host checks the answers. Those that jsonschema-go
// infers from a type have nullable lists and no choices, and mending them takes more code than this file has.
type Schema map[string]any

// Object is the schema of an object that must have all its fields but the optional ones.
func Object(fields map[string]Schema, optional ...string) Schema {
	names := slices.Sorted(maps.Keys(fields))
	required := slices.DeleteFunc(names, func(name string) bool { return slices.Contains(optional, name) })
	return Schema{"type": "object", "properties": fields, "required": required}
}

// Array is the schema of a list.
func Array(item Schema) Schema { return Schema{"type": "array", "items": item} }

// String is the schema of a text, which must be one of the choices if there are any.
func String(description string, choices ...string) Schema {
	if len(choices) > 0 {
		return Schema{"type": "string", "description": description, "enum": choices}
	}
	return Schema{"type": "string", "description": description}
}
