package codex

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mull/internal/host/transcript"
	"mull/internal/host/transcript/transcripttest"
)

func shopSession(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("../../../testdata/transcripts/codex.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// rolloutLine fills each ? in the payload with one of the texts.
func rolloutLine(kind, payload string, texts ...string) string {
	for _, s := range texts {
		payload = strings.Replace(payload, ":?", ":"+transcripttest.Quote(s), 1)
	}
	return `{"timestamp":"2026-03-09T09:00:00Z","type":"` + kind + `","payload":{` + payload + "}}\n"
}

func rolloutEvent(payload string) string { return rolloutLine("event_msg", payload) }

func rolloutTurn(id string) string {
	return rolloutLine("event_msg", `"type":"task_started","turn_id":?`, id)
}

func rolloutItem(role, words string) string {
	return rolloutLine("response_item", `"type":"message","role":?,"content":[{"type":"input_text","text":?}]`, role, words)
}

func rolloutTyped(words string) string {
	return rolloutLine("event_msg", `"type":"user_message","message":?`, words)
}

func rolloutCompleted(item string) string {
	return rolloutEvent(`"type":"item_completed","item":{` + item + `}`)
}

func rolloutCall(id, tool, arguments string) string {
	return rolloutLine("response_item", `"type":"function_call","name":?,"arguments":?,"call_id":?`, tool, arguments, id)
}

func rolloutOutput(id, output string) string {
	return rolloutLine("response_item", `"type":"function_call_output","call_id":?,"output":?`, id, output)
}

func rolloutTokens(total, last int) string {
	return rolloutEvent(fmt.Sprintf(`"type":"token_count","info":{"total_token_usage":{"output_tokens":%d},"last_token_usage":{"output_tokens":%d}}`, total, last))
}

func TestCodexSession(t *testing.T) {
	t.Parallel()
	end := transcripttest.Expect(t, Host{}, shopSession(t),
		"prompt: The cart total is a cent short when a coupon applies. Please fix it.",
		"plan call_plan: [{ Find the test true} { Fix the rounding false}]", "ok call_plan: Plan updated",
		"shell call_test1: go test ./cart", "failed call_test1: --- FAIL: TestTotalWithCoupon (0.00s)", "usage {2000 300 7000 0}",
		"edit call_patch: cart/total.go", "ok call_patch: Success. Updated the following files:",
		"shell call_test2: go test ./cart", "ok call_test2: ok  \tshop/cart\t0.004s",
		"reply: The total is now rounded, and the test passes.", "usage {2000 300 7000 0}", "title: Coupon rounding",
		"prompt: No, don't use floats for money. Keep it in integer cents.", "shell call_all: go test ./...", "interrupt call_all")
	want := transcript.Header{Agent: "codex", Session: "019cd1d2-4a00-7c31-8e55-3b7f0a6d2c10", Dir: "/home/dev/shop", Branch: "coupons"}
	if end.Header != want || end.Skipped.Total() != 0 {
		t.Errorf("header %+v, skipped %+v", end.Header, end.Skipped)
	}
	if strings.Contains(string(end.State), "floats") {
		t.Errorf("the state holds text: %s", end.State)
	}
}

type rolloutCase struct {
	name, rollout string
	want          []string
}

func rolloutCases() []rolloutCase {
	item, typed, done := rolloutItem("user", "go"), rolloutTyped("go"), rolloutItem("assistant", "Done.")
	completed := rolloutCompleted(`"type":"UserMessage","content":[{"type":"text","text":"go"}]`)
	run, aborted := rolloutCall("c1", "exec_command", `{"cmd":"make"}`), rolloutEvent(`"type":"turn_aborted","reason":"interrupted"`)
	running := run + rolloutOutput("c1", "Process running with session ID 7\nOutput:\n")
	poll := rolloutCall("c2", "write_stdin", `{"session_id":7}`)
	ended := func(id, status string) string {
		return rolloutCompleted(`"type":"CommandExecution","id":"` + id + `","command":["/bin/zsh","-lc","make"],"aggregated_output":"all","status":"` + status + `"`)
	}
	const goes, makes = "prompt: go", "shell c1: make"
	return []rolloutCase{
		{"only items", item + item, []string{goes, goes}},
		{"only events", typed + typed, []string{goes, goes}},
		{"both, in either order", item + typed + typed + item + completed + item, []string{goes, goes, goes}},
		{"the same words after a reply", typed + done + item, []string{goes, "reply: Done.", goes}},
		{"a reply in two records", rolloutEvent(`"type":"agent_message","message":"Done."`) + done, []string{"reply: Done."}},
		{"injected text", rolloutItem("user", "<skill>\n<name>x</name>\n</skill>") + rolloutItem("developer", "rules") + rolloutTyped("/compact") +
			rolloutItem("user", "Another language model started to solve this problem and left notes.") +
			rolloutLine("response_item", `"type":"message","role":"user","content":[{"text":"note"}],"internal_chat_message_metadata_passthrough":{"content_item_kinds":["hook.context"]}`), nil},
		{"pasted markup", rolloutItem("user", "<div>x</div>"), []string{"prompt: <div>x</div>"}},
		{"an editor's context", rolloutItem("user", "# Context from my IDE setup:\n\n## My request for Codex:\ngo\n") + typed, []string{goes}},
		{"an image", rolloutLine("response_item", `"type":"message","role":"user","content":[{"text":"<image name=[Image #1]>"},{"image_url":"data:"},{"text":"</image>"},{"text":"go"}]`) + typed, []string{goes}},
		{"steering", rolloutTurn("1") + run + item + typed + rolloutTurn("2") + item, []string{makes, "mid-turn: go", goes}},
		{"argument lists", rolloutCall("a", "shell", `{"command":["bash","-lc","ls | wc"]}`) + rolloutCall("b", "shell", `{"command":["rg","a b"]}`) +
			rolloutCall("c", "shell", `{"command":["apply_patch","*** Begin Patch\n*** Update File: a.go\n*** Move to: b.go\n*** End Patch"]}`),
			[]string{"shell a: ls | wc", "shell b: rg 'a b'", "edit c: a.go b.go"}},
		{"wrapped output", rolloutOutput("c1", `{"output":"boom\n","metadata":{"exit_code":2}}`), []string{"failed c1: boom"}},
		{"output that reads like a status", rolloutOutput("c1", "Exit code: 0\nOutput:\nExit code: 1\naborted by user"+strings.Repeat("\n.", 300)), []string{"ok c1: Exit code: 1"}},
		{"a patch that does not apply", rolloutOutput("c1", "apply_patch verification failed: no"), []string{"failed c1: apply_patch verification failed: no"}},
		{"polled twice", running + poll + rolloutOutput("c2", "Process running with session ID 7\nOutput:\n") + poll + rolloutOutput("c2", "Process exited with code 2\nOutput:\nlate"), []string{makes, "failed c1: late"}},
		{"ended before the poll", running + poll + ended("c1", "failed") + rolloutOutput("c2", "Process exited with code 2\nOutput:\nlate"), []string{makes, "failed c1: all"}},
		{"ended in time", run + ended("c1", "completed") + rolloutOutput("c1", "Process exited with code 0\nOutput:\nall"), []string{makes, "ok c1: all"}},
		{"run by a script", rolloutCall("s", "exec", "") + ended("exec-1", "failed"), []string{"other s:", "shell exec-1: make", "failed exec-1: all"}},
		{"refused", run + rolloutOutput("c1", `exec_command failed: CreateProcess { message: "Rejected(\"rejected by user\")" }`) + rolloutOutput("c2", "patch rejected by user"), []string{makes, "rejection c1", "rejection c2"}},
		{"refused with Esc", run + ended("c1", "declined") + rolloutOutput("c1", "Wall time: 0.1 seconds\naborted by user") + aborted, []string{makes, "rejection c1"}},
		{"refused by a rule", rolloutOutput("c1", "patch rejected: rejected by user approval settings"), []string{"failed c1: patch rejected: rejected by user approval settings"}},
		{"stopped twice", typed + aborted + typed + aborted + rolloutEvent(`"type":"turn_aborted","reason":"replaced"`), []string{goes, "interrupt", goes, "interrupt"}},
		{"totals that repeat and restart", rolloutTokens(50, 50) + rolloutTokens(50, 50) + rolloutTokens(10, 10), []string{"usage {0 50 0 0}", "usage {0 10 0 0}"}},
		{"a fork's first total", rolloutLine("session_meta", `"id":"b","forked_from_id":"a"`) + rolloutTokens(900, 20), []string{"usage {0 20 0 0}"}},
	}
}

func TestCodexRecords(t *testing.T) {
	t.Parallel()
	for _, c := range rolloutCases() {
		t.Run(c.name, func(t *testing.T) { transcripttest.Expect(t, Host{}, c.rollout, c.want...) })
	}
}

func TestCodexSubagentLeavesOutWhatItInherits(t *testing.T) {
	t.Parallel()
	rollout := rolloutLine("session_meta", `"id":"019cd1d4-0000-7000-8000-000000000000","forked_from_id":"top","cwd":"/sub","source":{"subagent":{"thread_spawn":{"parent_thread_id":"top"}}}`) +
		shopSession(t) + rolloutTurn("019cd1d4-0001-7000-8000-000000000000") + rolloutTyped("look around") + rolloutItem("assistant", "Looked.")
	if got := transcripttest.Expect(t, Host{}, rollout, "reply: Looked.").Header; got != (transcript.Header{Agent: "codex", Session: "top", Subagent: true, Dir: "/sub"}) {
		t.Errorf("header %+v", got)
	}
}

func TestCodexRecordsSurviveAFork(t *testing.T) {
	t.Parallel()
	withTurns := shopSession(t)
	for _, origin := range []string{withTurns, regexp.MustCompile(`"turn_id":"[^"]*"`).ReplaceAllString(withTurns, `"turn_id":"t"`)} {
		fork := rolloutLine("session_meta", `"id":"fork"`) + strings.ReplaceAll(origin, "2026-03-09T", "2026-04-01T")
		want := transcripttest.Records(Host{}, origin)
		if got := transcripttest.Records(Host{}, fork); !slices.Equal(got, want) {
			t.Errorf("the fork has %q, its origin %q", got, want)
		}
		if slices.Sort(want); len(slices.Compact(slices.Clone(want))) != len(want) {
			t.Errorf("two lines share a record: %q", want)
		}
	}
	work := rolloutTurn("turn-1") + rolloutTyped("go") + rolloutCall("c1", "shell", "{}") + rolloutOutput("c1", "")
	transcripttest.ExpectNoSharedRecord(t, Host{}, rolloutLine("session_meta", `"id":"a"`)+work, rolloutLine("session_meta", `"id":"b"`)+work)
}

func TestCodexCountsUnknownRecords(t *testing.T) {
	t.Parallel()
	rollout := rolloutLine("world_state", "") + rolloutLine("novelty", "") + rolloutLine("response_item", `"type":"novelty"`)
	if got := transcripttest.Expect(t, Host{}, rollout).Skipped.Unknown; got != 2 {
		t.Errorf("%d unknown records", got)
	}
}

func FuzzCodex(f *testing.F) {
	f.Add(shopSession(f))
	for _, c := range rolloutCases() {
		f.Add(c.rollout)
	}
	f.Fuzz(func(t *testing.T, rollout string) { transcripttest.Read(t, Host{}, rollout) })
}
