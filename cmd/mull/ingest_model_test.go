package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host/claude/scripted"
	"mull/internal/project"
)

var (
	// taught is the label of the task that newTaught's session has.
	taught       = "session " + scripted.IDFor("taught")[:8] + ":1"
	nothingToSay = Answer(`{"pages": []}`)
	wantsGotcha  = triaged("create", "gotchas", "", taught)
	writesGotcha = wrote(centsPage(taught))
)

func newTaught(t *testing.T) past {
	t.Helper()
	p := newPast(t)
	p.Session("taught", 2*time.Hour, costlyTask)
	return p
}

// ingestModel finds no repeats, for nothing, and gives the replies to the rest of an ingest.
func (p past) ingestModel(replies ...Reply) *Model {
	noRepeats := Result(`"subtype": "success", "structured_output": {"repeats": []}, "total_cost_usd": 0`)
	return p.Model(replies...).Aside("repeats", noRepeats)
}

func triaged(action, section, lesson, citation string) Reply {
	return Answer(fmt.Sprintf(`{"pages": [{"action": %q, "section": %q, "lesson": %q, "topic": "On zanzibar", "citations": [%q]}]}`, action, section, lesson, citation))
}

func centsPage(citations ...string) jsondoc.Doc {
	return jsondoc.Empty.Set("number", 1).Set("title", centsRule).Set("summary", "Floats drift.").Set("citations", citations).Set("reuse", []string{"general", "recurs"})
}

func wrote(pages ...jsondoc.Doc) Reply {
	var each []string
	for _, page := range pages {
		each = append(each, string(page))
	}
	return Answer(`{"pages": [` + strings.Join(each, ",") + "]}")
}

func (p past) ledger(name string) string {
	return p.Path(filepath.Join(stateDir, "decisions", project.Hash(p.Project), name+".json"))
}

func TestAModelFillsACustomSection(t *testing.T) {
	p := newPast(t)
	const secret = "sk-ant-api03-Zm9vYmFyMDEyMzQ1Njc4OWFiY2RlZmdoaWprbG1u"
	p.Write("shop/.mull/format.yaml", "sections:\n  - name: Money Rules\n    purpose: How amounts are handled\n    entry_fields: [unit, edge_case]\n")
	p.Session("taught", time.Hour, "> See @.env, with "+secret+"\nfetch https://example.com\nedit src/cart.ts\n< I gave up on decimals: postgres://kim:hunter2pass@db is slow.\n"+
		"< "+strings.Repeat("word ", 136)+secret+strings.Repeat(" more", 9000))
	fields := jsondoc.Doc(`[{"name": "Edge case", "text": "Refunds, ` + secret + `"}, {"name": "unit", "text": "Cents."}]`)
	model := p.ingestModel(triaged("create", "money-rules", "", taught), wrote(centsPage(taught).Set("fields", fields).Set("paths", []string{"src/cart.ts", "invented.ts"})))
	out, _ := p.attempt("lesson", "ingest")
	Contains(t, out, centsRule, "for $0.02")
	p.Run("lesson", "promote", p.learned("0.id"))
	Contains(t, p.briefed("startup"), "## Money Rules", "Floats drift. Unit: Cents. Edge case: Refunds", taught[:len(taught)-2])
	Equal(t, "lesson", p.learned("#.[origin,shared,paths]"), `[["model",false,["src/cart.ts"]]]`)
	Equal(t, "recorded calls", strings.Count(p.Everything(stateDir+"/activity/costs"), `"purpose":"ingest"`), 3)
	p.keepsNo("Zm9vYmFy", "hunter2pass")

	p.Run("lesson", "ingest")
	Equal(t, "calls", len(model.Calls()), 2)
	for i, call := range model.Calls() {
		Contains(t, strings.Join(call.Args, "|"), "-p|--safe-mode|--setting-sources|user|--tools||--no-session-persistence|--model|haiku|--system-prompt-file|", "|--json-schema|{")
		Equal(t, "budget", call.Flag("--max-budget-usd"), []string{"0.2500", "0.2400"}[i])
		Contains(t, call.Env, "CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "MULL_RUN=")
		Contains(t, call.Input, "How amounts are handled", "unit, edge_case", "["+taught+"]", "I gave up on decimals")
		Lacks(t, call.Input, "sk-ant-api03-Z", "hunter2pass")
		Equal(t, "bounded, and away from the project", len(call.Input) < 2000 && !project.Within(p.Project, call.Dir) && call.Instructions != "", true)
	}
}

func TestAModelsPagesAreChecked(t *testing.T) {
	t.Parallel()
	for why, replies := range map[string][]Reply{
		`"commit 1234567", which is not in`: {triaged("create", "gotchas", "", "commit 1234567")},
		`there is no section "../up"`:       {triaged("create", "../up", "", taught)},
		`there is no open lesson "x"`:       {triaged("update", "", "x", taught)},
		`9", which is not in`:               {wantsGotcha, wrote(centsPage(taught, taught+"9"))},
		"it cites nothing":                  {wantsGotcha, wrote(centsPage())},
		"none of the pages":                 {wantsGotcha, wrote(centsPage(taught).Set("number", 2))},
		"written already":                   {wantsGotcha, wrote(centsPage(), centsPage(taught))},
		"1 of the 4 reuse checks":           {wantsGotcha, wrote(centsPage(taught).Set("reuse", []string{"general"}))},
		`lacks the field "mistake"`:         {triaged("create", "pitfalls", "", taught), writesGotcha},
	} {
		t.Run(why, func(t *testing.T) {
			p := newTaught(t)
			p.ingestModel(replies...)
			report := p.Run("lesson", "ingest", "--json")
			Contains(t, fmt.Sprint(report.Get("refused").Array()), why)
			Equal(t, "created and unread", report.Get("[created.#,unread]").Raw, "[0,0]")
		})
	}
}

// sorted orders the items of a JSON list, since lessons of one title are listed by their random ids.
func sorted(list string) string {
	var items []string
	for _, item := range gjson.Parse(list).Array() {
		items = append(items, item.Raw)
	}
	slices.Sort(items)
	return "[" + strings.Join(items, ",") + "]"
}

func TestAModelUpdatesAndResolvesAllButAPersonsWords(t *testing.T) {
	t.Parallel()
	for writer, want := range map[string]string{
		"model": `["Floats drift, even in tax.","resolved"]`, "agent": `["Floats drift, even in tax.","resolved"],["Floats drift.","resolved"]`,
		"model, then edited": `["Floats drift.","resolved"]`, "person": `["Floats drift.","active"]`,
	} {
		t.Run(writer, func(t *testing.T) {
			p := newTaught(t)
			model := p.ingestModel(wantsGotcha, writesGotcha)
			switch writer {
			case "person":
				p.Run("lesson", "add", centsRule, "Floats drift.")
			case "agent":
				p.capture(scripted.IDFor("taught"), centsRule, "Floats drift.", reusable)
			}
			if p.Run("lesson", "ingest"); strings.HasSuffix(writer, "edited") {
				p.annotate("0")
			}
			id, next := p.learned("0.id"), "session "+p.Session("next", time.Hour, cheapTask).ID[:8]
			model.Then(triaged("update", "", id, next), wrote(centsPage(next).Set("summary", "Floats drift, even in tax.")), triaged("resolve", "", id, next))
			p.Run("lesson", "ingest")
			p.Session("next", time.Hour, cheapTask+"> Drop the cart\n< Dropped.")
			p.Run("lesson", "ingest")
			Equal(t, "lessons", sorted(p.learned("#.[summary,status]")), "["+want+"]")
			last := model.Calls()[4].Input
			Contains(t, last, id, "Drop the cart")
			Lacks(t, last, "Fix the label", "Find the drift")
		})
	}
}

func TestAFailedIngestLosesNothingAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	for says, failure := range map[string]Reply{
		"not in the form": SchemaNeverMet, `no "pages"`: Answer(`{}`), "malformed": Answer(`{"pages": 7}`),
		"529": APIError, "cost cap": OverBudget, "a crash": "echo a crash >&2; exit 3", "": KillCaller,
	} {
		t.Run(says, func(t *testing.T) {
			p := newTaught(t)
			model := p.ingestModel(failure, wantsGotcha, failure, writesGotcha, nothingToSay)
			for range 2 {
				out, code := p.attempt("lesson", "ingest")
				Equal(t, "it failed with "+out, code != 0 && strings.Contains(out, says), true)
			}
			p.Session("meanwhile", time.Hour, cheapTask)
			Equal(t, "created, read and unread", p.Run("lesson", "ingest", "--json").Get("[created.#,read,unread]").Raw, "[1,2,0]")
			Equal(t, "calls", len(model.Calls()), 5)
			Lacks(t, model.Calls()[4].Input, "Find the drift")
		})
	}
}

func TestPagesThatWerePaidForAreSavedOnce(t *testing.T) {
	p := newTaught(t)
	other := p.Session("other", time.Hour, cheapTask)
	p.ingestFree()
	obstacle := p.Write(filepath.Join(stateDir, "lessons", project.Hash(p.Project), "gotchas"), "a file in the folder's place")
	model := p.ingestModel(wantsGotcha, writesGotcha)
	out, code := p.attempt("lesson", "ingest")
	Equal(t, out, code, 1)
	p.Must(os.Remove(obstacle))
	p.Run("history", "forget", other.ID, "--yes")
	unsaved := p.Read(p.ledger("with-model"))
	for range 2 { // the second as after a kill between the page and the ledger
		p.Write(p.ledger("with-model"), unsaved)
		p.Run("lesson", "ingest")
		Equal(t, "lessons", p.learned("#.title"), `["`+centsRule+`"]`)
	}
	Equal(t, "calls", len(model.Calls()), 2)
}

func TestTheCostCapStopsBetweenBatches(t *testing.T) {
	p := newPast(t)
	const tasks = 70
	var script strings.Builder
	for i := range tasks {
		fmt.Fprintf(&script, "> Build part %d. %s\n< %s\n", i, strings.Repeat("word ", 200), strings.Repeat("reply ", 200))
	}
	p.Session("long", time.Hour, script.String())
	model := p.ingestModel(slices.Repeat([]Reply{nothingToSay}, 9)...)
	out, _ := p.attempt("lesson", "ingest", "--max-cost=0.015", "--model=sonnet")
	Contains(t, out, "$0.01", "for the next run")
	Equal(t, "calls", len(model.Calls()), 1)
	Equal(t, "model", model.Calls()[0].Flag("--model"), "sonnet")

	p.Run("lesson", "ingest")
	var all strings.Builder
	for _, call := range model.Calls() {
		all.WriteString(call.Input)
		Equal(t, "bounded", len(call.Input) < 64_000, true)
	}
	for i := range tasks {
		Equal(t, fmt.Sprint("times that task ", i, " was sent"), strings.Count(all.String(), fmt.Sprintf("Build part %d.", i)), 1)
	}
}

func TestAutoIngestIsOffUntilSetAndKeepsToItsCap(t *testing.T) {
	p := newTaught(t)
	model := p.ingestModel(wantsGotcha, writesGotcha, nothingToSay, nothingToSay)
	fire := func(events ...string) int {
		for _, event := range events {
			p.Must(p.hook(event))
		}
		return len(model.Calls())
	}
	Equal(t, "calls by default", fire("SessionStart", "Stop", "SessionEnd"), 0)
	p.Run("config", "set", "auto_ingest", "true")
	p.Run("config", "set", "auto_ingest_daily_cost_usd", "0.03")
	Equal(t, "calls after a turn", fire("Stop"), 0)
	Equal(t, "calls between sessions", fire("SessionEnd", "SessionStart"), 2)
	Equal(t, "the lesson", p.learned("#.[title,status]"), `[["`+centsRule+`","temporary"]]`)
	for _, name := range []string{"within the cap", "beyond it"} {
		p.Session(name, time.Hour, cheapTask)
		Equal(t, "calls", fire("SessionEnd"), 3)
	}
	Equal(t, "the last budget", model.Calls()[2].Flag("--max-budget-usd"), "0.0100")
	Equal(t, "a failure was logged", safefile.Exists(p.Path(stateDir+"/activity/hook.log")), false)
}

func TestAFailedAutoIngestIsToldUntilOneSucceeds(t *testing.T) {
	p := newTaught(t)
	p.Write(".claude/settings.json", `{"env": {"CLAUDE_CODE_USE_VERTEX": "1", "ANTHROPIC_MODEL": "pinned"}}`)
	noLogin := Result(`"subtype": "success", "is_error": true, "result": "Not logged in · Please run /login"`)
	model := p.ingestModel(noLogin, nothingToSay, nothingToSay, nothingToSay)
	p.Run("config", "set", "auto_ingest", "true")
	p.Must(p.hook("SessionEnd"))
	Equal(t, "the model", model.Calls()[0].Flag("--model"), "pinned")
	report, _ := p.Command(p.Mull, "doctor", "--json").Output()
	Contains(t, string(report), "the last automatic ingest failed: Not logged in")

	// Each start of a session tries again, and only after it has told of the failure.
	start := func() string {
		out, err := p.Hook(fmt.Sprintf(`{"hook_event_name": "SessionStart", "session_id": "next", "source": "startup", "cwd": %q}`, p.Project))
		p.Must(err)
		return out
	}
	Contains(t, start(), "the last automatic ingest failed", "CLAUDE_CODE_OAUTH_TOKEN")
	Lacks(t, start(), "ingest failed")
}
