package expand

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/host"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/text/hint"
	"mull/seeds"
)

// A run can outlive an upgrade. The texts in this file are what an earlier mull wrote and read, and must not change.

const releasedManifest = `{
  "seed": "seed-1",
  "root": "ROOT",
  "interactive": true
}`

func TestTheHookAnswersForARunOfAnEarlierMull(t *testing.T) {
	t.Parallel()
	root := project.RealPath(t.TempDir())
	run := hookedRun{folder(project.RealPath(t.TempDir())), t}
	write := func(name, content string) {
		Equal(t, "error", os.WriteFile(string(run.folder)+"/"+name, []byte(content), 0o600), nil)
	}
	// The plan has been sent back once.
	const journalSoFar = `{"kind":"user"}` + "\n" + `{"kind":"sent_back","text":"src/invented.ts does not exist"}` + "\n"
	write("run.json", strings.Replace(releasedManifest, "ROOT", root, 1))
	write("journal.jsonl", journalSoFar)
	write("plan.md", faultyPlan)

	const stop = `{"hook_event_name": "Stop", "stop_hook_active": true}`
	decide := func(tool, path string) string {
		call := `{"hook_event_name": "PreToolUse", "tool_name": "` + tool + `", "tool_input": {"file_path": "` + path + `"}}`
		return run.fire(call).Get("hookSpecificOutput.permissionDecision").Str
	}
	Equal(t, "writing the plan", decide("Write", run.plan()), "allow")
	Equal(t, "writing the project", decide("Write", root+"/a.ts"), "deny")
	Equal(t, "a question", decide("AskUserQuestion", ""), "")
	run.fire(`{"hook_event_name": "PostToolUse", "tool_name": "AskUserQuestion"}`)
	Equal(t, "the second round", run.fire(stop).Get("decision").Str, "block")
	Equal(t, "a third round", run.fire(stop).Raw, "")
	run.fire(stop)
	run.fire(`{"cost": {"total_cost_usd": 0}}`)
	run.fire(`{"cost": {"total_cost_usd": 0.25}}`)
	run.fire(`{"hook_event_name": "StopFailure", "last_assistant_message": "API Error: 500"}`)

	journal, _ := os.ReadFile(string(run.folder) + "/journal.jsonl")
	Equal(t, "journal", string(journal), journalSoFar+`{"kind":"tool"}
{"kind":"tool"}
{"kind":"asked"}
{"kind":"answered"}
{"kind":"sent_back","text":"src/invented.ts does not exist"}
{"kind":"plan","plan":"82657bad436e"}
{"kind":"idle"}
{"kind":"cost","cost_usd":0.25}
{"kind":"failure","text":"API Error: 500"}
`)
}

func TestAnEarlierMullCanReadANewRun(t *testing.T) {
	t.Parallel()
	dirs := config.Dirs{Store: t.TempDir(), Config: t.TempDir(), State: t.TempDir()}
	f, err := prepareFolder(Request{
		Seed:        seeds.Seed{Entry: seeds.Entry{ID: "seed-1"}},
		Project:     project.Project{Root: "ROOT"},
		Dirs:        dirs,
		Config:      config.Load(dirs),
		Interactive: true,
		Revise:      &Plan{Text: faultyPlan},
	})
	Equal(t, "error", err, nil)
	for name, want := range map[string]string{
		"run.json":      releasedManifest,
		"plan.md":       faultyPlan + "\n",
		"journal.jsonl": `{"kind":"adopted","plan":"82657bad436e"}` + "\n",
	} {
		got, _ := os.ReadFile(string(f) + "/" + name)
		Equal(t, name, string(got), want)
	}
}

func TestAnOrderReadsAsItAlwaysDid(t *testing.T) {
	t.Parallel()
	const released = `{"Dirs":{"Home":"","Claude":"","Store":"/absent/store","Config":"/absent/config","State":"/absent/state"},"Root":"/shop","SeedID":"seed-1","Model":"haiku","ContextTurns":"3","SkipPermissions":false,"Conversation":{"sessionId":"ours","cwd":"/shop/src","status":"idle","procStart":""},"Draft":"my draft","Background":true}`
	var read order
	Equal(t, "error", json.Unmarshal([]byte(released), &read), nil)

	written := orderFor(Request{
		Seed:         seeds.Seed{Entry: seeds.Entry{ID: "seed-1"}},
		Project:      project.Project{Root: "/shop"},
		Dirs:         read.Dirs,
		Config:       config.Load(read.Dirs).With(config.Model, "haiku"),
		Conversation: host.Session{ID: "ours", Dir: "/shop/src"},
		Draft:        "my draft",
	}, true)
	// No worker ever looked at these two fields.
	Equal(t, "order", string(jsondoc.Marshal(written)), strings.Replace(released, `,"status":"idle","procStart":""`, "", 1))
	Equal(t, "what was read", reflect.DeepEqual(read, written), true)
}

func TestReportsReadAsTheyAlwaysDid(t *testing.T) {
	t.Parallel()
	plan := checkPlan(seeds.Seed{Entry: seeds.Entry{ID: "seed-1", Title: "Title"}}, faultyPlan, t.TempDir())
	plan.SaveErr = errors.New("not saved")
	failure := hint.Add(errors.New("it failed"), "try again")
	lines := []report{
		{Event: &Event{Kind: Spent, CostUSD: 0.25}},
		{Detached: new(packError(failure))},
		{Ended: new(packOutcome(Outcome{Plan: plan, Err: failure, CostUSD: 0.5}))},
	}
	const released = `{"Event":{"Kind":7,"Tool":"","Text":"","CostUSD":0.25,"Plan":null}}
{"Detached":{"Error":"it failed","Hint":"try again"}}
{"Ended":{"Plan":{"SeedID":"seed-1","Title":"Title","Original":"","Text":"Conclusion: Fine.\n\nDone when: it works.\nEdit ` + "`" + `src/invented.ts` + "`" + `.","Conclusion":"Fine.","Verified":0,"Faults":[{"Text":"src/invented.ts does not exist","InReference":true}],"Path":""},"CostUSD":0.5,"Err":{"Error":"it failed","Hint":"try again"},"SaveErr":{"Error":"not saved","Hint":""}}}
`
	var written strings.Builder
	for _, line := range lines {
		Equal(t, "error", json.NewEncoder(&written).Encode(line), nil)
	}
	Equal(t, "reports", written.String(), released)

	remote := &Remote{events: make(chan Event, 1), detachAnswers: make(chan error, 1), done: make(chan struct{})}
	remote.follow(strings.NewReader(released))
	Equal(t, "event", <-remote.events, *lines[0].Event)
	Equal(t, "the refusal's hint", hint.Of(remote.awaitDetach()), "try again")
	Equal(t, "plan", remote.outcome.Plan.Text, faultyPlan)
	Equal(t, "why it was not saved", remote.outcome.Plan.SaveErr.Error(), "not saved")
	Equal(t, "failure", remote.outcome.Err.Error(), "it failed")
}
