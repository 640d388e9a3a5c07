package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestOnlyImportsFromBelowPass(t *testing.T) {
	for listed, faults := range map[string]int{
		"mull/internal/app mull/expand mull/internal/app/stats fmt": 0,
		"mull/internal/history mull/internal/lessons/ingest":        1,
		"mull/internal/recall mull/internal/instructions/tune":      1,
		"mull/cmd/mull mull/internal/dev/testkit":                   1,
		"mull/internal/utils fmt":                                   1,
		"":                                                          1,
	} {
		if got := check(strings.NewReader(listed)); len(got) != faults {
			t.Errorf("%q: got %q", listed, got)
		}
	}
}

func TestTheMapHasEveryPackageInOrder(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	var mapped []string
	lastRow := 0
	for _, match := range regexp.MustCompile("(?m)^\\| \\w* ?\\| `([a-z0-9/-]+)` \\|").FindAllSubmatch(manual, -1) {
		pkg := string(match[1])
		mapped = append(mapped, pkg)
		if folderOf(pkg) != "dev" && rowOf(pkg) < lastRow {
			t.Errorf("%s is out of order", pkg)
		}
		lastRow = rowOf(pkg)
	}
	root := os.DirFS("../../..")
	for _, pattern := range []string{"[a-z]*/*.go", "[a-z]*/*/*.go", "internal/*/*/*.go", "internal/*/*/*/*.go"} {
		files, _ := fs.Glob(root, pattern)
		for _, file := range files {
			if pkg := path.Dir(file); !slices.Contains(mapped, pkg) {
				t.Errorf("the map lacks %s", pkg)
				mapped = append(mapped, pkg)
			}
		}
	}
}
