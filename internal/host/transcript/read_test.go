package transcript

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func toldPrompt(prompt string) string { return Told{Session: "s", Dir: "/shop", Prompt: prompt}.Line() }

func promptsOf(t *testing.T, reader *Reader) []string {
	t.Helper()
	var prompts []string
	if err := reader.readAll(func(event Event) { prompts = append(prompts, event.Text) }); err != nil {
		t.Fatal(err)
	}
	return prompts
}

func TestDamagedLinesAreCountedAndPassedOver(t *testing.T) {
	t.Parallel()
	a, b := toldPrompt("a"), toldPrompt("b")
	for _, c := range []struct {
		name, content string
		want          []string
		skipped       Skipped
		unread        int
	}{
		{name: "blank lines and padding", content: a + "\r\n\x00\x00" + b, want: []string{"a", "b"}},
		{name: "torn", content: a[:20] + "\n" + b, want: []string{"b"}, skipped: Skipped{Torn: 1}},
		{name: "torn and joined", content: a[:20] + a + b, want: []string{"b"}, skipped: Skipped{Torn: 1}},
		{name: "joined", content: strings.TrimSpace(a) + a + b, want: []string{"b"}, skipped: Skipped{Torn: 1}},
		{name: "huge", content: strings.Repeat("x", MaxRecordSize) + a + b, want: []string{"b"}, skipped: Skipped{Huge: 1}},
		{name: "unknown", content: a + `{"Prompt":7}` + "\n", want: []string{"a"}, skipped: Skipped{Unknown: 1}},
		{name: "half written", content: a + b[:20], want: []string{"a"}, unread: 20},
		{name: "no last line end", content: a + strings.TrimSpace(b), want: []string{"a", "b"}},
	} {
		reader := Library{}.NewReader(strings.NewReader(c.content), Cursor{})
		got := promptsOf(t, reader)
		end := reader.Cursor()
		if !slices.Equal(got, c.want) || end.Skipped != c.skipped || int(end.Offset) != len(c.content)-c.unread {
			t.Errorf("%s: got %q, skipped %+v, stopped at %d", c.name, got, end.Skipped, end.Offset)
		}
	}
}

func TestOpenResumesOnlyAFileThatHasGrown(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "s.jsonl")
	var cursor Cursor
	for _, step := range []struct {
		name, content string
		resumed       bool
		want          []string
	}{
		{"new", toldPrompt("a"), false, []string{"a"}},
		{"grown", toldPrompt("a") + toldPrompt("b"), true, []string{"b"}},
		{"rewritten", toldPrompt("a") + toldPrompt("c"), false, []string{"a", "c"}},
		{"shrunk", toldPrompt("a"), false, []string{"a"}},
	} {
		if err := os.WriteFile(path, []byte(step.content), 0o600); err != nil {
			t.Fatal(err)
		}
		file, resumed, err := Library{}.Open(path, cursor)
		if err != nil {
			t.Fatal(err)
		}
		if got := promptsOf(t, file.Reader); resumed != step.resumed || !slices.Equal(got, step.want) {
			t.Errorf("%s: resumed %t, got %q", step.name, resumed, got)
		}
		cursor = file.Cursor()
		file.Close()
	}
}
