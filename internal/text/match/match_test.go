package match

import (
	"maps"
	"slices"
	"testing"
)

func TestFindRanksPrefixThenWordsThenFuzzyThenBody(t *testing.T) {
	t.Parallel()
	items := []Item{
		{"nothing here", "but round in the body"},
		{"retry on unknown data", ""},
		{"totals are rounded", ""},
		{"unrelated", "unrelated"},
		{"rounding helper", ""},
	}
	want := []Hit{{4, false}, {2, false}, {1, false}, {0, true}}
	index := NewIndex(items)
	index.Find("ro") // the next query extends this one, and the last does not
	if got := index.Find(" ROUND "); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := index.Find("related un"); !slices.Equal(got, []Hit{{3, false}}) {
		t.Errorf("words in any order: got %v", got)
	}
}

func TestShortWordsDoNotMatchEverything(t *testing.T) {
	t.Parallel()
	items := []Item{
		{"the guard refuses a loop in a plan", "see guard.go, which runs first"},
		{"golden files are rounded", ""},
		{"the cache is pruned too early", "it was a long time ago that this was run"},
		{"the server starts slowly", "use go to build it, and then run it"},
		{"the tools are built twice", "each `go run` links them again"},
	}
	for query, want := range map[string][]Hit{
		"go run":     {{4, true}},
		"go build":   {{3, true}},
		"gldn rndd":  {{1, false}},
		"early ag":   {{2, true}},
		"go nowhere": nil,
	} {
		index := NewIndex(items)
		var got []Hit
		for typed := range len(query) {
			got = index.Find(query[:typed+1])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", query, got, want)
		}
	}
	if got := NewIndex(items[:3]).Find("go run"); len(got) > 0 {
		t.Errorf("parts of other words matched: %v", got)
	}
}

func TestPositionsCountRunes(t *testing.T) {
	t.Parallel()
	for query, want := range map[string][]int{"住所": {5, 6}, "İs": {0, 1}, "i所": {0, 6}} {
		if got := slices.Sorted(maps.Keys(Positions(query, "İsim 住所", false))); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", query, got, want)
		}
	}
}
