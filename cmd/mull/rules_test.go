package main

import (
	"database/sql"
	"os"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/host/claude/scripted"
)

func TestTheUpdaterBringsNewRulesToOldHistory(t *testing.T) {
	p := newPast(t)
	for _, name := range []string{"a", "b", "c", "deleted", "forgotten"} {
		p.Session(name, time.Hour, corrected)
	}
	p.Run("config", "set", "suggestions", "false")
	p.Run("history", "index")
	p.Run("task", "outcome", "pass", "--session", scripted.IDFor("a"))
	p.Run("history", "forget", scripted.IDFor("forgotten"), "--yes")
	p.Must(os.Remove(p.file(p.Session("deleted", time.Hour, corrected))))
	p.Run("history", "index")
	p.Run("config", "set", "suggestions", "true")

	// Older rules saw no correction in any of this.
	index, err := sql.Open("sqlite", p.Path(indexFile))
	p.Must(err)
	_, err = index.ExecContext(t.Context(), "DELETE FROM signals; UPDATE sessions SET rules = 0, corrections = 0")
	p.Must(err)
	p.Must(index.Close())
	Equal(t, "corrections before", p.signals("correction").Get("#").Int(), 0)

	p.Must(p.hook("Stop"))
	Equal(t, "log", p.Read(stateDir+"/activity/hook.log"), "")
	Equal(t, "corrections, with or without a transcript", p.signals("correction").Get("#").Int(), 4)
	Equal(t, "the declared outcome", p.sessions(`#(outcome=="pass")#.id`), `["`+scripted.IDFor("a")+`"]`)
	Contains(t, p.Run("seed", "list").Get("0.rationale").Str, "in 4 sessions")
}
