package seeds

import (
	"slices"
	"strings"
	"testing"
	"time"

	"mull/internal/files/jsondoc"
)

func FuzzSeed(f *testing.F) {
	f.Add("\ufeff" + `{"id": "seed-1700000000000-abc", "title": "T", "rationale": "r", "anchors": [{"path": "a", "line_start": 2}], "ttl_hours": 72, "expansions": [{"timestamp": "x", "conclusion": "c"}], "status": "archived"}`)
	f.Fuzz(func(t *testing.T, file string) {
		doc, err := jsondoc.Parse([]byte(file))
		if err != nil {
			return
		}
		if seed, err := parseSeed(doc); err == nil {
			listed, err := jsondoc.Parse([]byte(seed.Listed(time.Now())))
			if err != nil || listed.Get("id").Str != seed.ID || seed.ShortID() == "" {
				t.Fatalf("%q is listed as %s: %v", seed.ID, listed, err)
			}
		}
	})
}

func FuzzEditedSeed(f *testing.F) {
	f.Add("Title: \"a\\tb\"\r\nKind: product\r\nAnchor: src/a.go:3-9\r\n  From: func x\r\n\r\nWhy.")
	f.Add(`{"title": "T", "rationale": "Kind: no label", "anchors": [{"path": "a b"}]}`)
	f.Fuzz(func(t *testing.T, file string) {
		content, err := ParseContent([]byte(file))
		if err == nil {
			content, err = content.checked()
		}
		if err != nil {
			return
		}
		again, err := ParseContent([]byte(content.Text()))
		if err != nil || again.Title != content.Title || !slices.Equal(strings.Fields(again.Rationale), strings.Fields(content.Rationale)) {
			t.Fatalf("saved unchanged, %#v became %#v: %v", content, again, err)
		}
	})
}
