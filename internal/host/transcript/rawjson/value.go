// Package rawjson walks JSON without decoding it. It is how every transcript is read.
//
// Most of a transcript is tool output that nothing looks at. The libraries check or unescape each
// byte of it, whereas this package jumps from quote to quote. A cold index of 60 MB takes 0.65 s of
// CPU this way, 0.97 s with gjson alone and 0.99 s with jsontext, and either would miss the target
// in the benchmark. Only the finding of values is done by hand: gjson decodes those that are asked for.
package rawjson

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// Value is one JSON value as it is written, with no space around it. A missing value is "".
// Asking a value for something that it does not hold gives the zero result, and never an error.
type Value string

// Parse takes text that should be JSON. It checks nothing.
func Parse(text string) Value { return Value(strings.TrimSpace(text)) }

// Exists reports whether there is a value, which may be null.
func (v Value) Exists() bool { return v != "" }

// IsTrue reports whether the value is the literal true.
func (v Value) IsTrue() bool { return v == "true" }

// IsList reports whether the value is a list.
func (v Value) IsList() bool { return strings.HasPrefix(string(v), "[") }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return strings.HasPrefix(string(v), "{") }

// Text decodes a string. It is "" for any other value.
func (v Value) Text() string { return gjson.Parse(string(v)).Str }

// Int decodes a number.
func (v Value) Int() int64 { return gjson.Parse(string(v)).Int() }

// ID decodes an id, which may be written as a string or as a number.
func (v Value) ID() string { return gjson.Parse(string(v)).String() }

// Get returns an object's member. Each further name leads one object deeper.
func (v Value) Get(names ...string) Value {
	for _, name := range names {
		v = v.member(name)
	}
	return v
}

func (v Value) member(wanted string) Value {
	for name, value := range v.Members() {
		if name == wanted {
			return value
		}
	}
	return ""
}

// Members yields an object's names and values.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsObject() {
			return
		}
		name, rest := cutValue(string(v[1:]))
		for name != "" {
			var value string
			value, rest = cutValue(rest)
			if !yield(decodeName(name), Value(value)) {
				return
			}
			name, rest = cutValue(rest)
		}
	}
}

// decodeName spares the usual name, which has no escapes, a call of the decoder.
func decodeName(quoted string) string {
	if strings.Contains(quoted, `\`) {
		return Value(quoted).Text()
	}
	return strings.Trim(quoted, `"`)
}

// Items yields a list's values.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsList() {
			return
		}
		item, rest := cutValue(string(v[1:]))
		for item != "" && yield(Value(item)) {
			item, rest = cutValue(rest)
		}
	}
}

// Object holds the members of an object, so that several can be looked up after one pass over it.
type Object []member

type member struct {
	name  string
	value Value
}

// Object finds all the value's members.
func (v Value) Object() Object {
	object := make(Object, 0, 8)
	for name, value := range v.Members() {
		object = append(object, member{name, value})
	}
	return object
}

// Get returns a member.
func (o Object) Get(name string) Value {
	for _, member := range o {
		if member.name == name {
			return member.value
		}
	}
	return ""
}

// Text decodes a member that is a string.
func (o Object) Text(name string) string { return o.Get(name).Text() }
