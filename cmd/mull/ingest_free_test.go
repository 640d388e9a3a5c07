package main

import (
	"os"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
)

const (
	failingRun = "> Add the zanzibar report\nedit report.go\n$ go test ./...\n! Error: relation \"orders\" does not exist\n"
	curedRun   = failingRun + "$ make migrate\n$ go test ./...\n< The schema was behind.\n"
	passingRun = "edit report.go\n$ go test ./...\n"
)

// ingestFree returns how many lessons were created, updated and resolved.
func (p past) ingestFree() string {
	p.T.Helper()
	return p.Run("lesson", "ingest", "--no-model", "--json").Get("[created.#,updated.#,resolved.#]").Raw
}

// revert commits a change and takes it back, and returns the revert's id.
func (p past) revert(subject string) string {
	p.T.Helper()
	p.Git("init")
	p.commit("cache.go", subject)
	p.Git("revert", "--no-edit", "HEAD")
	return p.Git("rev-parse", "HEAD")
}

// annotate adds to a lesson by hand, below all that a briefing shows, and returns its file.
func (p past) annotate(query string) string {
	p.T.Helper()
	path := p.learned(query + ".path")
	p.grow(path, "\n```\nmy own note\n```\n")
	return path
}

func TestARevertBecomesAPitfallFromGitAlone(t *testing.T) {
	p := newPast(t)
	first := p.revert("Cache the totals")
	out, code := p.attempt("lesson", "ingest")
	Equal(t, "exit code", code, 0)
	Contains(t, out, "claude is not on PATH", "Tried and reverted: Cache the totals")
	Equal(t, "again", p.ingestFree(), "[0,0,0]")

	p.Git("commit", "--amend", "-m", p.Git("log", "-1", "--format=%B")+"\n\nTotals went stale.")
	Equal(t, "amended", p.ingestFree(), "[0,1,0]")
	briefing := p.briefed("startup")
	Contains(t, briefing, "Pitfalls", "Totals went stale.", "commit "+p.Git("rev-parse", "HEAD")[:8])
	Lacks(t, briefing, first[:8], "out of date")

	p.Git("revert", "--no-edit", "HEAD")
	Equal(t, "put back", p.ingestFree(), "[0,0,1]")
	p.Git("rm", "cache.go")
	p.Git("commit", "-m", `Revert "Cache the totals"`, "-m", "Stale again.")
	p.ingestFree()
	Equal(t, "reverted again", p.learned("#.status"), `["active"]`)
}

func TestAPitfallSaysOnlyWhatTheLogShows(t *testing.T) {
	t.Parallel()
	const subject, reason = "Call the binary in hooks", "It is not on everyone's PATH."
	const fact = `"` + subject + `" was committed, changing hooks, and then reverted.`
	for name, c := range map[string]struct{ undone, revert, want string }{
		"its own words":           {subject, "Revert hooks to use go run", ""},
		"its own words and an id": {subject, "Revert hooks to use go run\n\nThis reverts commit ID.", fact},
		"an id that is unknown":   {subject, "Revert hooks to use go run\n\nThis reverts commit 0123456789.", ""},
		"a forge's message":       {subject + " (#7)", `Revert "` + subject + `" (#8)` + "\n\nReverts dev/shop#7", "and then reverted."},
		"a reason":                {subject, `Revert "` + subject + `"` + "\n\n" + reason, "Rule: do not"},
		"a part":                  {subject, "Partially revert the hooks\n\nThis reverts commit ID.", ""},
		"a release":               {"Release 2.0", `Revert "Release 2.0"` + "\n\n" + reason, ""},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPast(t)
			p.Git("init")
			id := p.commit("hooks", c.undone)
			p.commit("hooks", strings.ReplaceAll(c.revert, "ID", id))
			p.Run("history", "index")
			briefing := p.Run("context", "--json").Get("text").Str
			Contains(t, briefing, c.want)
			Lacks(t, briefing, "go run")
			Equal(t, "it says something", briefing != "", c.want != "")
			Equal(t, "it forbids", strings.Contains(briefing, "Rule:"), name == "a reason")
			Equal(t, "it is suggested", p.Run("seed", "list").Get("#").Int() == 1, c.want != "")
		})
	}
}

func TestASessionThatMayBeRunningLeavesNoOpenWork(t *testing.T) {
	p := newPast(t)
	p.Git("init")
	session := p.Session("s", time.Minute, failingRun)
	Equal(t, "while it may run", p.ingestFree(), "[0,0,0]")
	_, err := p.Hook(string(jsondoc.Empty.Set("hook_event_name", "SessionEnd").Set("session_id", session.ID).Set("cwd", p.Project)))
	p.Must(err)
	Contains(t, p.briefed("startup"), "Unfinished: Add the zanzibar report")
}

func TestAnErrorFixedInTwoSessionsBecomesAGotcha(t *testing.T) {
	p := newPast(t)
	const gotchas = `#(section=="gotchas")#|#.[status,sources.#]`
	p.Session("first", 3*time.Hour, curedRun)
	Equal(t, "once", p.ingestFree(), "[0,0,0]")
	p.Session("second", 2*time.Hour, failingRun)
	p.ingestFree()
	Equal(t, "fixed once", p.learned(gotchas), `[]`)
	p.Session("second", 2*time.Hour, curedRun)
	p.ingestFree()
	Equal(t, "fixed twice", p.learned(gotchas), `[["active",2]]`)
	Contains(t, p.briefed("startup"), `relation "orders" does not exist`, "running `make migrate`")
}

func TestOpenWorkStaysWithItsBranchUntilItIsDone(t *testing.T) {
	p := newPast(t)
	p.Git("init", "-b", "topic")
	p.commit("report.go", "Begin")
	const begun = "branch topic\n" + failingRun
	p.Session("s", 3*time.Hour, begun)
	p.Must(p.hook("Stop"))
	Contains(t, p.briefed("startup"), "Unfinished: Add the zanzibar report", "`go test ./...` failing")
	p.Git("checkout", "-b", "main")
	Equal(t, "on another branch", p.briefed("startup"), "")

	p.Session("s", 3*time.Hour, begun+passingRun)
	p.Must(p.hook("SessionEnd"))
	Equal(t, "once its session has finished", p.learned(`#(section=="open-work")#|#`), "0")

	p.Session("s", 3*time.Hour, begun+passingRun+failingRun)
	p.Session("elsewhere", 2*time.Hour, "> Go on\n"+passingRun)
	p.ingestFree()
	Equal(t, "after a pass on another branch", p.learned(`#(section=="open-work")#.status`), `["active"]`)
	p.Session("later", time.Hour, "branch topic\n> Go on\n"+passingRun)
	p.ingestFree()
	Equal(t, "after one on its own", p.learned(`#(section=="open-work")#.status`), `["resolved"]`)
}

func TestWhatAPersonDidToALessonStands(t *testing.T) {
	t.Parallel()
	for verb, want := range map[string]string{"delete": `[]`, "resolve": `["resolved"]`, "edit": `["active"]`} {
		t.Run(verb, func(t *testing.T) {
			p := newPast(t)
			p.Session("first", 3*time.Hour, curedRun)
			p.Session("second", 2*time.Hour, curedRun)
			p.ingestFree()
			if verb == "edit" {
				p.annotate("0")
			} else {
				p.Run("lesson", verb, p.learned("0.id"))
			}
			p.Session("third", time.Hour, curedRun+"< Again.")
			p.ingestFree()
			Equal(t, "lessons", p.learned("#.status"), want)
			Equal(t, "the edit", strings.Contains(p.Everything(stateDir+"/lessons"), "my own note"), verb == "edit")
		})
	}
}

func TestFinishedWorkThatWasEditedOrSharedIsResolved(t *testing.T) {
	p := newPast(t)
	const other = "> Draw the chart\ntodo Label the axes\n"
	p.Session("shared", 2*time.Hour, other)
	Equal(t, "shared", p.Run("lesson", "ingest", "--no-model", "--share", "--json").Get("shared.#").Int(), 1)
	p.Session("edited", time.Hour, failingRun)
	p.ingestFree()
	path, repository := p.annotate("#(shared==false)"), p.Everything("shop")
	Contains(t, repository, "Label the axes")

	p.Session("shared", 2*time.Hour, "> Draw the chart\n< Drawn.")
	p.Session("edited", time.Hour, failingRun+passingRun)
	p.ingestFree()
	Equal(t, "lessons", p.learned("#.status"), `["resolved","resolved"]`)
	Contains(t, p.Read(path), "my own note")
	Equal(t, "the repository", p.Everything("shop"), repository)
}

func TestAnIngestThatLostItsLedgerRepeatsNothing(t *testing.T) {
	p := newPast(t)
	p.Session("s", time.Hour, failingRun)
	p.ingestFree()
	p.Must(os.Remove(p.ledger("from-history")))
	Equal(t, "again", p.ingestFree(), "[0,0,0]")
	p.Session("s", time.Hour, failingRun+passingRun)
	p.ingestFree()
	Equal(t, "lessons", p.learned("#"), "0")
}

func TestManualIngestLeavesTheHooksIdle(t *testing.T) {
	p := newPast(t)
	p.Run("config", "set", "ingest_mode", "manual")
	p.revert("Cache the totals")
	p.Must(p.hook("SessionEnd"))
	p.Run("context")
	Equal(t, "briefing", p.briefed("startup"), "")
	Equal(t, "when asked", p.ingestFree(), "[1,0,0]")
}

func TestForgettingTakesTheLessonsAlong(t *testing.T) {
	p := newPast(t)
	p.Git("init")
	p.Run("init", "--yes")
	p.Session("kept", 3*time.Hour, strings.ReplaceAll(curedRun, "zanzibar", "sales"))
	session := p.Session("private", time.Hour, "fetch https://example.com\n"+costlyTask+failingRun).ID
	p.capture(session, "Ask zanzibar first", reusable)
	p.capture(session, "Mind the zanzibar clock", reusable)
	p.Run("lesson", "delete", "zanzibar-clock")
	p.Run("lesson", "add", centsRule)
	p.Write(stateDir+"/inbox/"+session+"-lesson.md", "# Never sent to zanzibar")
	p.Model(triaged("create", "gotchas", "", "session "+session), APIError)
	p.attempt("lesson", "ingest")
	Contains(t, p.Run("context", "--json").Get("text").Str, "Ask zanzibar", "Unfinished")
	for _, id := range []string{session, "another"} {
		Contains(t, p.startSession(id, "startup").Raw, "Ask zanzibar")
	}

	Equal(t, "forgot", p.Run("history", "forget", session, "--yes", "--json").Get("[lessons,kept_lessons]|@ugly").Raw, "[2,[]]")
	p.keepsNo("zanzib", session[:8])
	Lacks(t, p.Everything("shop/.mull"), "zanzib")
	p.ingestFree()
	Equal(t, "lessons", p.learned("#.title"), `["`+centsRule+`"]`)
}

func TestForgettingAProjectKeepsWhatIsNotFromHistory(t *testing.T) {
	p := newPast(t)
	p.revert("Call zanzibar")
	p.Run("lesson", "add", centsRule, reusable, "--cost=time")
	p.Run("lesson", "add", "Quote every field", "--source", "session "+p.Session("s", time.Hour, cheapTask).ID)
	p.ingestFree()
	Equal(t, "forgot", p.Run("history", "forget", "--project=.", "--yes", "--json").Get("[lessons,kept_lessons.#]").Raw, "[1,1]")
	p.ingestFree()
	Equal(t, "lessons", p.learned("#"), "2")
	p.keepsNo("zanzib")
}
