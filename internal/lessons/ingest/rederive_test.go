package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/state"
	"mull/internal/system/clock"
)

// Another index of the same sessions stands in for other rules: its error or cure reads differently.
var (
	otherCure      = strings.ReplaceAll(curedRun, "make migrate", "make schema")
	otherSignature = strings.ReplaceAll(curedRun, `relation "orders" does not exist`, "the database is locked")
	noError        = "> Add the report\nedit report.go\n$ go test ./...\n"
)

// upgrade is a project that has one gotcha from the old rules.
type upgrade struct {
	Ingester
	t      *testing.T
	dir    string
	lesson lessons.Lesson
}

func newUpgrade(t *testing.T) *upgrade {
	t.Helper()
	u := &upgrade{t: t, dir: project.RealPath(t.TempDir())}
	u.index("old", curedRun, curedRun)
	must(t, u.FromHistory(t.Context(), NewReport()))
	u.lesson = u.Lessons.Scan().Lessons[0]
	return u
}

// index swaps the index for one with a session for each script, and keeps the lessons.
func (u *upgrade) index(name string, scripts ...string) {
	p := newPast(filepath.Join(u.dir, name), u.dir)
	for i, script := range scripts {
		p.play(u.t, fmt.Sprint(i), time.Duration(i)*time.Hour, script)
	}
	u.Ingester = p.ingester(u.dir + "/lessons")
}

func (u *upgrade) changeRules(scripts ...string) {
	must(u.t, u.BeforeRederive(u.t.Context()))
	u.index("new", scripts...)
}

func (u *upgrade) rederive() string {
	report := NewReport()
	must(u.t, u.Rederive(u.t.Context(), report))
	return report.counts()
}

func (u *upgrade) ingest() string {
	report := NewReport()
	must(u.t, u.FromHistory(u.t.Context(), report))
	return report.counts()
}

// dropVersions makes the records like those of a release that kept no versions.
func (u *upgrade) dropVersions() {
	known, err := readRecords(u.Lessons)
	must(u.t, err)
	for key, r := range known {
		r.Version = ""
		known[key] = r
	}
	must(u.t, known.save(u.Lessons))
}

func (u *upgrade) editFile(old, fresh string) {
	data, err := os.ReadFile(u.lesson.Path)
	must(u.t, err)
	Contains(u.t, string(data), old)
	must(u.t, os.WriteFile(u.lesson.Path, []byte(strings.Replace(string(data), old, fresh, 1)), 0o600))
}

func (u *upgrade) asPerson(action func(*lessons.Change, string) (lessons.Lesson, error)) {
	_, err := u.Lessons.ForPerson(func(c *lessons.Change) error {
		_, err := action(c, u.lesson.ID)
		return err
	})
	must(u.t, err)
}

// withBothRecords runs a test with today's records, and with those of an older release.
func withBothRecords(t *testing.T, name string, test func(*testing.T, *upgrade)) {
	for _, older := range []bool{false, true} {
		t.Run(fmt.Sprintf("%s, older records %t", name, older), func(t *testing.T) {
			t.Parallel()
			u := newUpgrade(t)
			if older {
				u.dropVersions()
			}
			test(t, u)
		})
	}
}

func TestAnUntouchedLessonIsRewrittenInPlace(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{"other words": otherCure, "another key": otherSignature} {
		withBothRecords(t, name, func(t *testing.T, u *upgrade) {
			u.changeRules(script, script)
			Equal(t, "first", u.rederive(), "0 created, 1 updated, 0 resolved")
			Equal(t, "again", u.rederive(), nothingDone)
			Equal(t, "the next ingest", u.ingest(), nothingDone)
			Equal(t, "id", u.Lessons.Scan().Lessons[0].ID, u.lesson.ID)

			fresh := u.Ingester
			fresh.Lessons = lessons.Open(state.Folder(u.dir+"/fresh"), u.Project, clock.At(start))
			must(t, fresh.FromHistory(t.Context(), NewReport()))
			Equal(t, "lessons", describe(t, u.Lessons), describe(t, fresh.Lessons))
		})
	}
}

func TestAnUntouchedLessonThatIsNoLongerFoundGoesAndMayComeBack(t *testing.T) {
	t.Parallel()
	withBothRecords(t, "gotcha", func(t *testing.T, u *upgrade) {
		u.changeRules(noError, noError)
		Equal(t, "first", u.rederive(), "0 created, 0 updated, 1 resolved")
		Equal(t, "lessons", describe(t, u.Lessons), "")
		u.index("later", curedRun, curedRun)
		Equal(t, "found again", u.ingest(), "1 created, 0 updated, 0 resolved")
	})
}

func TestRederiveLeavesWhatIsNotHistorysAlone(t *testing.T) {
	t.Parallel()
	resolve := func(c *lessons.Change, id string) (lessons.Lesson, error) { return c.Close(id, lessons.Resolved) }
	touches := map[string]func(*upgrade){
		"edited":      func(u *upgrade) { u.editFile("It comes", "Mind you, it comes") },
		"tagged":      func(u *upgrade) { u.editFile("status:", "tags: [db]\nstatus:") },
		"commented":   func(u *upgrade) { u.editFile("status:", "# ask Ann\nstatus:") },
		"by a person": func(u *upgrade) { u.editFile("origin: history", "origin: person") },
		"by an agent": func(u *upgrade) { u.editFile("origin: history", "origin: agent") },
		"by a model":  func(u *upgrade) { u.editFile("origin: history", "origin: model") },
		"shared":      func(u *upgrade) { u.asPerson((*lessons.Change).Share) },
		"promoted":    func(u *upgrade) { u.asPerson((*lessons.Change).Promote) },
		"closed":      func(u *upgrade) { u.asPerson(resolve) },
		"deleted":     func(u *upgrade) { u.asPerson((*lessons.Change).Delete) },
	}
	for name, touch := range touches {
		withBothRecords(t, name, func(t *testing.T, u *upgrade) {
			touch(u)
			before := describe(t, u.Lessons)
			for i, script := range []string{otherCure, otherSignature, noError} {
				must(t, u.BeforeRederive(t.Context()))
				u.index(fmt.Sprint("new", i), script, script)
				Equal(t, "report", u.rederive(), nothingDone)
				if script == otherSignature {
					Equal(t, "the next ingest, which must make no twin", u.ingest(), nothingDone)
				}
				Equal(t, "lessons", describe(t, u.Lessons), before)
			}
		})
	}
}

func TestAPathAddedByHandOutlivesNewRules(t *testing.T) {
	t.Parallel()
	withBothRecords(t, "gotcha", func(t *testing.T, u *upgrade) {
		u.editFile("sources:", "paths:\n  - db/schema.sql\nsources:")
		u.changeRules(otherCure, otherCure)
		u.rederive()
		u.rederive()
		Contains(t, describe(t, u.Lessons), "db/schema.sql")
	})
}

func TestASourceAddedByHandOutlivesNewRules(t *testing.T) {
	t.Parallel()
	withBothRecords(t, "gotcha", func(t *testing.T, u *upgrade) {
		u.editFile("sources:", "sources:\n  - file docs/database.md")
		u.changeRules(otherCure, otherCure)
		u.rederive()
		u.rederive()
		Contains(t, describe(t, u.Lessons), "file docs/database.md")
	})
}

func TestALessonWithAnOlderRecordIsCopiedBeforeItIsRewritten(t *testing.T) {
	t.Parallel()
	u := newUpgrade(t)
	u.dropVersions()
	u.editFile("status:", "branch: release\nstatus:")
	u.changeRules(otherCure, otherCure)
	u.rederive()
	u.rederive()
	copies, err := filepath.Glob(filepath.Join(u.Paths.Backups(), "*"))
	must(t, err)
	Equal(t, "copies", len(copies), 1)
	for _, path := range copies {
		data, err := os.ReadFile(path)
		must(t, err)
		Contains(t, string(data), "branch: release")
	}
}

func TestALessonWhoseEvidenceHasLeftStays(t *testing.T) {
	t.Parallel()
	withBothRecords(t, "a cited session", func(t *testing.T, u *upgrade) {
		before := describe(t, u.Lessons)
		u.changeRules(curedRun)
		Equal(t, "report", u.rederive(), nothingDone)
		Equal(t, "lessons", describe(t, u.Lessons), before)
	})
}

// rederiveUntilKilled does what Rederive does, up to its first save of the records or up to just before its last.
func (u *upgrade) rederiveUntilKilled(afterPages bool) {
	must(u.t, u.withFindings(u.t.Context(), func(known records, findings []finding) error {
		_, err := u.Lessons.Unreviewed(func(c *lessons.Change) error {
			r := rederivation{change: c, store: u.Lessons, known: known, findings: findings, report: NewReport()}
			return u.History.Read(u.t.Context(), func(ix *history.Index) error {
				steps := r.plan(ix)
				r.announce(steps)
				must(u.t, known.save(u.Lessons))
				if !afterPages {
					return nil
				}
				return r.revise(steps[0])
			})
		})
		return err
	}))
}

func TestAKilledRederiveEndsLikeAWholeOne(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{"rewritten": otherCure, "another key": otherSignature, "removed": noError} {
		for _, afterPages := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, after the pages %t", name, afterPages), func(t *testing.T) {
				t.Parallel()
				outcome := func(killed bool) string {
					u := newUpgrade(t)
					u.changeRules(script, script)
					if killed {
						u.rederiveUntilKilled(afterPages)
						must(t, u.BeforeRederive(t.Context()))
					}
					u.rederive()
					known, err := readRecords(u.Lessons)
					must(t, err)
					return describe(t, u.Lessons) + fmt.Sprint(known)
				}
				Equal(t, "lessons and records", outcome(true), outcome(false))
			})
		}
	}
}
