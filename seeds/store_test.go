package seeds

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"pgregory.net/rapid"

	. "mull/internal/dev/testkit"
	"mull/internal/project"
)

type fixture struct {
	*Store
	t     *testing.T
	scope Scope
	clock time.Time
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{Store: Open(t.TempDir(), t.TempDir()), t: t, clock: time.Now(), scope: Scope{hashes: []string{"project"}, session: "session"}}
	f.now = func() time.Time { return f.clock }
	return f
}

func (f *fixture) must(seed Seed, err error) Seed {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
	return seed
}

func (f *fixture) write(title string) Seed {
	return f.must(f.Write(f.scope, Content{Title: title}, 72))
}

func TestFreshnessOverTime(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	plain, planned := f.write("plain"), f.write("planned")
	planned = f.must(f.SavePlan(planned.ID, "the plan", "the conclusion"))
	parked, _, _ := f.Park(f.scope, "a draft", 72)
	for _, c := range []struct {
		age          time.Duration
		plain, awake Freshness
	}{{23 * time.Hour, Fresh, Fresh}, {25 * time.Hour, Growing, Growing}, {73 * time.Hour, Asleep, Growing}} {
		now := f.clock.Add(c.age)
		Equal(t, "plain", plain.Freshness(now), c.plain)
		Equal(t, "planned", planned.Freshness(now), c.awake)
		Equal(t, "parked", parked.Freshness(now), c.awake)
	}
	f.clock = f.clock.Add(1000 * time.Hour)
	cleaned, _ := f.Sweep(f.scope, DeleteOutdated())
	Equal(t, "cleaned up", strings.Join(cleaned, " "), plain.ID)
}

func TestDraftsWithOneFirstLineAreDifferentSeeds(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	first, _, _ := f.Park(f.scope, "fix this:\nA", 72)
	second, isNew, _ := f.Park(f.scope, "fix this:\nB", 72)
	Equal(t, "a second seed", isNew && second.ID != first.ID, true)
	again, isNew, err := f.Park(f.scope, "fix this:\nA", 72)
	Equal(t, "the same seed", err == nil && !isNew && again.ID == first.ID, true)
}

func TestTheTrashKeepsThirtyDays(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	first := f.must(f.Delete(f.write("first").ID))
	for _, c := range []struct {
		days time.Duration
		kept bool
	}{{29, true}, {31, false}} {
		f.clock = time.Now().Add(c.days * 24 * time.Hour)
		f.must(f.Delete(f.write("later").ID))
		trash, _ := f.Trash()
		_, err := trash.find(first.ID)
		Equal(t, "still in the trash", err == nil, c.kept)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	const clean = "{\n  \"id\": \"seed-5-abc\",\n  \"title\": \"Café\",\n  \"big\": 12345678901234567890,\n  \"anchors\": [\n    {\n      \"x\": \"<\\u00e9>\"\n    }\n  ]\n}"
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, saved := range map[string]string{
		"clean": clean, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n") + "\r\n", "UTF-16": string(wide),
	} {
		f := newFixture(t)
		path := filepath.Join(f.seedsDir(), "session", "seed-5-abc.json")
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(saved), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
		f.must(f.Archive("abc"))
		data, _ := os.ReadFile(path)
		Equal(t, name, string(data), strings.TrimSuffix(clean, "\n}")+",\n  \"status\": \"archived\"\n}")
	}
}

func TestATitleCutFromAFileLosesItsByteOrderMark(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	Equal(t, "title", f.write("\ufeff Marked ").Title, "Marked")
	_, err := f.Write(f.scope, Content{Title: "\ufeff"}, 72)
	Equal(t, "error", err, ErrNoTitle)
}

func TestTheCacheHoldsEveryFieldAndNoticesEdits(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	seed, _, _ := f.Park(f.scope, "a draft", 1.5)
	content := seed.Content()
	content.Kind = "product"
	f.must(f.Edit(f.scope, seed.ID, content))
	f.must(f.SavePlan(seed.ID, "plan", "conclusion"))
	seed = f.must(f.Archive(seed.ID))

	reopened := Open(f.dir, filepath.Dir(filepath.Dir(f.cacheFile)))
	cached, ok := reopened.Known()
	Equal(t, "cached", ok && *cached.entries[0] == seed.Entry, true)

	data, _ := os.ReadFile(seed.Path)
	Equal(t, "error", os.WriteFile(seed.Path, []byte(strings.Replace(string(data), "a draft", "edited in place", 1)), 0o600), nil)
	listing, _ := reopened.Scan()
	Equal(t, "title", listing.entries[0].Title, "edited in place")
}

func TestEarlierPlansKeepTheirConclusions(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	id := f.write("title").ID
	f.must(f.SavePlan(id, "plan one", "first"))
	f.must(f.SavePlan(id, "plan two", "second"))
	seed := f.must(f.SavePlan(id, "plan two\n\n---\n\nrevised", "second"))
	Equal(t, "conclusions", len(seed.Expansions), 2)
	for i, want := range []string{"plan one", "revised"} {
		data, _ := os.ReadFile(seed.Expansions[i].ResultPath)
		Contains(t, string(data), want)
	}
	plan, _ := f.ReadPlan(id)
	Equal(t, "plan", plan, "plan two\n\n---\n\nrevised")
}

func TestTheEditingFormLosesNothing(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		awkward := rapid.StringMatching(`[a-c "\\:\n\t#é]{0,8}`)
		before := Content{
			Title: rapid.StringMatching(`[a-c"\\:#{]{1,8}`).Draw(t, "title"), OptionsHint: awkward.Draw(t, "options"),
			Rationale: strings.TrimSpace(rapid.StringMatching(`(Kind: |a|\n|\t| )*`).Draw(t, "rationale")),
			Anchors:   []Anchor{{Path: "a b.ts", StartText: awkward.Draw(t, "start"), EndText: awkward.Draw(t, "end"), LineStart: 3}},
		}
		after, err := ParseContent([]byte(before.Text()))
		if err != nil || after.Title != before.Title || after.Rationale != before.Rationale ||
			after.OptionsHint != before.OptionsHint || after.Anchors[0] != before.Anchors[0] {
			t.Fatalf("%q read back as %+v, %v", before.Text(), after, err)
		}
	})
}

func TestAnchorsFindTheirCodeAsItIsNow(t *testing.T) {
	t.Parallel()
	root := project.RealPath(t.TempDir())
	source := "\ufeffnew line\r\nfunc a() {\r\n}\r\nfunc a() {\r\n\treturn\r\n}\r\n"
	if os.WriteFile(root+"/a.go", []byte(source), 0o600) != nil || os.Symlink(os.DevNull, root+"/out") != nil {
		t.Fatal("cannot set up")
	}
	for anchor, want := range map[Anchor]string{
		{Path: "a.go", StartText: "func a", EndText: "}"}:               "a.go:2-3",
		{Path: "a.go", StartText: "func a", EndText: "}", LineStart: 5}: "a.go:4-6",
		{Path: root + "/a.go", LineStart: 5, LineEnd: 99}:               "a.go:5-6",
		{Path: "a.go"}:                      "a.go:1-6",
		{Path: "a.go", StartText: "func b"}: "code is gone",
		{Path: "a.go", LineStart: 7}:        "code is gone",
		{Path: "b.go"}:                      "file is gone",
		{Path: "out"}:                       "outside the project",
		{Path: ".env.local"}:                "secrets",
	} {
		excerpt := anchor.Excerpt(root, 10)
		if excerpt.Missing != "" {
			excerpt.Location = excerpt.Missing
		}
		Contains(t, excerpt.Location, want)
	}
}
