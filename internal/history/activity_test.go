package history

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mull/internal/host/hosts"
	"mull/internal/project/config"
)

func TestActivityOfARealSessionReadInPieces(t *testing.T) {
	data, err := os.ReadFile("../../testdata/claude-code/transcripts/correction-interrupt-rejection.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	whole := `{"type":"user","filler":"` + strings.Repeat("x", 700_000) + "\"}\n" + string(data)
	path := filepath.Join(t.TempDir(), "session.jsonl")
	var total Activity
	var watch Watch
	// Each piece ends in the middle of a line.
	for end := len(whole) - len(data) - 10; end < len(whole)+997; end += 997 {
		if err := os.WriteFile(path, []byte(whole[:min(end, len(whole))]), 0o600); err != nil {
			t.Fatal(err)
		}
		piece, _ := watch.Advance(hosts.Transcripts(config.Dirs{}), path)
		total = Activity{
			total.Prompts + piece.Prompts, total.Corrections + piece.Corrections, total.Interrupts + piece.Interrupts,
			total.Rejections + piece.Rejections, total.Failures + piece.Failures, piece.Reflected,
		}
	}
	if want := (Activity{Prompts: 8, Corrections: 2, Interrupts: 2, Rejections: 2}); total != want || watch.Offset != int64(len(whole)) {
		t.Errorf("got %+v up to %d, want %+v up to %d", total, watch.Offset, want, len(whole))
	}
}
