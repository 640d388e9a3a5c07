package codex

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mull/internal/files/jsondoc"
	"mull/internal/host"
	"mull/internal/project"
	"mull/skill"
)

func TestAnExitCodeComesFromTheRollout(t *testing.T) {
	rollout := filepath.Join(t.TempDir(), "rollout.jsonl")
	const records = `{"type":"session_meta","payload":{"originator":"codex-tui"}}
{"payload":{"item":{"id":"red","exit_code":2}}}
{"payload":{"item":{"id":"green","exit_code":0,"aggregated_output":"red"}}}
{"payload":{"item":{"id":"half`
	if err := os.WriteFile(rollout, []byte(records), 0o600); err != nil {
		t.Fatal(err)
	}
	for id, failed := range map[string]bool{"red": true, "green": false, "half": false} {
		sent := payload{Event: "PostToolUse", Tool: "Bash", CallID: id, Rollout: rollout, Response: json.RawMessage(`"out"`)}
		event, err := Host{}.ReadHook(strings.NewReader(string(jsondoc.Marshal(sent))))
		if err != nil || event.Call.Failed != failed || event.Call.Output() != "out" || event.Unattended {
			t.Errorf("%s: got %+v, %v", id, event, err)
		}
	}
}

func TestRepliesUseOnlyWhatCodexObeys(t *testing.T) {
	before := host.HookEvent{Name: "PreToolUse", Moment: host.BeforeTool}
	stop := host.HookEvent{Name: "Stop", Moment: host.Stopped}
	for _, c := range []struct {
		event      host.HookEvent
		reply      host.HookReply
		path, want string
	}{
		{before, host.HookReply{Verdict: host.Allow}, "@this", ""},
		{before, host.HookReply{Verdict: host.AskUser}, "hookSpecificOutput.permissionDecision", `"deny"`},
		{stop, host.HookReply{ToModel: "reflect"}, "[decision,reason]", `["block","reflect"]`},
		{stop, host.HookReply{ToUser: "hello"}, "@this", `{"systemMessage":"hello"}`},
	} {
		var out strings.Builder
		err := Host{}.WriteReply(&out, c.event, c.reply)
		if got := strings.TrimSpace(jsondoc.Doc(out.String()).Get(c.path).Raw); err != nil || got != c.want {
			t.Errorf("%+v: got %s, %v", c.reply, out.String(), err)
		}
	}
}

func TestSkillsNeedNothingOfClaudeCode(t *testing.T) {
	var mull host.Installation
	mull.Command = "/bin/mull"
	for _, each := range skill.All(mull.Command, "/inbox", "/inbox") {
		mull.Skills = append(mull.Skills, host.Skill(each))
	}
	var all string
	for _, file := range (Host{}).skillFiles(mull) {
		all += file.Text
	}
	for _, foreign := range []string{"$ARGUMENTS", "CLAUDE_", "Write tool", "subagent", "/inbox", "{{"} {
		if strings.Contains(all, foreign) {
			t.Errorf("a skill has %q", foreign)
		}
	}
	for _, kept := range []string{"/bin/mull seed write", "lesson add --said '<", "**Test its reuse.**", "4. **End with"} {
		if !strings.Contains(all, kept) {
			t.Errorf("no skill has %q", kept)
		}
	}
}

func TestAnAnswerIsCheckedAgainstItsForm(t *testing.T) {
	page := host.Object(map[string]host.Schema{"kind": host.String("", "a", "b"), "note": host.String("")}, "note")
	f, err := formOf(host.Object(map[string]host.Schema{"pages": host.Array(page)}))
	if err != nil {
		t.Fatal(err)
	}
	for reply, fault := range map[string]string{
		`{"pages": [{"kind": "a", "note": null}]}`: "<nil>",
		`{"pages": [{"kind": "c"}]}`:               "kind is none of [a b]",
		`{"pages": [{"kind": {}}]}`:                "kind is not of the type string",
		`{}`:                                       "pages is not of the type array",
		`Sorry.`:                                   "it is not JSON",
	} {
		if got := fmt.Sprint(f.decode(reply, new(any))); got != fault {
			t.Errorf("%s: got %s", reply, got)
		}
	}
	strict := jsondoc.Doc(jsondoc.Marshal(f.strict())).Get("properties.pages.items.[required,properties.note.anyOf.1]").Raw
	if strict != `[["kind","note"],{"type":"null"}]` {
		t.Errorf("the strict form has %s", strict)
	}
}

func TestAValueSurvivesItsQuotes(t *testing.T) {
	const value = `"/it's my/$bin\mull"`
	if got := lastValue("VISUAL=vi\nexport VISUAL="+quoteValue(value)+ownLineMark+"\r\n", "VISUAL"); got != value {
		t.Errorf("got %s", got)
	}
}

func TestAnOverrideTurnsOffTheAgentsFile(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"AGENTS.md", "AGENTS.override.md", "CLAUDE.md"} {
		if err := os.WriteFile(filepath.Join(root, name), []byte("Be brief.\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var got string
	for _, file := range (Host{Dir: t.TempDir()}).InstructionFiles(host.Place{Project: project.Project{Root: root}}, nil) {
		got += filepath.Base(file.Path) + ":" + string(file.Loaded) + " "
	}
	if got != "AGENTS.override.md:start AGENTS.md:never CLAUDE.md:not_for_this_agent " {
		t.Errorf("got %s", got)
	}
}

func TestSettingsAreReadByTheirPlace(t *testing.T) {
	s := parseSettings(strings.ReplaceAll(`model = 'mine' # not "theirs"
notes = """
model = "in a text"
"""
names = [
  "A.md", "B.md",
]
[features]
hooks = false # for now
[profiles.other]
model = "of a profile"`, "\n", "\r\n"))
	if got := fmt.Sprint(s.text("model"), s.texts("names"), s.word("features.hooks")); got != "mine[A.md B.md]false" {
		t.Errorf("got %s", got)
	}
}
