package cache

import (
	"os"
	"slices"
	"testing"
)

func TestOnlyAWholeCacheOfTheSameFormatIsRead(t *testing.T) {
	file := File[[]string]{Path: t.TempDir() + "/new/titles", Format: "1"}
	if _, ok := file.Load(); ok {
		t.Error("a missing cache was read")
	}
	titles := []string{"Totals drift", "丸め"}
	if err := file.Save(titles); err != nil {
		t.Fatal(err)
	}
	if got, ok := file.Load(); !ok || !slices.Equal(got, titles) {
		t.Errorf("got %q, %v", got, ok)
	}
	if _, ok := (File[[]string]{Path: file.Path, Format: "2"}).Load(); ok {
		t.Error("another format was read")
	}

	whole, _ := os.ReadFile(file.Path)
	for at := range whole {
		flipped := slices.Clone(whole)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{whole[:at], flipped} {
			if err := os.WriteFile(file.Path, damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			if got, ok := file.Load(); ok && !slices.Equal(got, titles) {
				t.Errorf("damage at byte %d was read as %q", at, got)
			}
		}
	}
}
