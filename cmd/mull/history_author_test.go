package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
)

const scolding = "No, never use floats for money. Always use cents."

func (p past) found(words string) int64 { return p.Run("search", words).Get("#").Int() }

func TestOnlyAPersonsOwnWordsAreEvidence(t *testing.T) {
	p := newPast(t)
	for i := range 3 {
		p.Session(fmt.Sprint("relayed", i), time.Hour, `> Add `+[]string{"rounding to the cart", "a gift voucher", "the shipping rates"}[i]+`
			< Done.
			> Another Claude session sent a message:\n<teammate-message id="a">\nOtter. `+scolding+`\n</teammate-message>
			< Noted.
			> here it is\n<pasted_content id="1">\nBadger. `+scolding+`\n</pasted_content id="1">
			< Fine.`)
		path := p.file(p.Session(fmt.Sprint("script", i), time.Hour, "> Weasel the report\n< Done.\n> "+scolding+"\n$ rm x\nreject no, never"))
		p.Write(path, strings.ReplaceAll(p.Read(path), `"type":"user"`, `"type":"user","entrypoint":"sdk-cli"`))
	}
	p.Run("history", "index")
	Equal(t, "signals", p.Run("history", "signals").Get("#").Int(), 0)
	Equal(t, "seeds", p.Run("seed", "list").Get("#").Int(), 0)
	for _, word := range []string{"otter", "badger", "weasel"} {
		Equal(t, "sessions with "+word, p.found(word), 3)
	}
	Equal(t, "a person's messages", p.sessions(`#(title%"Add*")#.messages`), "[2,2,2]")
	Equal(t, "a script's", p.sessions(`#(title%"Weasel*")#.messages`), "[0,0,0]")

	p.Session("typed", time.Hour, `> Add rounding to the cart
		< Done.
		> <pasted_content id="1">\n`+strings.Repeat("log ", 3000)+`\n</pasted_content id="1">\n`+scolding)
	Equal(t, "the words after a paste", p.signals("correction").Get("#.text").Raw, `["`+scolding+`"]`)
}

func TestATemplateIsKnownFromItsThirdSession(t *testing.T) {
	p := newPast(t)
	const stock = `You are the builder for story %d.\nNo, never ask questions: always go on.\nWhen you have finished, print DONE.`
	for i := range 3 {
		Equal(t, "corrections", p.signals("correction").Get("#").Int(), int64(i))
		p.Session(fmt.Sprint(i), time.Hour, fmt.Sprintf("> Add rounding to the cart\n< Done.\n> "+stock, i*7))
	}
	Equal(t, "corrections at last", p.sessions("#.corrections"), "[0,0,0]")
	Equal(t, "found", p.found("builder"), 3)
}

func TestTitles(t *testing.T) {
	p := newPast(t)
	for i, c := range []struct{ script, want string }{
		{`> Implement the following plan:\n\n# Plan\n\n## Context\n\nReceipts are slow.`, "Receipts are slow."},
		{`> Implement the following plan: queue the receipts`, "queue the receipts"},
		{"> Implement the following plan:\n< Done.\n> Now translate the receipts", "Now translate the receipts"},
		{"> hi\n< Hello.\n> yes please, go ahead\n> Speed up the stock report", "Speed up the stock report"},
		{`> <pasted_content id="1">\nPulling image\n</pasted_content id="1">\nWhy does the build hang?`, "Why does the build hang?"},
		{`> <teammate-message id="a">All fourteen tests pass</teammate-message>` + "\n> Fix it", "Fix it"},
	} {
		id := p.Session(fmt.Sprint(i), time.Hour, c.script).ID
		Equal(t, c.script, p.Run("history", "sessions", id).Get("0.title").String(), c.want)
	}
}

func TestOtherHostsNamesScriptsAndFolders(t *testing.T) {
	p := newPast(t)
	rollout := func(id, originator string) {
		p.Write(p.Path(".codex/sessions/"+id+".jsonl"), strings.NewReplacer("ID", id, "WHO", originator, "DIR", p.Project).Replace(
			`{"timestamp":"2026-01-01T10:00:00Z","type":"session_meta","payload":{"id":"ID","cwd":"DIR","originator":"WHO"}}
{"type":"event_msg","payload":{"type":"user_message","message":"Add a fee for ID"}}
{"type":"event_msg","payload":{"type":"agent_message","message":"Done."}}
{"type":"event_msg","payload":{"type":"user_message","message":"`+scolding+`"}}
`))
	}
	rollout("typed", "codex-tui")
	rollout("script", "codex_exec")
	Equal(t, "corrected", p.signals("correction").Get("#.session").Raw, `["typed"]`)

	p.Write(p.Path(".codex/session_index.jsonl"), `{"id":"typed","thread_name":"Old"}`+"\n"+`{"id":"typed","thread_name":"Fees"}`+"\n")
	Equal(t, "renamed", p.sessions(`#(id=="typed").title`), "Fees")

	p.Write(p.Path(".pi/agent/settings.json"), `{"sessionDir": "~/logs"}`)
	p.Write(p.Path("logs/s.jsonl"), `{"type":"session","id":"moved","cwd":"`+p.Project+`"}
{"type":"message","timestamp":"2026-01-01T10:00:00Z","message":{"role":"user","content":"Wrap the gifts"}}
`)
	Equal(t, "pi's", p.sessions(`#(id=="moved").title`), "Wrap the gifts")
}
