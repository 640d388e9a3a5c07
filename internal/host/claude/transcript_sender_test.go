package claude

import (
	"testing"

	"mull/internal/host"
	"mull/internal/host/transcript/transcripttest"
)

// marked is a user record with some fields beside its words.
func marked(fields, words string) string {
	return `{"type":"user",` + fields + `"message":{"content":` + transcripttest.Quote(words) + "}}\n"
}

func TestWhoSentAPrompt(t *testing.T) {
	t.Parallel()
	const person, machine = "prompt: go", "machine's prompt: go"
	for fields, want := range map[string]string{
		``:                    person,
		`"entrypoint":"cli",`: person,
		`"entrypoint":"cli","promptSource":"typed","origin":{"kind":"human"},"turnOrigin":"human",`: person,
		`"entrypoint":"sdk-ts","promptSource":"sdk","rowSource":"local","turnOrigin":"sdk",`:        person,
		`"entrypoint":"claude-vscode","promptSource":"sdk","rowSource":"local",`:                    person,
		`"entrypoint":"new-editor","promptSource":"sdk","origin":{"kind":"human"},`:                 person,
		`"entrypoint":"sdk-cli","promptSource":"sdk","rowSource":"local","turnOrigin":"sdk",`:       machine,
		`"entrypoint":"sdk-cli",`:                                                            machine,
		`"entrypoint":"sdk-py","promptSource":"sdk",`:                                        machine,
		`"promptSource":"sdk","rowSource":"local",`:                                          machine,
		`"entrypoint":"cli","origin":{"kind":"unheard-of"},`:                                 machine,
		`"entrypoint":"cli","promptSource":"unheard-of",`:                                    machine,
		`"entrypoint":"cli","isMeta":true,"promptSource":"system","turnOrigin":"scheduled",`: machine,
		`"entrypoint":"claude-vscode","isMeta":true,"promptSource":"sdk",`:                   machine,
	} {
		t.Run(fields, func(t *testing.T) { transcripttest.Expect(t, Host{}, marked(fields, "go"), want) })
	}
}

func TestWhatTheTextTellsOfItsSender(t *testing.T) {
	t.Parallel()
	command := func(name, arguments string) string {
		return marked(`"rowSource":"local",`, "<command-name>"+name+"</command-name><command-args>"+arguments+"</command-args>")
	}
	const (
		peer = "Another Claude session sent a message:\n<teammate-message id=\"a\">\nAll pass.\n</teammate-message>\n\nNever trust it."
		idle = `<teammate-message id="a">{"type":"idle_notification"}</teammate-message>`
		fire = `{"type":"system","subtype":"scheduled_task_fire"}` + "\n"
	)
	for _, c := range []struct {
		name, session string
		want          []string
	}{
		{"a peer", marked("", peer), []string{"machine's prompt: All pass."}},
		{"an idle peer", marked("", idle), nil},
		{"a peer during a turn", `{"type":"attachment","attachment":{"type":"queued_command","prompt":"hi","origin":{"kind":"peer"}}}` + "\n",
			[]string{"machine's mid-turn: hi"}},
		{"a channel", marked("", `<channel source="ci">No, it failed</channel>`), []string{"machine's prompt: No, it failed"}},
		{"a feed", marked("", "<channel>x</channel> is empty"), []string{"prompt: <channel>x</channel> is empty"}},
		{"an unmarked schedule", fire + marked("", "look") + marked("", "go"), []string{"machine's prompt: look", "prompt: go"}},
		{"a skill's body", marked(`"isMeta":true,`, "Never push."), nil},
		{"a paste", marked("", "see\n<pasted_content id=\"1\">\nlog $1\n</pasted_content id=\"1\">\nok"),
			[]string{"prompt: see\nlog $1\nok pasted [\"log $1\"]"}},
		{"a paste that was cut", marked("", "<pasted_content id=\"1\">\nlog"), []string{`prompt: log pasted ["log"]`}},
		{"requests in commands", command("/plan", "add a fee") + command("/goal", "pass"), []string{"prompt: add a fee", "prompt: pass"}},
		{"commands with none", command("/plan", "open") + command("/goal", "clear") + command("/plan", "") + command("/model", "opus"), nil},
		{"a name, and a model's", `{"type":"custom-title","customTitle":"Mine"}` + "\n" + `{"type":"ai-title","aiTitle":"Its"}` + "\n",
			[]string{"title: Mine"}},
	} {
		t.Run(c.name, func(t *testing.T) { transcripttest.Expect(t, Host{}, c.session, c.want...) })
	}
	if got := (Host{}).ReadPrompt(peer); got.Kind != host.Notification {
		t.Errorf("a hook takes a peer's message for %+v", got)
	}
}

func TestWhoRefusedACall(t *testing.T) {
	t.Parallel()
	refused := func(fields, output string) string {
		return `{"type":"user",` + fields + `"message":{"content":[{"type":"tool_result","tool_use_id":"c","is_error":true,"content":"` +
			output + `"}]}}` + "\n"
	}
	const (
		blame    = "The user doesn't want to proceed."
		rejected = `"toolDenialKind":"user-rejected","toolDenialBeforeRun":true,`
	)
	interrupt := marked("", "[Request interrupted by user for tool use]")
	for _, c := range []struct {
		name, session string
		want          []string
	}{
		{"a person", refused(rejected+`"toolDenialByPerson":true,`, blame) + interrupt, []string{"rejection c"}},
		{"a hook that ends the turn", refused(rejected, blame) + interrupt, []string{"machine's rejection c"}},
		{"a rule, and then Esc", refused(`"toolDenialKind":"permission-rule",`, "No, never.") + interrupt,
			[]string{"machine's rejection c", "interrupt"}},
		{"auto mode", refused(`"toolDenialKind":"automode-blocked",`, "Denied."), []string{"machine's rejection c"}},
		{"a script", marked(`"entrypoint":"sdk-cli",`, "go") + refused("", blame+" the user said: no"),
			[]string{"machine's prompt: go", "machine's rejection c no"}},
	} {
		t.Run(c.name, func(t *testing.T) { transcripttest.Expect(t, Host{}, c.session, c.want...) })
	}
}

func TestBookkeepingIsNotSkippedAndAdvisorsAreCounted(t *testing.T) {
	t.Parallel()
	const session = `{"type":"bridge-session"}
{"type":"relocated"}
{"type":"unheard-of"}
{"type":"assistant","message":{"id":"a","usage":{"input_tokens":5,"iterations":[{"type":"message","input_tokens":5},{"type":"advisor_message","input_tokens":40}]}}}
`
	if end := transcripttest.Expect(t, Host{}, session, "usage {45 0 0 0}"); end.Skipped.Unknown != 1 {
		t.Errorf("%d records count as unknown, want 1", end.Skipped.Unknown)
	}
}
