package history

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/host/claude/scripted"
	"mull/internal/project/config"
	"mull/internal/system/git"
)

const day = 24 * time.Hour

// aging is a store whose clock a test moves.
type aging struct {
	*Store
	t   *testing.T
	now *time.Time
}

// newAging has a session of each of these ages in days, named by a letter from "a" on.
func newAging(t *testing.T, ages ...int) aging {
	t.Parallel()
	a := aging{Store: newStore(t), t: t, now: new(time.Now())}
	a.clock = func() time.Time { return *a.now }
	for i, age := range ages {
		a.add(string(rune('a'+i)), age)
	}
	a.update(t, Request{Scope: everywhere})
	return a
}

func (a aging) add(id string, age int) {
	const script = "> Add the zanzibar report\nread a.go\nedit a.go\n$ go test ./...\n! Error: it is down\n> No, don't use floats"
	session := scripted.Session{ID: id, Dir: shop.Project, Start: a.now.Add(-time.Duration(age) * day)}
	data, err := session.Transcript(script)
	must(a.t, err)
	a.writeTranscript(a.t, id, string(data))
}

func (a aging) edit(settings string) {
	must(a.t, safefile.Write(config.Load(a.dirs).OwnPath(), []byte(settings)))
}

// confirm is "config set retention_days 30 --yes".
func (a aging) confirm() {
	const days = "30"
	removal, err := a.RemovalBy(a.t.Context(), config.RetentionDays, days)
	must(a.t, err)
	must(a.t, config.Load(a.dirs).Save(config.RetentionDays, days))
	_, err = a.Prune(a.t.Context(), removal)
	must(a.t, err)
}

func (a aging) wait(days int) {
	*a.now = a.now.Add(time.Duration(days) * day)
	a.update(a.t, Request{Scope: everywhere})
}

// sessions lists those that are stored, the hidden ones in capitals.
func (a aging) sessions() string {
	return ask(a.t, a.Store, func(ix *Index) (ids string) {
		for _, id := range (query[string]{"SELECT id FROM main.sessions ORDER BY id"}).all(ix, params{}) {
			if _, err := ix.Session(id); err != nil {
				id = strings.ToUpper(id)
			}
			ids += id
		}
		return ids
	})
}

func (a aging) commit(subject string, age int) {
	u, err := a.newUpdate(Request{})
	must(a.t, err)
	must(a.t, a.write(a.t.Context(), func(ix *Index) error {
		u.Index = ix
		c := git.Commit{ID: subject, Subject: subject, Time: a.now.Add(-time.Duration(age) * day)}
		ix.transact(func() { u.saveCommit(shop.Project, c, 0) })
		return nil
	}))
}

func TestNoQuerySeesWhatIsHidden(t *testing.T) {
	a := newAging(t, 1, 2, 3)
	a.commit(`Revert "Call zanzibar"`, 1)
	whole := a.stories(t)
	revision := func() Revision { return ask(t, a.Store, func(ix *Index) Revision { return ix.Revision(shop) }) }
	before := revision()

	a.edit(`{"exclude": ["shop"]}`)
	// A table that is not listed here must not show a row, so a new one cannot leak unnoticed.
	bookkeeping := []string{"meta", "sources", "changes", "revisions", "placed"}
	must(t, a.Read(t.Context(), func(ix *Index) error {
		tables := query[string]{"SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name NOT LIKE 'words%'"}
		for _, table := range tables.all(ix, params{}) {
			if !slices.Contains(bookkeeping, table) {
				equal(t, "the rows of "+table, query[int]{"SELECT count(*) FROM " + table}.one(ix, params{}), 0)
			}
		}
		for sql, row := range declaredSQL {
			if row != nil && strings.HasPrefix(strings.TrimSpace(sql), "SELECT") {
				checkSQL(t, ix, sql, nulls(sql, shop.Project), row)
			}
		}
		equal(t, "hits", ix.Search(Query{Scope: everywhere, Text: "zanzibar"}), []Hit{})
		equal(t, "hidden", ix.Hidden(), Hidden{Amount{Sessions: 3, Commits: 1}, []string{"exclude"}})
		equal(t, "all is changed", ix.ChangesSince(shop, before).Everything, true)
		return nil
	}))

	a.wait(0)
	a.edit("{}")
	a.wait(0)
	equal(t, "the stories after the undoing", a.stories(t), whole)
}

func TestASessionThatGrewWhileHiddenComesBackWhole(t *testing.T) {
	a := newAging(t)
	const start = "> Add a total\nedit a.go\n$ go test ./...\n! Error: it is down\n"
	grown := scriptedSession(t, start+"edit a.go\n$ go test ./...\n> No, don't use floats")
	a.index(t, scriptedSession(t, start))
	a.edit(`{"exclude": ["shop"]}`)
	a.index(t, grown)
	a.edit("{}")
	a.wait(0)

	atOnce := newStore(t)
	atOnce.index(t, grown)
	equal(t, "the story", a.stories(t), atOnce.stories(t))
}

func TestOnlyAConfirmedPeriodDeletesWhatAges(t *testing.T) {
	t.Parallel()
	const month = `{"retention_days": 30}`
	for name, c := range map[string]struct {
		do func(aging)
		// want is what is left, ten days later, of sessions that were 1, 25 and 40 days old.
		want string
	}{
		"a hand edit": {func(a aging) { a.edit(month) }, "aBC"},
		"confirmed":   {func(a aging) { a.confirm() }, "a"},
		"confirmed after a hand edit": {func(a aging) {
			a.edit(month)
			a.confirm()
		}, "aC"},
		"shortened by hand": {func(a aging) {
			a.confirm()
			a.edit(`{"retention_days": 3}`)
		}, "A"},
		"lengthened by hand": {func(a aging) {
			a.confirm()
			a.edit(`{"retention_days": 300}`)
		}, "ab"},
		"turned off, and on again by hand": {func(a aging) {
			a.confirm()
			a.edit("{}")
			a.wait(0)
			a.edit(month)
		}, "aB"},
		"confirmed while a typo hid all": {func(a aging) {
			a.edit(`{"include": ["shpo"]}`)
			a.confirm()
			a.edit(month)
		}, "aC"},
		"in force under format 1": {func(a aging) {
			a.edit(month)
			must(t, a.write(t.Context(), func(ix *Index) error {
				ix.setMeta("pruned to", bounds{days: 30}.fingerprint())
				return nil
			}))
		}, "a"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAging(t, 1, 25, 40)
			for _, id := range []string{"a", "b", "c"} {
				must(t, os.Remove(a.transcriptPath(id)))
			}
			c.do(a)
			a.wait(10)
			equal(t, "sessions", a.sessions(), c.want)
		})
	}
}

func TestARemovalTakesOnlyWhatWasShownAndIsStillRuledOut(t *testing.T) {
	a := newAging(t, 1, 25, 40, 90)
	a.edit(`{"retention_days": 30}`)
	removal, err := a.RemovalOfHidden(t.Context(), everywhere)
	must(t, err)
	a.edit(`{"retention_days": 60}`)
	_, err = a.Prune(t.Context(), removal)
	must(t, err)
	equal(t, "after the setting was loosened", a.sessions(), "abc")
	a.edit(`{"include": ["shpo"]}`)
	_, err = a.Prune(t.Context(), removal)
	must(t, err)
	equal(t, "after it was narrowed", a.sessions(), "AB")
}

func TestPruningTakesTheSearchableCopiesOfLessonsToo(t *testing.T) {
	a := newAging(t, 40)
	lesson := func(string) (Document, bool) { return Document{Title: "Finish the zanzibar report"}, true }
	must(t, a.Mirror(t.Context(), LessonHit, shop, map[string]int64{"work": 1}, lesson))
	a.confirm()
	data, err := os.ReadFile(a.Path())
	must(t, err)
	equal(t, "the index has its words", strings.Contains(string(data), "zanzib"), false)
}
