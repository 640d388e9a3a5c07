package ingest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
	"mull/internal/host/claude/scripted"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/project/state"
	"mull/internal/system/clock"
)

var start = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

const (
	failingRun = "> Add the report\nedit report.go\n$ go test ./...\n! Error: relation \"orders\" does not exist\n"
	curedRun   = failingRun + "$ make migrate\n$ go test ./...\n< The schema was behind.\n"
)

// tester is what testing.T and rapid.T have in common.
type tester interface {
	Helper()
	Fatal(...any)
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// past is an index of scripted sessions. It has no home folder, so that nothing leads it to real transcripts.
type past struct {
	*history.Store
	dirs config.Dirs
	root string
}

func newPast(dir, root string) past {
	dirs := config.Dirs{State: dir + "/state", Claude: dir + "/claude", Store: dir + "/store", Config: dir + "/config"}
	return past{Store: history.Open(dirs, clock.At(start)), dirs: dirs, root: root}
}

// play writes a session that begins so long after the start, and indexes it.
func (p past) play(t tester, name string, after time.Duration, script string) {
	t.Helper()
	session := scripted.Session{ID: scripted.IDFor(name), Dir: p.root, Start: start.Add(after)}
	must(t, session.Write(p.dirs.Claude, script))
	_, err := p.Update(context.Background(), history.Request{Scope: history.Scope{All: true}})
	must(t, err)
}

// ingester returns one that reads this past, and keeps its lessons in a state folder of its own.
func (p past) ingester(stateDir string) Ingester {
	shop := project.Project{Identity: p.root, Root: p.root, Dir: p.root}
	paths := state.Folder(stateDir)
	return Ingester{Project: shop, Paths: paths, History: p.Store, Lessons: lessons.Open(paths, shop, clock.At(start))}
}

// describe lists what the lessons say, without the ids, which are random.
func describe(t tester, store *lessons.Store) string {
	t.Helper()
	var pages []string
	for _, l := range store.Scan().Lessons {
		page, err := store.Read(l)
		must(t, err)
		pages = append(pages, l.Section+"\n"+page.Text())
	}
	slices.Sort(pages)
	return strings.Join(pages, "\n")
}

func (r *Report) counts() string {
	return fmt.Sprintf("%d created, %d updated, %d resolved", len(r.Created), len(r.Updated), len(r.Resolved))
}

const nothingDone = "0 created, 0 updated, 0 resolved"
