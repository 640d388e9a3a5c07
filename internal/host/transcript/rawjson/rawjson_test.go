package rawjson

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const sample = `{"a":"x\"}\\","n": -12,"list":[1,"]",{"b":[]},null],"deep":{"er":{"yes":true}}}`

func TestGet(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ json, path, want string }{
		{sample, "a", `"x\"}\\"`},
		{sample, "n", "-12"},
		{sample, "deep er yes", "true"},
		{sample, "yes", ""},
		{sample, "list b", ""},
		{sample, "a b", ""},
		{"\n{\n  \"a\": 1\n}\n", "a", "1"},
		{`{"a":1,"a":2}`, "a", "1"},
		{`{"a":`, "a", ""},
		{"", "a", ""},
	} {
		if got := Parse(c.json).Get(strings.Fields(c.path)...); got != Value(c.want) {
			t.Errorf("%q in %s is %q, want %q", c.path, c.json, got, c.want)
		}
	}
}

func TestItems(t *testing.T) {
	t.Parallel()
	want := []Value{"1", `"]"`, `{"b":[]}`, "null"}
	if got := slices.Collect(Parse(sample).Get("list").Items()); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoTornOrJoinedLineIsWhole(t *testing.T) {
	t.Parallel()
	const next = `{"type":"user"}`
	if !IsWholeObject(sample) || IsWholeObject(sample+next) {
		t.Error("one record is whole, and two are not")
	}
	for cut := 1; cut < len(sample); cut++ {
		for _, line := range []string{sample[:cut], sample[cut:], sample[:cut] + next} {
			if IsWholeObject(line) {
				t.Errorf("%s is taken as whole", line)
			}
		}
	}
}

func FuzzAgreesWithALibrary(f *testing.F) {
	for _, seed := range []string{sample, `{}`, `{"a":"`, `{"a":[}`, `{"`, `{ "a" : 1e3 }`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		line = strings.TrimSpace(line)
		whole := IsWholeObject(line)
		var got, want []string
		for _, value := range Value(line).Members() {
			got = append(got, string(value))
		}
		if !json.Valid([]byte(line)) || !Value(line).IsObject() || strings.ContainsAny(line, "\r\n") {
			return
		}
		for _, value := range gjson.Parse(line).ForEach {
			want = append(want, value.Raw)
		}
		if !whole || !slices.Equal(got, want) {
			t.Errorf("whole: %t, members %q, want %q", whole, got, want)
		}
	})
}
