package main

import (
	"os"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
)

const private = "> Add the zanzibar report\n$ go test ./...\n! Error: zanzibar is down\ntodo Ask zanzibar\n< Done, with floats.\n> No, don't use floats for money\n< Told zanzibar.\n"

// rebuilt checks before and after the index is lost.
func (p past) rebuilt(check func()) {
	p.T.Helper()
	check()
	p.Write(indexFile, "ruined")
	p.Run("history", "index")
	check()
}

func TestForgettingASession(t *testing.T) {
	p := newPast(t)
	session, gone := p.Session("private", time.Hour, private), p.Session("gone", time.Hour, corrected)
	p.Session("kept", time.Hour, corrected)
	p.Run("history", "index")
	p.Must(os.Remove(p.file(gone))) // which has the index copied
	p.rebuilt(func() { Equal(t, "found", p.Run("search", "zanzibar", "floats").Get(`#(kind!="lesson")#|#`).Int(), 4) })

	for _, refused := range [][]string{{"history", "forget", "--yes"}, {"history", "forget", session.ID}} {
		Equal(t, "refused", p.Command(binary, refused...).Run() != nil, true)
	}
	p.Run("history", "forget", session.ID, "--dry-run", "--yes")
	Equal(t, "forgot", p.Run("history", "forget", session.ID[:8], "--yes", "--json").Get("[sessions,seeds]").Raw, "[1,1]")
	p.keepsNo("zanzib", session.ID)
	p.Session("private", time.Hour, private+"> More on zanzibar")
	p.rebuilt(func() {
		Equal(t, "sessions", p.sessions("#"), "2")
		p.keepsNo("zanzib", session.ID)
	})
}

func TestAForkBringsNothingForgottenBack(t *testing.T) {
	p := newPast(t)
	parent := p.Session("private", time.Hour, private)
	p.grow(p.file(parent), `{"type":"ai-title","aiTitle":"Zanzibar report"}`+"\n")
	const own = "> No, that's wrong, use cents\nedit a.go\n$ go test ./...\n"
	p.fork(parent, "idle", "")
	p.fork(parent, "busy", own)
	Equal(t, "sessions", p.sessions("#"), "3")
	p.Run("history", "forget", parent.ID, "--yes")
	p.keepsNo("zanzib")

	p.fork(parent, "later", "")
	p.Run("history", "index")
	p.fork(parent, "later", "> Use cents\n> No, that's wrong, use cents")
	p.rebuilt(func() {
		Equal(t, "messages", p.sessions("#.messages"), "[1,2]")
		p.keepsNo("zanzib")
	})
}

func TestForgettingAProjectOrEverything(t *testing.T) {
	t.Parallel()
	for flag, left := range map[string]int64{"--project=.": 1, "--all": 0} {
		t.Run(flag, func(t *testing.T) {
			p := newPast(t)
			other := past{p.WithEnv()}
			other.Project = p.Path("other")
			other.Session("other", time.Hour, corrected)
			session := p.Session("private", time.Hour, private)
			p.Git("init")
			p.Git("commit", "--allow-empty", "-m", `Revert "Call zanzibar"`, "-m", "This reverts commit 0123456789.")
			p.Run("history", "index")
			p.Run("seed", "delete", p.Run("seed", "list").Get("0.id").Str)
			p.Seed("My own")

			Equal(t, "forgot", p.Run("history", "forget", flag, "--yes", "--json").Get("[commits,seeds]").Raw, "[1,1]")
			p.fork(session, "fork", "")
			p.rebuilt(func() {
				Equal(t, "left", p.Run("history", "sessions", "--all").Get("#").Int(), left)
				p.keepsNo("zanzib")
			})
			p.Session("later", 0, corrected)
			Equal(t, "later sessions", p.sessions("#"), "1")
			Equal(t, "seeds", p.Run("seed", "list").Get("#.title").Raw, `["My own"]`)
		})
	}
}

func TestASecondTryFinishesAForgetting(t *testing.T) {
	p := newPast(t)
	session := p.Session("private", time.Hour, private)
	p.Run("history", "index")
	p.Must(os.Remove(p.file(session)))
	p.Run("history", "index")

	// The first try stops at a file that it cannot read.
	p.Write(stateDir+"/decisions/declared.json", "{")
	Equal(t, "it failed", p.Command(binary, "history", "forget", session.ID[:5], "--yes").Run() != nil, true)
	p.Must(os.Remove(p.Path(stateDir + "/decisions/declared.json")))
	for _, name := range []string{session.ID[:5], session.ID[:8], session.ID} {
		out, err := p.Command(binary, "history", "forget", name, "--yes").CombinedOutput()
		p.Must(err)
		Equal(t, "the answer", string(out), "That is forgotten, and nothing of it is left.\n")
	}
	p.keepsNo("zanzib", session.ID)
}

func TestASettingAsksBeforeItDeletes(t *testing.T) {
	p := newPast(t)
	session := p.Session("private", time.Hour, "> Add the zanzibar report")
	p.Run("history", "index")
	p.Must(os.Remove(p.file(session)))
	answer := func(keys string, code int) {
		term := OpenTerminal(t, p.Command(binary, "config", "set", "include", "~/shpo"), 120, 20)
		term.Wait("This deletes 1 session (1 cannot be read again", "[y/N]")
		term.Send(keys + Enter)
		term.Exit(code)
	}
	answer("", 1)
	Equal(t, "sessions after a no", p.sessions("#"), "1")
	answer("y", 0)
	p.keepsNo("zanzib")
}
