package transcript

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func lastTurns(t *testing.T, path string, count int) []Turn {
	t.Helper()
	turns, err := LastTurns(path, count)
	if err != nil {
		t.Fatal(err)
	}
	return turns
}

func TestOnlyWhatThePersonTypedStartsATurn(t *testing.T) {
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
	path := filepath.Join(t.TempDir(), "session.jsonl")
	lines := []string{
		"\ufeff" + `{"type":"user","message":{"content":"first"}}`,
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
	want := []Turn{{"first", "one\n\ntwo"}, {"second", ""}}
	for count, want := range map[int][]Turn{0: nil, 1: want[1:], 5: want} {
		if got := lastTurns(t, path, count); !slices.Equal(got, want) {
			t.Errorf("%d turns: got %q, want %q", count, got, want)
		}
	}
}
