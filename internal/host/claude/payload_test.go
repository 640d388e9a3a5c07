package claude

import (
	"strings"
	"testing"

	"mull/internal/host"
	"mull/internal/host/transcript"
)

func TestAPromptIsToldFromWhatWasAddedToIt(t *testing.T) {
	for raw, want := range map[string]host.Prompt{
		" fix the cart\n":                                  {Words: "fix the cart"},
		"<ide_selection>a</ide_selection> fix it":          {Words: "fix it"},
		"<b>this</b> is not bold":                          {Words: "<b>this</b> is not bold"},
		"/usr/bin/go is missing":                           {Words: "/usr/bin/go is missing"},
		"/reflection now":                                  {Kind: host.Command, Words: "/reflection now", Skill: "reflection"},
		"<command-name>/clear</command-name>":              {Kind: host.Command},
		"<task-notification>done</task-notification> Read": {Kind: host.Notification},
		"<system-reminder>x</system-reminder>":             {Kind: host.Notification},
	} {
		if got := (Host{}).ReadPrompt(raw); got != want {
			t.Errorf("%q: got %+v, want %+v", raw, got, want)
		}
	}
}

func TestAHookReportsACallWithItsResult(t *testing.T) {
	const bash = `"tool_name":"Bash","tool_input":{"command":"make"}`
	for payload, want := range map[string]struct {
		failed bool
		output string
	}{
		`"PostToolUse",` + bash + `,"tool_response":{"stdout":"out","stderr":"err"}`: {false, "out\nerr"},
		`"PostToolUseFailure",` + bash + `,"error":"Exit code 2"`:                    {true, "Exit code 2"},
		`"PostToolUseFailure",` + bash + `,"error":"Stopped","is_interrupt":true`:    {false, "Stopped"},
	} {
		event, err := Host{}.ReadHook(strings.NewReader(`{"hook_event_name":` + payload + `}`))
		if err != nil {
			t.Fatal(err)
		}
		call := event.Call
		isShell := event.Moment == host.AfterTool && call.Category == transcript.Shell && call.Command == "make"
		if !isShell || call.Failed != want.failed || call.Output() != want.output {
			t.Errorf("%s: got %+v with the output %q", payload, event, call.Output())
		}
	}
}
