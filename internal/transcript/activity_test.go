package transcript

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestActivityOfARealSessionReadInPieces(t *testing.T) {
	data, err := os.ReadFile("../../testdata/claude-code/transcripts/correction-interrupt-rejection.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	whole := `{"type":"user","filler":"` + strings.Repeat("x", 3*longestLine) + "\"}\n" + string(data)
	path := filepath.Join(t.TempDir(), "session.jsonl")
	var total Activity
	var offset int64
	// Each piece ends in the middle of a line.
	for end := len(whole) - len(data) - 10; end < len(whole)+997; end += 997 {
		if err := os.WriteFile(path, []byte(whole[:min(end, len(whole))]), 0o600); err != nil {
			t.Fatal(err)
		}
		var piece Activity
		piece, offset, _ = ActivitySince(path, offset)
		total = Activity{total.Prompts + piece.Prompts, total.Interrupts + piece.Interrupts, total.Rejections + piece.Rejections, total.Failures + piece.Failures, piece.Reflected}
	}
	if want := (Activity{Prompts: 8, Interrupts: 1, Rejections: 3}); total != want || offset != int64(len(whole)) {
		t.Errorf("got %+v up to %d, want %+v up to %d", total, offset, want, len(whole))
	}
}
