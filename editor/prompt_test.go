package editor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "mull/internal/dev/testkit"
)

func promptWith(t *testing.T, content string) (Prompt, func() string) {
	t.Helper()
	prompt := Prompt{filepath.Join(t.TempDir(), "claude-prompt-1.md"), OpenDrafts(t.TempDir())}
	if err := os.WriteFile(prompt.Path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return prompt, func() string {
		data, _ := os.ReadFile(prompt.Path)
		return string(data)
	}
}

func TestTheLastResponseBlockIsNotTheDraft(t *testing.T) {
	t.Parallel()
	sample, err := os.ReadFile("../testdata/claude-code/prompt-files/last-response.md")
	if err != nil {
		t.Fatal(err)
	}
	block := strings.TrimSuffix(string(sample), "my draft")
	crlf := "\ufeff" + strings.ReplaceAll(block, "\n", "\r\n")
	for _, c := range []struct{ file, draft, appended string }{
		{block + "# A heading\nmy draft", "# A heading\nmy draft", block + "# A heading\nmy draft\n\nPLAN"},
		{block, "", block + "PLAN"},
		{strings.TrimSpace(block), "", block + "PLAN"},
		{crlf + "draft\r\n", "draft\r\n", crlf + "draft\r\n\nPLAN"},
		{"# Only a heading", "# Only a heading", "# Only a heading\n\nPLAN"},
		{"look [Image #3]\n", "look [Image #3]\n", "look [Image #3]\n\nPLAN"},
		{"", "", "PLAN"},
		{"\ufeff", "", "\ufeffPLAN"},
		{"\ufeffmarked", "marked", "\ufeffmarked\n\nPLAN"},
		{"not \xff text", "not \xff text", "not \xff text\n\nPLAN"},
		{crlf + "not \xff text", "not \xff text", crlf + "not \xff text\n\nPLAN"},
	} {
		prompt, content := promptWith(t, c.file)
		draft, _ := prompt.Draft()
		Equal(t, "draft", draft, c.draft)
		Equal(t, "error", prompt.Append("PLAN"), nil)
		Equal(t, "file", content(), c.appended)
	}

	prompt, content := promptWith(t, block+"my draft")
	Equal(t, "error", prompt.Replace(""), nil)
	Equal(t, "file", content(), block)
	Equal(t, "kept draft", prompt.Drafts.List()[0].Text, "my draft")
}

func TestDraftsAreBoundedAndNotRepeated(t *testing.T) {
	t.Parallel()
	drafts := OpenDrafts(t.TempDir())
	for i := range keptDrafts + 5 {
		_, _ = drafts.Keep(strings.Repeat("x", i+1))
	}
	Equal(t, "drafts", len(drafts.List()), keptDrafts)
	again := strings.Repeat("x", 100)
	_, _ = drafts.Keep(again)
	kept := drafts.List()
	Equal(t, "newest", kept[0].Text, again)
	for _, draft := range kept[1:] {
		Equal(t, "an older copy is left", draft.Text == again, false)
	}
}

func FuzzAppendKeepsTheDraft(f *testing.F) {
	f.Add("\ufeff# ─── Claude's last response\n# old\n# ─── Write your reply below this line ───\r\n\r\nmy draft \xff")
	f.Fuzz(func(t *testing.T, file string) {
		prompt, _ := promptWith(t, file)
		before, _ := prompt.Draft()
		err := prompt.Append("the plan")
		if after, _ := prompt.Draft(); err != nil || !strings.Contains(after, strings.TrimSpace(before)) || !strings.HasSuffix(after, "the plan") {
			t.Fatalf("the draft %q became %q: %v", before, after, err)
		}
	})
}
