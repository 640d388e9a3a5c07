package lessons

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	. "mull/internal/dev/testkit"
)

func pageWith(t *testing.T, front string) Page {
	t.Helper()
	page, err := ParsePage([]byte("---\n" + front + "\n---\n# Keep cents\n\nFloats drift.\n"))
	if err != nil {
		t.Fatalf("%q: %v", front, err)
	}
	return page
}

// asSaved returns a text as various editors save it.
func asSaved(source string) []string {
	wide := "\xff\xfe"
	for _, unit := range utf16.Encode([]rune(source)) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}
	return []string{source, "\ufeff" + source, strings.ReplaceAll(source, "\n", "\r\n"), strings.ReplaceAll(source, "\n", "  \n"), "\n" + strings.TrimSpace(source), wide}
}

func TestFrontmatterReadsTheSameInAnySpelling(t *testing.T) {
	for _, front := range []string{
		"status: resolved\ncreated: 2026-03-02\ntags: [a, b]\nsources: [commit 0123e45, file src/cart.ts:3]",
		"status: resolved # done\ncreated: '2026-03-02'\ntags:\n- a\n# why\n- b\nsources:\n- commit: 0123e45\n- file: src/cart.ts:3",
		"Status: \"Resolved\"\ncreated: 2026-03-02T10:00:00Z\ntags: a, b\nsources:\n\t- commit 0123E45 (fix: totals)\n\t- (file src/cart.ts:3-9)",
		`{status: resolved, created: 2026/3/2, tags: [a, b], sources: {commit: 0123e45, file: "src/cart.ts:3"}}`,
		"status:\u00a0resolved\ncreated: 2026-03-02\nx: &x [a, b]\ntags: *x\nsources:\n  - {kind: commit, ref: 0123e45}\n  - {kind: file, ref: src/cart.ts, line: 3}",
	} {
		for _, saved := range asSaved("---\n" + front + "\n---\n# Keep cents\n\nFloats\ndrift.\n") {
			p, err := ParsePage([]byte(saved))
			Equal(t, saved, fmt.Sprintln(err, p.Title, p.Summary, p.Status, p.Created, p.Tags, p.Sources),
				"<nil> Keep cents Floats drift. resolved 2026-03-02 [a b] [commit 0123e45 file src/cart.ts:3]\n")
		}
	}
	p := pageWith(t, "paths:\n  - *.ts\n  - **/*.go\nrelated: [[gotchas/b]]")
	Equal(t, "globs and wiki links", fmt.Sprint(p.Paths, p.Related), "[*.ts **/*.go] [gotchas/b]")
	Equal(t, "globs in a line", fmt.Sprint(pageWith(t, "paths: [**/*.go, *.ts, *_test.go, src/*]").Paths), "[**/*.go *.ts *_test.go src/*]")
}

func TestFormatReadsTheSameInAnySpelling(t *testing.T) {
	for _, source := range []string{
		"sections:\n  - name: Key Rules & More\n    max_bullets: 3\n    recency: 14d\n    entry_fields: [a, b]\nmax_lines: 40\n",
		"---\nmax_lines: 40 # short\nsections:\n- name: 'Key Rules & More' # ours\n  max-bullets: \"3\"\n  recency: 2w\n  entry_fields:\n  - a\n  - b\n",
		"sections:\n\t- name: Key Rules & More\n\t\tmax_bullets: 3\n\t\trecency: 14 days\n\t\tentry_fields: a, b\nmax_lines: 40\n",
		`{"sections": [{"name": "Key Rules & More", "max_bullets": 3, "recency": 14, "entry_fields": ["a", "b"]}], "max_lines": 40}`,
	} {
		for _, saved := range asSaved(source) {
			f, err := ParseFormat([]byte(saved))
			if err != nil {
				t.Fatalf("%q: %v", saved, err)
			}
			Equal(t, "the first section", f.Sections[0].Folder, ConventionsFolder)
			s := f.Sections[1]
			Equal(t, saved, fmt.Sprintln(len(f.Sections), f.MaxLines, s.Folder, s.MaxBullets, s.RecencyDays, s.EntryFields), "2 40 rules 3 14 [a b]\n")
		}
	}
}

func TestAMistakeIsNamedWithItsLine(t *testing.T) {
	for source, want := range map[string]string{
		"---\ntags: [a]\nstatus: don\n---\n# T":         `line 3: the status "don"`,
		"---\nstatus: [resolved]\n---\n# T":             "line 2: status takes a single value",
		"---\ncreated: 02/03/2026\n---\n# T":            "line 2: created is",
		"---\ntitle: Money: cents\n---\n":               "line 2: a text with",
		"---\nstatus: active\n# T":                      "line 1: the frontmatter has no closing",
		"# T\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n": "line 2: a merge conflict",
	} {
		_, err := ParsePage([]byte(source))
		Contains(t, fmt.Sprint(err), want)
	}
	for source, want := range map[string]string{
		"sections:\n- name: A\n  recency: soon":       "line 3: recency is",
		"sections:\n- name: A\n  recency: [30d]":      "line 3: recency takes a single value",
		"sections:\n- name: A\n  max_bullets: -1":     "line 3: max_bullets is",
		"sections:\n- name: ../..":                    "line 2: a section needs a name",
		"sections:\n- name: Rules\n- name: Key rules": "line 3: the sections",
	} {
		_, err := ParseFormat([]byte(source))
		Contains(t, fmt.Sprint(err), want)
	}
}

func TestYAMLBombsAreRefused(t *testing.T) {
	laughs := "a0: &a0 [x, x]\n"
	for i := range 40 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	bombs := []string{laughs + "tags: *a40", strings.Repeat("k: v\n", 100_000)}
	for _, piece := range []string{"[", "{", "- ", "? ", "&a ", "!a ", "k:\n"} {
		bombs = append(bombs, "a:\n "+strings.Repeat(piece, 4000))
	}
	for _, bomb := range bombs {
		_, err := ParseFormat([]byte(bomb))
		Contains(t, fmt.Sprint(err), "far more YAML")
	}
}

func TestAChangeKeepsCommentsAndUnknownFields(t *testing.T) {
	p := pageWith(t, "# ours\nowner: ann # ask her\nstatus: active # for now\ntags:\n- a # the first\n- 'b # c'\n# last\nreview:\n  by: bob")
	p.Status, p.Tags, p.Updated = Resolved, append(p.Tags, "d"), "2026-03-02"
	Equal(t, "page", p.Text(), `---
# ours
owner: ann # ask her
status: resolved # for now
tags:
  - a
  - "b # c"
  - d
  # a: the first
# last
review:
  by: bob
updated: 2026-03-02
---
# Keep cents

Floats drift.
`)
}

func TestWhatAPageSaysInShort(t *testing.T) {
	for body, want := range map[string]string{
		"Money: whole cents\n\nFloats drift.":            "Money: whole cents|Floats drift.|false",
		"Keep cents\n===\n\n- no floats\n- round once":   "Keep cents|no floats. round once|false",
		"# T\n<!-- note -->\n**Rule:** a\n\n```\nb\n```": "T|Rule: a|true",
		"# " + strings.Repeat("a", 501):                  strings.Repeat("a", 499) + "…||true",
	} {
		p, _ := ParsePage([]byte(body))
		Equal(t, body, fmt.Sprint(p.Title, "|", p.Gist(), "|", p.More), want)
	}
	long := strings.Repeat("Floats drift. ", 9000) + "End."
	p, err := ParseNew([]byte(`{"title": "a\/b \ud83d\ude00 <c>", "section": "pitfalls", "tags": ["x&y"], "text": "` + long + `"}`))
	Equal(t, "from JSON", fmt.Sprintln(err, p.Title, p.Section, p.Tags, p.Prose() == long), "<nil> a/b 😀 <c> pitfalls [x&y] true\n")
}

var anyYAML = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
		"\n", "\n", "\n  ", "\n- ", "\n  - ", "status: ", "tags: ", "sources:", "sections:", "name: ", "recency: ", "active", "a", "0123e45", "é",
		" ", "\t", ": ", ", ", "[", "]", "{", "}", "'", `"`, " # c", "&a ", "*a", "<<: ", "!!str ", "|", ">", "? ", "---", "%", `\`, "\r",
	}), 0, 20).Draw(t, "pieces"), "")
})

func TestAnyPageThatIsReadCanBeChangedAndReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, err := ParsePage([]byte("---\n" + anyYAML.Draw(t, "front") + "\n---\n# T\n"))
		if err != nil {
			return
		}
		p.Status, p.Tags = Abandoned, append(p.Tags, "<"+strings.ReplaceAll(anyYAML.Draw(t, "tag"), "\r", "")+">")
		again, err := ParsePage([]byte(p.Text()))
		if err != nil || fmt.Sprint(again.frontFields()) != fmt.Sprint(p.frontFields()) || again.Title != p.Title {
			t.Fatalf("%v: %+v from\n%s", err, again.Lesson, p.Text())
		}
	})
}

func TestANoteKeepsItsMarksWhenItIsReadBack(t *testing.T) {
	for _, words := range []string{"see `make test`", "as follows:", ":x"} {
		want := Source{Kind: Note, Ref: words}
		if got := ParseSource(ParseSource(words).String()); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestAnyFormatThatIsReadHasPlainFolders(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, err := ParseFormat([]byte(anyYAML.Draw(t, "start") + "\nsections:\n- name: " + rapid.StringMatching(`[a./\\ ~é]{0,6}`).Draw(t, "name") + anyYAML.Draw(t, "rest")))
		for _, s := range f.Sections {
			if err == nil && (s.Folder == "" || strings.ContainsAny(s.Folder, `./\`)) {
				t.Fatalf("the folder is %q", s.Folder)
			}
		}
	})
}
