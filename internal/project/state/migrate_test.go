package state

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mull/internal/files/safefile"
	"mull/internal/project"
)

const shop = "/srv/shop"

// formatOne has a file in every place of format 1, with where it belongs now. "" is for one that is dropped.
var formatOne = map[string]string{
	"history/index.db":               "history/index.db",
	"history/forgotten.json":         "decisions/forgotten.json",
	"history/declared.json":          "decisions/declared.json",
	"suggested.json":                 "decisions/dismissed.json",
	"muted/SHOP.json":                "decisions/SHOP/muted.json",
	"muted/SHOP.json.lock":           "",
	"lessons/SHOP/from-history.json": "decisions/SHOP/from-history.json",
	"lessons/SHOP/with-model.json":   "decisions/SHOP/with-model.json",
	"lessons/SHOP/written.json":      "decisions/SHOP/written.json",
	"lessons/SHOP/gotchas/cents.md":  "lessons/SHOP/gotchas/cents.md",
	"inbox/seed.md":                  "inbox/seed.md",
	"runs/1/plan.md":                 "runs/1/plan.md",
	"backups/settings.json":          "kept/backups/settings.json",
	"drafts/draft.md":                "kept/drafts/draft.md",
	"trash/store/seed.json":          "kept/trash/store/seed.json",
	"tune/runs.json":                 "kept/tune/runs.json",
	"tune/unapplied.json":            "kept/tune/unapplied.json",
	"tune/backups/AGENTS.md":         "kept/tune/backups/AGENTS.md",
	"costs/2026-12.jsonl":            "activity/costs/2026-12.jsonl",
	"given/2026-12.jsonl":            "activity/given/2026-12.jsonl",
	"journal/2026-12.jsonl":          "activity/journal/2026-12.jsonl",
	"hook.log":                       "activity/hook.log",
	"hook.log.1":                     "activity/hook.log.1",
	"sessions/abc.task":              "activity/sessions/abc.task",
	"seen/store/project":             "activity/seen/store/project",
	"background/seed.json":           "activity/background/seed.json",
	"setup/abc.json":                 "setup/abc.json",
	"servers.json":                   "setup/servers.json",
	"wired/SHOP":                     "setup/wired/SHOP",
	"install/install.sh":             "setup/install/install.sh",
	"cache/lessons-3/SHOP.json":      "",
	"cache/learned/SHOP":             "",
	"sessions.lock":                  "",
	"setup.lock":                     "",
	"background.lock":                "",
	"auto-ingest.lock":               "",
}

func inShop(name string) string { return strings.ReplaceAll(name, "SHOP", project.Hash(shop)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, f Folder, name, content string) {
	t.Helper()
	must(t, safefile.WriteUnsynced(f.path(inShop(name)), []byte(content)))
}

// contents returns every file but the locks.
func contents(t *testing.T, f Folder) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, filepath.WalkDir(string(f), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(path, ".lock") {
			return err
		}
		data, err := os.ReadFile(path)
		files[strings.TrimPrefix(path, string(f)+"/")] = string(data)
		return err
	}))
	return files
}

// oldFolder returns one of format 1, and what it should hold afterwards.
func oldFolder(t *testing.T) (Folder, map[string]string) {
	f := Folder(t.TempDir())
	want := map[string]string{}
	for from, to := range formatOne {
		write(t, f, from, from)
		if to != "" {
			want[inShop(to)] = from
		}
	}
	return f, want
}

func topEntries(t *testing.T, f Folder) string {
	entries, err := os.ReadDir(string(f))
	must(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

func TestAMigrationThatStopsAfterAnyStepEndsTheSame(t *testing.T) {
	sample, _ := oldFolder(t)
	for steps := range len(sample.projectMoves()) + len(sample.fixedMoves()) + 1 {
		f, want := oldFolder(t)
		for _, m := range slices.Concat(f.projectMoves(), f.fixedMoves())[:steps] {
			must(t, m.carryOut())
		}
		must(t, f.Migrate(""))
		if got := contents(t, f); !maps.Equal(got, want) {
			t.Fatalf("after %d steps:\n got %v\nwant %v", steps, got, want)
		}
		if got := topEntries(t, f); got != "activity cache decisions history inbox kept lessons runs setup" {
			t.Fatalf("after %d steps, the folder has: %s", steps, got)
		}
	}
}

func TestWithNothingToMoveNothingIsWritten(t *testing.T) {
	f := Folder(t.TempDir())
	must(t, f.Migrate(shop))
	if got := topEntries(t, f); got != "" {
		t.Errorf("the folder has: %s", got)
	}
}

func TestWhatAnOlderMullWritesLaterIsTakenIn(t *testing.T) {
	for name, c := range map[string]struct{ from, to, current, late, want string }{
		"hashes too large for a float": {
			"history/forgotten.json", "decisions/forgotten.json",
			`{"sessions":[9007199254740993],"until":{"a":1}}`, `{"sessions":[9007199254740992],"until":{"b":2}}`,
			`{"sessions":[9007199254740993,9007199254740992],"until":{"a":1,"b":2}}`,
		},
		"marks":            {"suggested.json", "decisions/dismissed.json", `["a","b"]`, `["b","c"]`, `["a","b","c"]`},
		"a project's only": {"lessons/SHOP/written.json", "decisions/SHOP/written.json", `{"a":"1"}`, `{"b":"2"}`, `{"a":"1","b":"2"}`},
		"costs":            {"costs/2026-12.jsonl", "activity/costs/2026-12.jsonl", "1\n2\n", "3\n", "1\n2\n3\n"},
	} {
		t.Run(name, func(t *testing.T) {
			f := Folder(t.TempDir())
			write(t, f, c.to, c.current)
			// The second time stands for a kill between the merge and the removal.
			for range 2 {
				write(t, f, c.from, c.late)
				must(t, f.Migrate(shop))
				if got := contents(t, f); !maps.Equal(got, map[string]string{inShop(c.to): c.want}) {
					t.Errorf("got %v, want only %s", got, c.want)
				}
			}
		})
	}
}

func TestDecisionsWaitUntilADamagedFileIsMended(t *testing.T) {
	f := Folder(t.TempDir())
	write(t, f, "suggested.json", `["b"]`)
	write(t, f, "decisions/dismissed.json", `["a"`)
	if err := f.Migrate(""); err == nil || !strings.Contains(err.Error(), "dismissed.json, which is not valid JSON") {
		t.Errorf("got %v", err)
	}
	write(t, f, "decisions/dismissed.json", `["a"]`)
	must(t, f.Migrate(""))
	if got := contents(t, f); !maps.Equal(got, map[string]string{"decisions/dismissed.json": `["a","b"]`}) {
		t.Errorf("got %v", got)
	}
}

func TestTwoTextsOfOneNameAreBothKept(t *testing.T) {
	f := Folder(t.TempDir())
	write(t, f, "kept/backups/CLAUDE.md", "first")
	write(t, f, "backups/CLAUDE.md", "second")
	must(t, f.Migrate(""))
	if got := slices.Sorted(maps.Values(contents(t, f))); !slices.Equal(got, []string{"first", "second"}) {
		t.Errorf("got %v", got)
	}
}

func TestTuneStillFindsItsBackups(t *testing.T) {
	f := Folder(t.TempDir())
	runs := func(dir string) string { return `[{"backup":"/elsewhere/A.md"},{"backup":"` + dir + `/B.md"}]` }
	write(t, f, "tune/runs.json", runs(f.oldTuneBackups()))
	write(t, f, "tune/backups/B.md", "before")
	must(t, f.Migrate(""))
	want := map[string]string{"kept/tune/runs.json": runs(f.TuneBackups()), "kept/tune/backups/B.md": "before"}
	if got := contents(t, f); !maps.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestJobsStayWhileAnOlderWorkerLives(t *testing.T) {
	f := Folder(t.TempDir())
	write(t, f, "background/seed.json", "running")
	lock, err := safefile.Hold(f.path("background", "seed.lock"))
	must(t, err)
	must(t, f.Migrate(""))
	if string(f.Jobs()) != f.path("background") {
		t.Errorf("while it lives, the jobs are in %s", f.Jobs())
	}
	must(t, lock.Close())
	must(t, f.Migrate(""))
	if string(f.Jobs()) != f.path("activity", "background") || !safefile.Exists(f.Jobs().File("seed")) {
		t.Errorf("afterwards, the jobs are in %s: %v", f.Jobs(), contents(t, f))
	}
}

func TestAFailedMigrationSaysWhyAndLosesNothing(t *testing.T) {
	f, want := oldFolder(t)
	write(t, f, "kept", "a file in the folder's place")
	if err := f.Migrate(""); err == nil || !strings.Contains(err.Error(), f.path("kept")) {
		t.Errorf("got %v", err)
	}
	must(t, os.Remove(f.path("kept")))
	must(t, f.Migrate(""))
	if got := contents(t, f); !maps.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}
