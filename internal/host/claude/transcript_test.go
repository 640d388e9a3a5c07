package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mull/internal/host/transcript"
	"mull/internal/host/transcript/transcripttest"
)

func lastTurns(t *testing.T, path string, count int) []transcript.Turn {
	t.Helper()
	turns, err := transcript.NewLibrary(Host{}).LastTurns(path, count)
	if err != nil {
		t.Fatal(err)
	}
	return turns
}

func TestOnlyWhatThePersonTypedStartsATurn(t *testing.T) {
	t.Parallel()
	for file, want := range map[string][]string{
		// "Write the docs" was taken back with Esc before any reply.
		"correction-interrupt-rejection.jsonl": {
			"Add a discount function", "No, use Python, not JavaScript", "file names are lower case here", "Explain the design",
			"Run the slow tests", "Check the tests again", "and keep the API stable", "break the API",
		},
		"slash-command-compaction.jsonl": {"What does cart.py do?", "/note prices are in cents", "Thanks, carry on"},
	} {
		var prompts []string
		for _, turn := range lastTurns(t, "../../../testdata/claude-code/transcripts/"+file, 20) {
			prompts = append(prompts, turn.Prompt)
		}
		if !slices.Equal(prompts, want) {
			t.Errorf("%s:\n got %q\nwant %q", file, prompts, want)
		}
	}
}

func TestHugeTornAndUnlinkedRecords(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "session.jsonl")
	lines := []string{
		`{"type":"user","message":{"content":"first"}}`,
		`{"type":"assistant","message":{"content":[{"type":"text","text":"one"}]}}`,
		`{"type":"user","message":{"content":[{"type":"tool_result","content":"` + strings.Repeat("x", 3<<20) + `"}]}}`,
		`{"type":"assistant","isSidechain":true,"message":{"content":"a subagent"}}`,
		`{"type":"assistant","message":{"content":[{"type":"text","text":"two"}]}}`,
		``,
		`{"type":"user","parentUuid":"never-written","message":{"content":"second"}}`,
		`{"type":"user","message":{"content":"half a li`,
	}
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	want := []transcript.Turn{{Prompt: "first", Reply: "one\n\ntwo"}, {Prompt: "second"}}
	for count, want := range map[int][]transcript.Turn{0: nil, 1: want[1:], 5: want} {
		if got := lastTurns(t, path, count); !slices.Equal(got, want) {
			t.Errorf("%d turns: got %q, want %q", count, got, want)
		}
	}
}

func TestRecords(t *testing.T) {
	t.Parallel()
	user := func(content string) string { return `{"type":"user","message":{"content":` + content + "}}\n" }
	typed := func(words string) string { return user(transcripttest.Quote(words)) }
	failure := func(output string) string {
		return user(`[{"type":"tool_result","tool_use_id":"c1","is_error":true,"content":"` + output + `"}]`)
	}
	reply := func(id, tokens string) string {
		return `{"type":"assistant","message":{"id":"` + id + `","usage":{"output_tokens":` + tokens + "}}}\n"
	}
	const (
		enqueue  = `{"type":"queue-operation","operation":"enqueue","content":"stop"}` + "\n"
		remove   = `{"type":"queue-operation","operation":"remove"}` + "\n"
		dequeue  = `{"type":"queue-operation","operation":"dequeue"}` + "\n"
		attached = `{"type":"attachment","attachment":{"type":"queued_command","prompt":"stop"}}` + "\n"
	)
	interrupt := typed("[Request interrupted by user]")
	for _, c := range []struct {
		name, session string
		want          []string
	}{
		{"a reminder", typed("<system-reminder>x</system-reminder>\ngo"), []string{"prompt: go"}},
		{"a tag in a sentence", typed("drop <bash-input>"), []string{"prompt: drop <bash-input>"}},
		{"a notification", typed("<task-notification>x</task-notification>\nRead it."), nil},
		{"a built-in command", typed("<command-name>/clear</command-name>"), nil},
		{"a failure", failure("boom"), []string{"failed c1: boom"}},
		{"a refusal", failure("The user doesn't want to go on, the user said: tabs") + interrupt, []string{"rejection c1 tabs"}},
		{"stopped twice", interrupt + interrupt, []string{"interrupt"}},
		{"queued and removed", enqueue + remove, []string{"mid-turn: stop"}},
		{"queued and attached", enqueue + remove + attached, []string{"mid-turn: stop"}},
		{"attached before its removal", enqueue + attached + remove, []string{"mid-turn: stop"}},
		{"queued for the next turn", enqueue + dequeue + typed("stop"), []string{"prompt: stop"}},
		{"usage that grows", reply("a", "5") + reply("a", "5") + reply("a", "7") + reply("b", "7"),
			[]string{"usage {0 5 0 0}", "usage {0 2 0 0}", "usage {0 7 0 0}"}},
	} {
		t.Run(c.name, func(t *testing.T) { transcripttest.Expect(t, Host{}, c.session, c.want...) })
	}
}

func FuzzClaude(f *testing.F) {
	paths, _ := filepath.Glob("../../../testdata/claude-code/transcripts/*.jsonl")
	if len(paths) == 0 {
		f.Fatal("the samples are missing")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(data))
		for line := range strings.Lines(string(data)) {
			if len(line) < 1500 {
				f.Add(line)
			}
		}
	}
	f.Add(`{"type":"queue-operation","operation":"enqueue","content":"stop"}` + "\n" + `{"type":"queue-operation","operation":"remove"}`)
	f.Add(`{"type":"user","message":{"content":[7,null,{"type":"tool_result","is_error":true,"content":{}}]},"toolUseResult":{"task":[]}}`)
	f.Add(`{"type":"ai-title","aiTitle":"Rounding"}`)
	f.Fuzz(func(t *testing.T, session string) { transcripttest.Read(t, Host{}, session) })
}
