package main

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/host/claude/scripted"
	"mull/internal/instructions/tune"
)

// tour uses all of mull in one home, and notes the JSON fields that each command printed.
type tour struct {
	past
	fields map[string]bool
}

func takeTour(p past) map[string]bool {
	t := tour{p, map[string]bool{}}
	t.Write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	t.Write(t.Project+"/AGENTS.md", agentsRules)
	t.Write(t.Project+"/src/cart.ts", "export function total() {\n  return 0;\n}\n")
	for _, command := range []string{"init", "add .", "commit -m Start", "rm src/cart.ts", "commit -m Drop-the-cart", "revert --no-edit HEAD"} {
		t.Git(strings.Fields(command)...)
	}
	t.seeds()
	t.history()
	t.lessons()
	t.tuning()
	t.auditing()
	t.recalling()
	t.joining()
	for _, command := range []string{"setup --mcp --yes", "doctor", "uninstall --dry-run", "config set ttl_hours 96", "config set keys.archive f2"} {
		t.do(strings.Fields(command)...)
	}
	for _, command := range []string{"config list", "seed list all", "seed list-all", "search money cents Drop", "history timeline", "status", "stats"} {
		t.do(strings.Fields(command)...)
	}
	t.Run("stats", "--badges", t.Path("badges"))
	badges, _ := filepath.Glob(t.Path("badges/*"))
	for _, path := range badges {
		t.note("badge "+filepath.Base(path)+" ", gjson.Parse(t.Read(path)))
	}
	return t.fields
}

// do takes no notice of the exit code, since lint and doctor report through it.
func (t tour) do(args ...string) gjson.Result {
	t.T.Helper()
	var stderr strings.Builder
	cmd := t.Command(binary, append(args, "--json")...)
	cmd.Stderr = &stderr
	out, _ := cmd.Output()
	if !gjson.ValidBytes(out) {
		t.T.Fatalf("mull %q printed no JSON:\n%s%s", args, out, &stderr)
	}
	command, _ := findCommand(new(cli).rootCommand(), args)
	t.note("json "+command.CommandPath()+" ", gjson.ParseBytes(out))
	return gjson.ParseBytes(out)
}

func (t tour) note(path string, value gjson.Result) {
	switch {
	case value.IsArray():
		for _, item := range value.Array() {
			t.note(path+"[]", item)
		}
	case value.IsObject():
		for name, field := range value.Map() {
			t.fields[path+"."+name] = true
			t.note(path+"."+name, field)
		}
	}
}

func (t tour) seeds() {
	id := t.do("seed", "write", "Money: 日本円 is \"rounded\" twice", "Totals drift.", "--kind", "engineering", "--anchor", "src/cart.ts:1-2").Get("seed.id").Str
	t.do("seed", "write", "Money: 日本円 is \"rounded\" twice")
	stream, err := filepath.Abs("../../testdata/claude-code/stream-json/success.jsonl")
	t.Must(err)
	t.Write("plan.md", "Conclusion: It is real.\n\nChange `src/invented.ts`.\n\nDone when: the tests pass.\n")
	t.Script("bin/claude", `head -n 1 >/dev/null; cp ~/plan.md ~/.local/state/mull/runs/"$MULL_RUN"/plan.md; cat `+stream)
	t.do("expand", id)
	t.do("enhance", "fix the rounding")
	t.do("seed", "get", id)
	t.do("seed", "read-result", id)
	other := t.do("seed", "write", "Stock goes below zero", "Two orders at once.", "src/cart.ts", "export function", "}").Get("seed.id").Str
	for _, command := range []string{"edit ID --title Stock", "write-result ID Lock", "conclude ID Found", "archive ID", "unarchive ID", "wake ID", "delete ID", "restore", "restore ID",
		"archive-outdated", "delete-archived", "cleanup", "archive-all"} {
		t.do(strings.Fields("seed " + strings.Replace(command, "ID", other, 1))...)
	}
	t.Run("seed", "unarchive", id)
}

func (t tour) history() {
	t.Session("coupon", 72*time.Hour, couponTask+corrected)
	t.Session("again", 48*time.Hour, couponTask+corrected)
	t.fork(t.Session("taught", 24*time.Hour, costlyTask), "fork", "> Go on in a fork")
	t.Session("stopped", 5*time.Hour, "branch stock\n> Reserve the stock at checkout\nedit src/stock.ts\nreject use a lock\nedit src/stock.ts\ntodo Release it\n$ npm test\n! Error: oversold\ninterrupt")
	t.Session("forgotten", 4*time.Hour, "> Something private")
	for _, command := range []string{"index", "sessions", "sessions " + scripted.IDFor("coupon"), "sessions " + scripted.IDFor("stopped"), "signals", "prune", "forget --yes " + scripted.IDFor("forgotten")} {
		t.do(strings.Fields("history " + command)...)
	}
}

// joining leaves a second folder unjoined, for status to tell of.
func (t tour) joining() {
	for _, name := range []string{"shop-wrap", "sketches"} {
		session := scripted.Session{ID: scripted.IDFor(name), Dir: t.Path(name), Start: time.Now().Add(-time.Hour)}
		t.Must(session.Write(t.Path(".claude"), "> Sketch the gift wrap"))
	}
	t.do("join", t.Path("shop-wrap"))
}

func (t tour) auditing() {
	rules := t.Write(t.Project+"/.claude/rules/tour.md", "- Edit no source.\n- Read `src/lost.ts`.\n- Edit the source.\n")
	t.Must(os.Remove(t.Path("bin/claude")))
	t.Model(testkit.Answer(`{"contradictions": [{"first": 1, "second": 3, "why": "Both."}], "rules": [
		{"passage": 1, "rule": "Edit no source.", "trigger": "--edit '**'"}, {"passage": 0, "rule": "Invented.", "trigger": "--stop"}]}`))
	t.do("audit", "--model", "sonnet")
	t.Must(os.Remove(rules))
}

func (t tour) lessons() {
	readsAll := testkit.Answer(`{"repeats": [{"text": "Keep money in cents.", "kind": "rule", "messages": [1, 2], "lasting": true, "reversed_by": 3},
		{"text": "Invented.", "kind": "rule", "messages": [999]}]}`)
	t.do("init", "--yes")
	t.Must(os.Remove(t.Path("bin/claude")))
	t.Model(readsAll, wantsGotcha, writesGotcha, proposes(addRule(tunedRule, floatsQuote), addRule("- Unfounded.")), proposes(testsEdit),
		proposes(tune.Edit{Type: "merge", MergeSources: []string{"- Run the tests.", "- Keep commits small."}, NewText: "- Test small commits."}))
	written := t.do("lesson", "ingest").Get(`created.#(origin=="model").id`).Str
	t.do("lesson", "promote", written)
	t.do("history", "repeats")
	ids := map[string]string{}
	for name, rule := range map[string]string{"MAIL": "Never call the mail API in tests", "LOG": "Log the order's id", "TAX": "Tax is per country", "OLD": "Deploy on Fridays"} {
		ids[name] = t.do("lesson", "add", rule, "Rule: 必ず守る.", "--tag", "shop", "--path", "src/gone.ts", "--source", "commit HEAD", "--source", taught).Get("lesson.id").Str
	}
	t.do("lesson", "add", "Mock the clock", "--reuse", "general,recurs", "--related", ids["LOG"], "--source", taught)
	t.do("lesson", "add", "Start the database first", "```\nmake db\n```") // A briefing only points to the code.
	t.do("lesson", "add", "Say hello", "--reuse", "general")
	t.Session("triggered", time.Hour, "> Ship it\nedit src/cart.ts\n$ git commit -m x")
	full := []string{"lesson", "trigger", ids["MAIL"], "--command", "git commit", "--after-edit", "*", "--text", ".", "--branch", "*", "--unless-ran", "make", "--unless-edited", "x"}
	t.do(append(full, "--dry-run")...)
	t.do(append(full, "--action", "ask")...)
	for _, command := range []string{"promote $LOG", "share $MAIL $LOG", "merge $LOG $TAX", "resolve $TAX", "edit $OLD --file " + t.Write("page.md", "# Deploy on Mondays"), "delete $OLD", "show $LOG", "list", "lint", "lint --fix", "improve"} {
		t.do(strings.Fields("lesson " + os.Expand(command, func(name string) string { return ids[name] }))...)
	}
	t.do("context")
}

func (t tour) tuning() {
	t.Git("add", ".")
	t.Git("commit", "-m", "Share lessons")
	for _, command := range []string{"--yes", "--yes", "undo", "history", "config --save --days 7 --model opus --goal behaviour --max-cost 1"} {
		t.do(strings.Fields("tune " + command)...)
	}
	t.Write(t.Project+"/AGENTS.md", t.Read(t.Project+"/AGENTS.md")+"- Mine.\n")
	t.do("tune", "--yes")
	t.do("tune", "config", "--config", t.Write("reflect.json", `{"targets": [{"path": "AGENTS.md", "backupDir": "old", "prompt": "{targetContent}", "transcriptSource": {"type": "command", "command": "true"},
		"transcripts": [{"type": "files", "label": "notes", "paths": ["*.md"], "maxBytes": 9}], "context": [{"type": "url", "url": "http://127.0.0.1/", "timeoutSeconds": 1}]}]}`))
	t.Session("relapse", -time.Minute, corrected)
}

func (t tour) recalling() {
	t.do("history", "index")
	s := agentSession{t.past, "new"}
	s.send("SessionStart", jsondoc.Empty.Set("source", "startup"))
	s.prompt(couponPrompt)
	s.send("PostToolUseFailure", jsondoc.Empty.Set("tool_name", "Bash").Set("tool_input.command", "npm test").Set("error", "Exit code 1\n"+couponError))
	t.Session("new", 0, couponTask)
	t.do("recall", "--all", couponPrompt+", so never call the mail API in tests")
	muted := t.do("recall", couponPrompt+", so never call the mail API in tests").Get("tasks.0.id").Str
	for _, command := range []string{"task outcome fail --session " + s.id(), "task why --session " + s.id(), "task trace --session " + s.id(), "recall thanks", "recall --mute " + muted} {
		t.do(strings.Fields(command)...)
	}
}
