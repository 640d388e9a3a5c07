package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/host/claude/scripted"
)

func TestAModelsLessonWaitsUntilItIsAccepted(t *testing.T) {
	p := newTaught(t)
	model := p.ingestModel(wantsGotcha, writesGotcha)
	p.says(0, "lesson ingest", "to review", "mull lesson promote ID")
	next := "session " + p.Session("next", time.Hour, costlyTask).ID[:8]
	model.Then(triaged("create", "gotchas", "", next), wrote(centsPage(next)))
	p.Run("lesson", "ingest")
	Equal(t, "after a second session", p.learned("#.[status,sources.#]"), `[["temporary",2]]`)
	Lacks(t, p.briefed("startup"), centsRule)

	start, err := p.Hook(fmt.Sprintf(`{"hook_event_name": "SessionStart", "session_id": "s", "source": "startup", "cwd": %q}`, p.Project))
	p.Must(err)
	Contains(t, start, "1 lesson to review")
	Equal(t, "status", p.Run("status", "--json").Get("lessons.to_review").Int(), 1)

	term := OpenTerminal(t, p.Command(binary), 100, 24)
	term.Wait("Lessons (1 to review)")
	term.Press(Tab, centsRule, "accept")
	term.Press(Ctrl('l'), "Accepted", "Lessons 1")
	Contains(t, p.briefed("startup"), centsRule)
}

func TestAModelsRewordingWaitsBesideTheLessonInForce(t *testing.T) {
	p := newTaught(t)
	model := p.ingestModel(wantsGotcha, writesGotcha)
	p.Run("lesson", "ingest")
	id := p.learned("0.id")
	p.Run("lesson", "promote", id)
	for _, summary := range []string{"Tax drifts too.", "Refunds drift too."} {
		next := "session " + p.Session(summary, time.Hour, cheapTask).ID[:8]
		model.Then(triaged("update", "", id, next), wrote(centsPage(next).Set("summary", summary)))
		p.Run("lesson", "ingest")
	}
	Equal(t, "lessons", sorted(p.learned("#.[summary,status]")), `[["Floats drift.","active"],["Refunds drift too.","temporary"]]`)
	Contains(t, p.briefed("startup"), "Floats drift.")
	Lacks(t, p.briefed("startup"), "drift too")
	lint, _ := p.attempt("lesson", "lint")
	Lacks(t, lint, "near-duplicate")

	p.Run("lesson", "promote", p.learned(`#(status=="temporary").id`))
	Equal(t, "once accepted", sorted(p.learned("#.[summary,status]")), `[["Floats drift.","superseded"],["Refunds drift too.","active"]]`)
	Lacks(t, p.briefed("startup"), "Floats drift.")
}

func TestALessonThatWaitsSwallowsNoActiveOne(t *testing.T) {
	p := newTaught(t)
	p.ingestModel(wantsGotcha, writesGotcha)
	p.Run("lesson", "ingest")
	p.capture(scripted.IDFor("taught"), centsRule, "Seen by the agent.", reusable)
	Contains(t, p.briefed("startup"), "Seen by the agent.")
	Lacks(t, p.briefed("startup"), "Floats drift.")
}

func TestIngestSeesTheInstructionsAndTheTurnsBeforeACitation(t *testing.T) {
	p := newPast(t)
	p.Write(agentsFile, agentsRules)
	p.Write("shop/.claude/rules/private.md", "Walrus is private.\n")
	p.Write("shop/.claude/settings.json", `{"permissions": {"deny": ["Read(./.claude/rules/private.md)"]}}`)
	script := "> Paint the footer\n< Painted.\n> Add a total\n< Added.\n> Round it\n< Per line, or at the end?\n> At the end, as in the ledger\n< Done.\n> Ship the banner\n< Shipped."
	session := p.Session("long", time.Hour, script)
	before, _, _ := strings.Cut(p.Read(p.file(session)), "as in the ledger")
	answer := fmt.Sprintf("session %s:%d", session.ID[:8], strings.Count(before, "\n")+1)
	model := p.ingestModel(triaged("create", "gotchas", "", answer), wrote(centsPage(answer)))
	Equal(t, "created", p.Run("lesson", "ingest", "--json").Get("created.#").Int(), 1)

	triage, writing := model.Calls()[0].Input, model.Calls()[1].Input
	Contains(t, triage, agentsRules)
	Lacks(t, triage, "Walrus")
	Contains(t, writing, "earlier, user: Add a total", "earlier, user: Round it\nearlier, agent: Per line, or at the end?\nuser: At the end")
	Lacks(t, writing, "Paint the footer", "Ship the banner")
}
