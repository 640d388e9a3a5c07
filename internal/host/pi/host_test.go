package pi

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/project"
)

func readEvent(t *testing.T, payload string) host.HookEvent {
	t.Helper()
	event, err := Host{}.ReadHook(strings.NewReader(payload))
	if err != nil {
		t.Fatal(err)
	}
	return event
}

func TestAResultTellsAFailureFromAnInterrupt(t *testing.T) {
	t.Parallel()
	const payload = `{"event":"result","failed":true,"output":%q,"call":{"id":"c1","name":"bash","arguments":{"command":"make"}}}`
	call := readEvent(t, fmt.Sprintf(payload, "no rule\n\nCommand exited with code 2")).Call
	if !call.Failed || call.Output() != "no rule" || call.Command != "make" || call.Category != transcript.Shell {
		t.Errorf("got %+v with %q", call, call.Output())
	}
	if readEvent(t, fmt.Sprintf(payload, "half\n\nCommand aborted")).Call.Failed {
		t.Error("an interrupt counts as a failure")
	}
}

func TestASkillsTextIsNotThePersons(t *testing.T) {
	t.Parallel()
	got := Host{}.ReadPrompt("<skill name=\"reflection\" location=\"/s\">\nLook back.\n</skill>\n\nthe tests")
	if want := (host.Prompt{Kind: host.Command, Words: "/skill:reflection the tests", Skill: "reflection"}); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyAWellFormedCallOfARunsToolReachesTheGuard(t *testing.T) {
	t.Parallel()
	for call, passes := range map[string]bool{
		`"read_file","arguments":{"path":"/shop/a.go"}`:    true,
		`"run_command","arguments":{"command":"git log"}`:  true,
		`"read_file","arguments":{"path":"~/a.go"}`:        false,
		`"read_file","arguments":{"command":"ls"}`:         false,
		`"run_command","arguments":{"command":["rm","a"]}`: false,
		`"bash","arguments":{"command":"ls"}`:              false,
	} {
		err := Host{}.VetCall(readEvent(t, `{"event":"call","call":{"name":`+call+`}}`).Call)
		if (err == nil) != passes {
			t.Errorf("%s: got %v", call, err)
		}
	}
}

func TestHowAHeadlessRunEnds(t *testing.T) {
	t.Parallel()
	const (
		reply   = `{"type":"message_end","message":{"role":"assistant","usage":{"input":7,"output":3,"cost":{"total":0.5}}}}` + "\n"
		failure = `{"type":"message_end","message":{"role":"assistant","stopReason":"error","errorMessage":"429 slow down"}}` + "\n"
		request = `{"type":"turn_start"}` + "\n"
		noGuard = `{"type":"tool_execution_end","isError":true,"result":{"content":[{"text":"` + guardFailed + `"}]}}` + "\n"
	)
	for name, c := range map[string]struct{ stream, want string }{
		"a retry that works":     {failure + request + reply, "10 tokens: <nil>"},
		"a failure with exit 0":  {reply + request + failure, "10 tokens: 429 slow down"},
		"a request past the cap": {reply + reply + request + reply, "20 tokens: " + host.ErrOverBudget.Error()},
		"a guard that is gone":   {noGuard + reply, "0 tokens: the agent was stopped, because " + guardFailed},
		"a reader that is slow":  {strings.Repeat(reply, 2*eventSlots) + failure, "5120 tokens: 429 slow down"},
	} {
		events := make(chan host.AgentEvent, eventSlots)
		relay(io.NopCloser(strings.NewReader(c.stream)), 1, events)
		var last host.AgentEvent
		for event := range events {
			last = event
		}
		if got := fmt.Sprintf("%d tokens: %v", last.Usage.Tokens, last.Err); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
	if !errors.Is(requestFailure("401 Unauthorized"), host.ErrNoLogin) {
		t.Error("a 401 is not taken for a refused login")
	}
}

func writeFiles(t *testing.T, files map[string]string) (home string) {
	t.Helper()
	t.Setenv(dirVariable, "")
	home = project.RealPath(t.TempDir())
	for name, content := range files {
		path := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func TestEachFolderGivesOneInstructionFile(t *testing.T) {
	home := writeFiles(t, map[string]string{
		".pi/agent/AGENTS.md": "mine", "CLAUDE.md": "above", "shop/AGENTS.md": "\ufeffours\r\n", "shop/CLAUDE.md": "theirs",
	})
	var got []string
	for _, file := range New(home).InstructionFiles(host.Place{Project: project.Project{Root: home + "/shop"}}, nil) {
		if project.Within(home, file.Path) {
			got = append(got, fmt.Sprintf("%s %t %q", file.Level, file.IsGiven(), file.Text))
		}
	}
	const want = `user true "mine", parent true "above", project true "ours\n", project false "theirs"`
	if strings.Join(got, ", ") != want {
		t.Errorf("got %s", got)
	}
}

func TestTheUsersOwnFilesAreFound(t *testing.T) {
	const session = ".pi/agent/sessions/--shop--/2026-03-09_01a2.jsonl"
	home := writeFiles(t, map[string]string{
		session: "", ".pi/agent/settings.json": "\ufeff{\"defaultProvider\": \"mock\",\r\n\"defaultModel\": \"big\"}",
	})
	h := New(home)
	if got := h.PolicyAt(host.Place{}).Pin.InPlaceOf("opus"); got != "mock/big" {
		t.Errorf("the model is %q", got)
	}
	if got := h.TranscriptOf("01a2"); got != filepath.Join(home, session) || h.TranscriptOf("1a2") != "" {
		t.Errorf("the transcript is %q", got)
	}
}
