package lint

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/system/clock"
)

var today = time.Date(2026, 3, 31, 12, 0, 0, 0, time.Local)

// shopWith returns the lessons of a project that has src/cart.ts, these files in .mull, no git and no index.
func shopWith(t *testing.T, files map[string]string) (*lessons.Store, *history.Store) {
	t.Helper()
	dir := project.RealPath(t.TempDir())
	root := dir + "/shop"
	Equal(t, "error", safefile.WriteUnsynced(root+"/src/cart.ts", nil), nil)
	for name, content := range files {
		Equal(t, "error", safefile.WriteUnsynced(filepath.Join(root, lessons.Folder, name), []byte(content)), nil)
	}
	dirs := config.Dirs{State: dir + "/state", Config: dir + "/config"}
	shop := project.Project{Identity: root, Root: root, Dir: root}
	return lessons.Open(dirs.Paths(), shop, clock.At(today)), history.Open(dirs, clock.At(today))
}

func page(front, title string) string {
	return "---\norigin: person\n" + front + "\n---\n# " + title + "\n"
}

func listed(issues []Issue) string {
	var lines []string
	for _, issue := range issues {
		lines = append(lines, fmt.Sprint(issue.Type, " ", cmp.Or(issue.Lesson, issue.Section), " fixable=", issue.Fixable))
	}
	return strings.Join(lines, "; ")
}

func TestWhatLintFindsAndFixes(t *testing.T) {
	t.Parallel()
	const a, b = "lessons/gotchas/a.md", "lessons/gotchas/b.md"
	const cents, quotes = "Keep money in whole cents", "Quote every field"
	type files = map[string]string
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"sound":                {files{a: page("paths: [src/*.ts]\nsources: [file src/cart.ts]", cents)}, ""},
		"a broken page":        {files{a: page("status: don", cents)}, "broken-page  fixable=false"},
		"a broken format":      {files{"format.yaml": "sections: 3"}, "broken-format  fixable=false"},
		"a missing file":       {files{a: page("sources: [file gone.ts]", cents)}, "broken-citation gotchas/a fixable=false"},
		"a missing commit":     {files{a: page("sources: [commit 0123abc]", cents)}, "broken-citation gotchas/a fixable=false"},
		"a dead path":          {files{a: page("paths: [gone/*.ts]", cents)}, "dead-path gotchas/a fixable=false"},
		"another branch's":     {files{a: page("paths: [gone.ts]\nbranch: topic", cents)}, ""},
		"a closed lesson":      {files{a: page("paths: [gone.ts]\nstatus: resolved", cents)}, ""},
		"a link to nothing":    {files{a: page("related: [gotchas/x]", cents)}, "broken-link gotchas/a fixable=false"},
		"a link that moved":    {files{a: page("related: [pitfalls/b]", cents), b: page("", quotes)}, "broken-link gotchas/a fixable=true"},
		"no section":           {files{"lessons/misc/a.md": page("", cents)}, "orphan misc/a fixable=false"},
		"no grounds":           {files{a: "# " + cents}, "orphan gotchas/a fixable=false"},
		"only linked to":       {files{a: "# " + cents, b: page("related: [a]", quotes)}, ""},
		"an old agent's":       {files{a: "---\norigin: agent\npaths: [src]\nlast_seen: 2026-03-16\n---\n# T"}, "stale gotchas/a fixable=false"},
		"one just in time":     {files{a: "---\norigin: agent\npaths: [src]\nlast_seen: 2026-03-17\n---\n# T"}, ""},
		"an old person's":      {files{a: page("last_seen: 2020-01-01", cents)}, ""},
		"a secret":             {files{a: page("", cents) + "\nUse ghp_" + strings.Repeat("a1B2", 9)}, "secret gotchas/a fixable=false"},
		"a copy":               {files{a: page("", cents), b: page("", cents)}, "near-duplicate gotchas/b fixable=true"},
		"nearly a copy":        {files{a: page("", cents), b: page("", cents) + "\nFloats drift."}, "near-duplicate gotchas/b fixable=false"},
		"an empty section":     {files{"format.yaml": "sections:\n- name: Gotchas\n- name: Open Work"}, "empty-section gotchas fixable=false"},
		"a section overflowed": {files{"format.yaml": "sections:\n- name: Gotchas\n  max_bullets: 1", a: page("", cents), b: page("", quotes)}, "too-many-active gotchas fixable=false"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			store, past := shopWith(t, c.files)
			issues := Lint(t.Context(), past, store, store.Scan(), today)
			Equal(t, "issues", listed(issues), c.want)

			_, err := Fix(store, issues)
			Equal(t, "error", err, nil)
			left := slices.DeleteFunc(issues, func(issue Issue) bool { return issue.Fixable })
			Equal(t, "after the fixes", listed(Lint(t.Context(), past, store, store.Scan(), today)), listed(left))
		})
	}
}

func TestASectionIsResizedForWhatItKeepsOut(t *testing.T) {
	t.Parallel()
	const source = "sections:\n- name: Gotchas\n  max_bullets: 2 # few\n  recency: 14d\n"
	format, err := lessons.ParseFormat([]byte(source))
	Equal(t, "error", err, nil)
	for name, c := range map[string]struct {
		ages []int
		want string
	}{
		"it fits":          {[]int{1, 2}, source},
		"too many":         {[]int{1, 2, 3}, strings.Replace(source, "2 # few", "3 # few", 1)},
		"most aged out":    {[]int{1, 20, 40}, strings.Replace(source, "14d", "60d", 1)},
		"too old to count": {[]int{1, 20, 400}, source},
	} {
		var active []lessons.Lesson
		for _, age := range c.ages {
			active = append(active, lessons.Lesson{Origin: lessons.ByAgent, LastSeen: lessons.DateOf(today.AddDate(0, 0, -age))})
		}
		draft := formatDraft{format: format}
		gotchas, _ := format.Section("gotchas")
		draft.resize(gotchas, active, today)
		Equal(t, name, draft.format.Source, c.want)
	}
}
