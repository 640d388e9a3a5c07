package ingest

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	. "mull/internal/dev/testkit"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/host/claude/scripted"
	"mull/internal/lessons"
	"mull/internal/project"
)

// turns are what a session may do next. Between them they open, finish and reopen work, and repeat errors.
var turns = []string{
	failingRun,
	curedRun,
	"> Go on\nedit report.go\n$ go test ./...\n",
	"> Draw the chart\nedit chart.go\n$ go test ./...\n",
	">> and more\nedit report.go\n$ go test ./...\n! Error: connect ECONNREFUSED 127.0.0.1:5432\n",
	"> Start it\n$ go test ./...\n! Error: connect ECONNREFUSED 127.0.0.1:5432\n$ make db\n$ go test ./...\n",
	"> Lint it\n$ golangci-lint run\n! a.go:1:2: Error return value is not checked (errcheck)\nedit a.go\n$ golangci-lint run\n",
	"> Tidy it\n$ golangci-lint run\n! b.go:3:4: ineffectual assignment to x (ineffassign)\nedit b.go\n$ golangci-lint run\n",
	"> Plan it\ntodo Label the axes\n",
	"branch topic\n> What is this?\n< A shop.\n",
	"wait 120h\n> Are you there?\n< Yes.\n",
}

func TestTurnByTurnEndsWhereFullRunsDo(t *testing.T) {
	t.Parallel()
	// Each case indexes after every turn, so there are few, and always the same.
	const cases = 12
	type turn struct{ session, kind int }
	anyTurns := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) turn {
		return turn{rapid.IntRange(0, 3).Draw(t, "session"), rapid.IntRange(0, len(turns)-1).Draw(t, "kind")}
	}), 12, 16)
	for seed := range cases {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			dir := project.RealPath(t.TempDir())
			p := newPast(dir, dir)
			stepwise, full, once := p.ingester(dir+"/stepwise"), p.ingester(dir+"/full"), p.ingester(dir+"/once")
			scripts := map[int]string{}
			var revision history.Revision
			for i, next := range anyTurns.Example(seed) {
				scripts[next.session] += turns[next.kind]
				p.play(t, fmt.Sprint(next.session), time.Duration(next.session)*time.Hour, scripts[next.session])
				var changes history.Changes
				must(t, p.Read(t.Context(), func(ix *history.Index) error {
					changes = ix.ChangesSince(full.scope(), revision)
					revision = ix.Revision(full.scope())
					return nil
				}))
				must(t, stepwise.FromChanges(t.Context(), changes, NewReport()))
				must(t, full.FromHistory(t.Context(), NewReport()))
				Equal(t, fmt.Sprint("after turn ", i), describe(t, stepwise.Lessons), describe(t, full.Lessons))
			}
			report := NewReport()
			must(t, stepwise.FromHistory(t.Context(), report))
			Equal(t, "a full run at the end", report.counts(), nothingDone)

			// The turns may also have left what was once true, such as resolved work.
			must(t, once.FromHistory(t.Context(), NewReport()))
			for _, l := range once.Lessons.Scan().Lessons {
				same := stepwise.Lessons.Scan().Matching(func(other lessons.Lesson) bool {
					return other.Key == l.Key && other.Open() && other.Title == l.Title && other.Gist() == l.Gist()
				})
				Equal(t, "lessons like "+l.Title, len(same), 1)
			}
		})
	}
}

func TestATurnWithNothingToWriteReadsNoLesson(t *testing.T) {
	t.Parallel()
	dir := project.RealPath(t.TempDir())
	p := newPast(dir, dir)
	in := p.ingester(dir + "/lessons")
	p.play(t, "first", 0, curedRun)
	p.play(t, "second", time.Hour, curedRun)
	must(t, in.FromHistory(t.Context(), NewReport()))
	in.Lessons.DropCaches()

	p.play(t, "second", time.Hour, curedRun+"> What is this?\n< A shop.\n")
	changes := history.Changes{Sessions: []string{scripted.IDFor("second")}}
	must(t, in.FromChanges(t.Context(), changes, NewReport()))
	Equal(t, "a scan has left its cache", safefile.Exists(in.Paths.LessonsCaches()), false)
}
