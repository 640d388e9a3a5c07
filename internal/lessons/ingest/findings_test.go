package ingest

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/history"
)

// summarise gives each finding a line: its status, all that it says, and what it cites.
func summarise(findings ...finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprint(f.page.Status, " | ", f.page.Title, " | ", f.page.Gist(), " | ", f.page.Sources))
	}
	return strings.Join(lines, "\n")
}

func revertOf(subject, commit string, restored bool) history.Signal {
	return history.Signal{Time: start, Detail: history.Detail{Undone: subject, Commit: commit, Reverts: "a1", Restored: restored}}
}

func TestPitfallsFromReverts(t *testing.T) {
	t.Parallel()
	explained := revertOf("Cache", "b2", false)
	unidentified := revertOf("Cache", "b2", false)
	unidentified.Reverts = ""
	explained.Reason = "It went stale."
	explained.Files = []string{"cache.go"}
	const rule = " Rule: do not make this change again without first dealing with why it was reverted. | "
	const plain = ` | Tried and reverted: Cache | "Cache" was committed, and then reverted. | `
	for name, c := range map[string]struct {
		reverts []history.Signal
		want    string
	}{
		"a revert":          {[]history.Signal{revertOf("Cache", "b2", false)}, "active" + plain + "[commit b2 commit a1]"},
		"put back":          {[]history.Signal{revertOf("Cache", "b2", true)}, "resolved" + plain + "[commit b2 commit a1]"},
		"an unknown commit": {[]history.Signal{unidentified}, ""},
		"a discarded edit":  {[]history.Signal{revertOf("", "", false)}, ""},
		"reverted again":    {[]history.Signal{revertOf("Cache", "b2", true), revertOf("Cache", "c3", false)}, "active" + plain + "[commit c3 commit a1 commit b2]"},
		"with all it knows": {[]history.Signal{explained}, `active | Tried and reverted: Cache | Mistake: "Cache" was committed, changing cache.go. Consequence: it was reverted: "It went stale."` + rule + "[commit b2 commit a1]"},
	} {
		Equal(t, name, summarise(pitfalls(c.reverts)...), c.want)
	}
}

// failure is an error in a session, and what was run or edited to fix it, if anything.
type failure struct{ session, text, signature, ran, edited string }

func gotchasFrom(failures []failure) []finding {
	var errs, fixes []history.Signal
	for _, f := range failures {
		s := history.Signal{Session: f.session, Line: 1, Time: start, Text: f.text, Signature: cmp.Or(f.signature, f.text)}
		s.Command = "make check"
		errs = append(errs, s)
		s.Kind = history.Fix
		s.Line = 2
		s.Files = strings.Fields(f.edited)
		if f.ran != "" {
			s.Commands = []string{f.ran}
		}
		fixes = append(fixes, s)
	}
	return gotchas(errs, fixes)
}

func TestGotchasFromErrorsAndFixes(t *testing.T) {
	t.Parallel()
	const locked, slip, unchecked = "the database is locked", "undefined: total", "unchecked error (errcheck)"
	const known = " | Known error: `the database is locked` | It comes from `make check`. "
	const both = " | [session a:2 session b:2]"
	for name, c := range map[string]struct {
		failures []failure
		want     string
	}{
		"one session": {[]failure{{session: "a", text: locked, ran: "make db"}, {session: "a", text: locked, ran: "make db"}}, ""},
		"never fixed": {[]failure{{session: "a", text: locked}, {session: "b", text: locked}}, ""},
		"fixed once":  {[]failure{{session: "a", text: locked}, {session: "b", text: locked, ran: "make db"}}, ""},
		"the same cure": {
			[]failure{{session: "a", text: locked, ran: "make db", edited: "db.go"}, {session: "b", text: locked, ran: "make db", edited: "db.go"}},
			"active" + known + "It was fixed by running `make db` and editing db.go." + both,
		},
		"other commands":          {[]failure{{session: "a", text: locked, ran: "make db"}, {session: "b", text: locked, ran: "make reset"}}, ""},
		"other files":             {[]failure{{session: "a", text: locked, edited: "a.go"}, {session: "b", text: locked, edited: "b.go"}}, ""},
		"a slip with other cures": {[]failure{{session: "a", text: slip, edited: "a.go"}, {session: "b", text: slip, edited: "b.go"}}, ""},
		"a slip with one cure": {
			[]failure{{session: "a", text: slip, ran: "make gen"}, {session: "b", text: slip, ran: "make gen"}},
			"active | Known error: `undefined: total` | It comes from `make check`. It was fixed by running `make gen`." + both,
		},
		"a lint rule fixed once": {
			[]failure{{session: "a", text: unchecked, signature: "lint errcheck", edited: "a.go"}, {session: "b", text: unchecked, signature: "lint errcheck"}}, "",
		},
		"a lint rule fixed twice": {
			[]failure{{session: "a", text: unchecked, signature: "lint errcheck", edited: "a.go"}, {session: "b", text: unchecked, signature: "lint errcheck", edited: "b.go"}},
			"active | New code here keeps failing the same lint rules | Write it to pass `make check` the first time. Most often it trips errcheck." + both,
		},
	} {
		Equal(t, name, summarise(gotchasFrom(c.failures)...), c.want)
	}
}

func TestOpenWorkSaysWhereItWasLeft(t *testing.T) {
	t.Parallel()
	for want, work := range map[string]history.Signal{
		"Left to do: axes.":               {Text: "Left to do: axes.", Detail: history.Detail{Request: "Draw it"}},
		"Interrupted after editing a.go.": {Text: "Interrupted after editing a.go", Detail: history.Detail{Request: "Draw it", Files: []string{"a.go"}}},
		"The session ended with `make check` failing, after edits to a.go. Last request: Label it": {
			Detail: history.Detail{Request: "Label it", Command: "make check", Files: []string{"a.go"}},
		},
	} {
		work.Session = "a"
		f := openWork(work, history.Session{Title: "Draw it", Branch: "HEAD"})
		Equal(t, "finding", summarise(f), "active | Unfinished: Draw it | "+want+" | [session a]")
		Equal(t, "the branch of a detached HEAD", f.page.Branch, "")
	}
}

func TestWhatFinishesOpenWork(t *testing.T) {
	t.Parallel()
	work := history.Signal{Time: start, Detail: history.Detail{Command: "go test ./...", Files: []string{"a.go"}}}
	for name, c := range map[string]struct {
		change func(*history.Task)
		want   bool
	}{
		"the same files and check": {func(*history.Task) {}, true},
		"still failing":            {func(task *history.Task) { task.Outcome = history.Failed }, false},
		"earlier":                  {func(task *history.Task) { task.Ended = start }, false},
		"other files":              {func(task *history.Task) { task.Files = []string{"b.go"} }, false},
		"no check":                 {func(task *history.Task) { task.Outcome = history.Unknown }, true},
	} {
		task := history.Task{Outcome: history.Passed, Ended: start.Add(time.Hour), Files: work.Files, Check: work.Command}
		c.change(&task)
		Equal(t, name, finishes(task, work), c.want)
	}
}
