package words

import (
	"strings"
	"testing"
)

func TestWordsAreCutAndStemmed(t *testing.T) {
	t.Parallel()
	parts := func(name string) string { return strings.Join(IdentifierParts(name), " ") }
	for _, c := range []struct {
		change   func(string) string
		in, want string
	}{
		{Stem, "mocks", "mock"}, {Stem, "mocked", "mock"}, {Stem, "mocking", "mock"},
		{Stem, "queries", "query"}, {Stem, "stopped", "stop"}, {Stem, "called", "call"},
		{Stem, "caches", "cach"}, {Stem, "cache", "cach"}, {Stem, "class", "class"}, {Stem, "status", "status"},
		{Stem, "speed", "speed"}, {Stem, "string", "string"}, {Stem, "utf8s", "utf8s"},
		{SharedStart, "queries", "quer"}, {SharedStart, "migration", "migr"}, {SharedStart, "use", "use"},
		{parts, "readHTTPBody", "read HTTP Body"}, {parts, "max_age", "max _ age"}, {parts, "Plain", ""},
		{Spaced, "ｘ整数", "x 整  数 "}, {Spaced, "plain text", "plain text"},
	} {
		if got := c.change(c.in); got != c.want {
			t.Errorf("%q gives %q, want %q", c.in, got, c.want)
		}
	}
}

func TestLikeness(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		a, b string
		want float64
	}{
		{"a b", "a b", 1}, {"a b c d", "b d e f", 0.5}, {"a", "a b c d", 0.5}, {"a", "b", 0}, {"", "b", 0},
	} {
		a, b := strings.Fields(c.a), strings.Fields(c.b)
		if got := Likeness(Shared(a, b), len(a), len(b)); got != c.want {
			t.Errorf("%q and %q: %v, want %v", c.a, c.b, got, c.want)
		}
	}
}
