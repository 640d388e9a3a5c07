package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
)

func hookProgram() string { return filepath.Join(filepath.Dir(binary), "mull-hook") }

// conversation plays Claude Code's side: it writes a transcript and fires the hooks.
type conversation struct {
	*Home
	// extra is added to every payload.
	extra jsondoc.Doc
	// indexed has each Stop name its folder and so start the updater, which takes a hook's time many times over.
	indexed bool
}

func newConversation(t *testing.T) *conversation {
	t.Helper()
	t.Parallel()
	return &conversation{Home: NewHome(t, binary), extra: jsondoc.Empty}
}

func (c *conversation) fire(event string) gjson.Result {
	c.T.Helper()
	payload := c.extra.Set("hook_event_name", event).Set("session_id", "s").Set("transcript_path", c.Path("s.jsonl"))
	if event != "Stop" || c.indexed {
		payload = payload.Set("cwd", c.Project)
	}
	out, err := c.Hook(string(payload))
	c.Must(err)
	return gjson.Parse(out)
}

func (c *conversation) record(lines ...string) {
	for _, line := range lines {
		c.Must(safefile.Append(c.Path("s.jsonl"), []byte(line)))
	}
}

const (
	promptRecord    = `{"type":"user","origin":{"kind":"human"},"message":{"content":"go on"}}`
	interruptRecord = `{"type":"user","message":{"content":[{"type":"text","text":"[Request interrupted by user]"}]}}`
	callRecord      = `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":"Bash"}]}}`
	rejectionRecord = `{"type":"user","toolDenialKind":"user-rejected","message":{"content":[{"type":"tool_result","tool_use_id":"t","is_error":true}]}}`
	failureRecord   = `{"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "t", "is_error": true, "content": "Exit code 1"}]}}`
)

// nudges plays turns, each with the given records, and lists where the model was nudged.
func (c *conversation) nudges(turns int, records ...string) (at []string) {
	c.T.Helper()
	for turn := 1; turn <= turns; turn++ {
		for _, event := range []string{"UserPromptSubmit", "Stop"} {
			if reply := c.fire(event); reply.Exists() {
				Contains(c.T, reply.Get("hookSpecificOutput.additionalContext").Str, "reflection skill")
				Equal(c.T, "event", reply.Get("hookSpecificOutput.hookEventName").Str, event)
				at = append(at, fmt.Sprint(event, " ", turn))
			}
			if event == "UserPromptSubmit" {
				c.record(append([]string{promptRecord}, records...)...)
			}
		}
	}
	return at
}

func TestTheNudgeComesOnceAndSoonerWithFriction(t *testing.T) {
	for name, c := range map[string]struct {
		records []string
		turns   int
		want    string
	}{
		"smooth":      {nil, 75, "UserPromptSubmit 17, UserPromptSubmit 74"},
		"failing":     {[]string{failureRecord, failureRecord}, 20, "UserPromptSubmit 9"},
		"interrupted": {[]string{interruptRecord}, 20, "UserPromptSubmit 7"},
		"rough":       {[]string{interruptRecord, callRecord, rejectionRecord, failureRecord}, 20, "UserPromptSubmit 4"},
	} {
		t.Run(name, func(t *testing.T) {
			Equal(t, "nudges", strings.Join(newConversation(t).nudges(c.turns, c.records...), ", "), c.want)
		})
	}
}

// dueConversation has had enough turns for a nudge.
func dueConversation(t *testing.T, mode string) *conversation {
	t.Helper()
	c := newConversation(t)
	c.Run("config", "set", "nudge", mode)
	c.record(strings.Repeat(promptRecord+"\n", 20))
	return c
}

func TestTheNudgeWaitsForARightMoment(t *testing.T) {
	for mode, wrongMoments := range map[string][]jsondoc.Doc{
		"quiet": {`{"prompt":"/clear"}`, `{"prompt":"<task-notification>done"}`, `{"permission_mode":"plan"}`},
		"stop": {
			`{"stop_hook_active":true}`, `{"background_tasks":[{"id":"b"}]}`, `{"last_assistant_message":"Done.\n\n**Shall I push?**"}`,
			`{"last_assistant_message":"Which one?\n\n1. A\n2. B"}`, `{"last_assistant_message":"Delete it?\n\nLet me know."}`, `{"last_assistant_message":"Which?\n\n**1. A**\n\n   x\n\n**2. B**\n\n| a |\n\nSay so."}`,
			`{"last_assistant_message":"どちらにしますか？"}`,
		},
	} {
		t.Run(mode, func(t *testing.T) {
			c := dueConversation(t, mode)
			for _, c.extra = range wrongMoments {
				Equal(t, string(c.extra), len(c.nudges(1)), 0)
			}
			c.extra = `{"last_assistant_message":"Why? It was a typo.\n\nFixed with a?.b, see /x?y=1."}`
			Equal(t, "nudges", strings.Join(c.nudges(2), ""), map[string]string{"quiet": "UserPromptSubmit 1", "stop": "Stop 1"}[mode])
		})
	}
}

func TestWhatSilencesTheNudge(t *testing.T) {
	for name, silence := range map[string]func(c *conversation){
		"off":              func(c *conversation) { c.Run("config", "set", "nudge", "off") },
		"disabled":         func(c *conversation) { c.Run("config", "set", "enabled", "false") },
		"MULL_DISABLE":     func(c *conversation) { c.Home = c.WithEnv("MULL_DISABLE=1") },
		"mull's own agent": func(c *conversation) { c.Home = c.WithEnv("MULL_RUN=x") },
		"unattended":       func(c *conversation) { c.Home = c.WithEnv("CLAUDE_CODE_SESSION_ATTENDED=0") },
		"no memory":        func(c *conversation) { c.Write(".local/state/mull/activity/sessions", "not a folder") },
		"a fork":           func(c *conversation) { c.extra = `{"source":"fork"}`; c.fire("SessionStart") },
		"the agent reflected": func(c *conversation) {
			c.record(`{"message":{"content":[{"type":"tool_use","name":"Skill","input":{"skill":"reflection"}}]},"type":"assistant"}`)
		},
		"the user reflected": func(c *conversation) {
			c.extra = `{"prompt":"/reflection"}`
			c.fire("UserPromptSubmit")
			c.extra = jsondoc.Empty
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := dueConversation(t, "quiet")
			silence(c)
			Equal(t, "nudges", len(c.nudges(2)), 0)
		})
	}
}

func TestSessionStartTellsTheUserWhatIsUnseen(t *testing.T) {
	c := newConversation(t)
	Equal(t, "with nothing new", c.fire("SessionStart").Raw, "")
	c.PlantSeed("old", `"Asleep"`, 100*time.Hour)
	first := c.Seed("First")
	c.Seed("Second")
	Equal(t, "reply", c.fire("SessionStart").Raw, `{"systemMessage":"mull: 2 new seeds. Press Ctrl+G to look."}`+"\n")

	term := openBrowser(c.Home, "")
	term.Send(Esc)
	term.Exit(0)
	Equal(t, "after a look", c.fire("SessionStart").Raw, "")
	useClaude(c.Home, "write_plan good.md")
	c.Run("expand", first)
	Contains(t, c.fire("SessionStart").Raw, "mull: 1 plan ready.")
}

func TestAHookExitsZeroWhateverHappens(t *testing.T) {
	c := newConversation(t)
	c.Write(".claude/reflections/config.json", "{oops")
	c.Write(".claude/reflections/seeds", "not a folder")
	for _, command := range [][]string{{hookProgram()}, {hookProgram(), "--bogus"}, {binary, "hook", "--bogus"}} {
		for _, stdin := range []string{"", `{"hook_event_name": "St`, "[]", `{"hook_event_name": 7}`, `{"hook_event_name": "SessionStart"}`,
			`{"hook_event_name": "Stop", "session_id": "../x", "transcript_path": "/"}`} {
			if out, err := c.Hook(stdin, command...); err != nil || len(out) > 0 {
				t.Errorf("%q with %q: %v, %q", command, stdin, err, out)
			}
		}
	}
	Contains(t, c.Read(".local/state/mull/activity/hook.log"), "cannot read the payload")
}

func TestAHookGivesUpRatherThanWait(t *testing.T) {
	c := dueConversation(t, "quiet")
	c.Home = c.WithEnv(RealDeadlines)
	c.Must(os.MkdirAll(c.Path(".local/state/mull/activity"), 0o700))
	lock, err := safefile.Hold(c.Path(".local/state/mull/activity/sessions.lock"))
	c.Must(err)
	defer lock.Close()
	Equal(t, "with the lock held", c.fire("UserPromptSubmit").Raw, "")

	silent := c.Command(hookProgram())
	stdin, err := silent.StdinPipe()
	c.Must(err)
	defer stdin.Close()
	c.Must(silent.Run())
	Equal(t, "times that it gave up", strings.Count(c.Read(".local/state/mull/activity/hook.log"), "gave up"), 2)
}

func TestHooksCallNoModelAndLeaveTheProjectAlone(t *testing.T) {
	c := newConversation(t)
	c.indexed = true
	c.Script("bin/claude", `touch "$HOME/called"`)
	c.Must(c.Command("git", "init", "-q").Run())
	status := func() string {
		out, _ := c.Command("git", "status", "--short", "--untracked-files=all", "--ignored").Output()
		return string(out)
	}
	c.Seed("Seen from every subfolder")
	before, root := status(), c.Project
	for _, folder := range []string{"a", "a/b", "a/b/c", "src", "z"} {
		c.Project = filepath.Join(root, folder)
		c.Must(os.MkdirAll(c.Project, 0o700))
		Contains(t, c.fire("SessionStart").Raw, "1 new seed")
		c.nudges(4)
	}
	c.Project = root
	Equal(t, "git status", status(), before)
	_, err := os.Stat(c.Path("called"))
	Equal(t, "claude was not called", os.IsNotExist(err), true)
}
