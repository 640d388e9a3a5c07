package managed_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "mull/internal/dev/testkit"
	"mull/internal/files/managed"
	"mull/internal/files/userfile"
)

// In these, < and > stand for the markers, and ! for the note of a missing line end.
var spelled = strings.NewReplacer("<", managed.Markdown.Begin, ">", managed.Markdown.End, "!", "<!-- mull:no-final-newline -->").Replace

func TestABlockLeavesTheUsersText(t *testing.T) {
	t.Parallel()
	for before, after := range map[string]string{
		"mine\n":                   "mine\n\n<\nnew\n>\n",
		"mine":                     "mine\n\n<\nnew\n!\n>\n",
		"a\n<\nold\n>  \nb\n":      "a\n<\nnew\n>\nb\n",
		"\ufeff<\r\nold\r\n>\r\nb": "\ufeff<\r\nnew\r\n>\r\nb",
		"a\nb\nc\n<\r\n>\r\n":      "a\nb\nc\n<\r\nnew\r\n>\r\n",
		"```\n<\n```\n":            "```\n<\n```\n\n<\nnew\n>\n",
		"    <\n    x\n    >\n":    "    <\n    x\n    >\n\n<\nnew\n>\n",
	} {
		file := userfile.File{Bytes: spelled(before)}
		got, _ := managed.Markdown.Put(file.Lines(), "new\n")
		Equal(t, before, file.WithText(got).Bytes, spelled(after))
	}
}

func TestUnclearMarkersAreRefused(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]string{
		"a\n<\nb\n": "line 2", "a\n>\n": "line 2", ">\n<\n": "line 1", "<\n<\n>\n": "line 2", "<\n>\n<\n>\n": "line 3", "```\n": "code fence", "a\x00": "not UTF-8",
	} {
		_, err := managed.Markdown.Put(spelled(content), "new\n")
		Contains(t, fmt.Sprint(err), want)
	}
}

func TestAFileComesBackByteForByte(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		content := rapid.StringMatching("(mine| |\r|\n|\r\n){0,8}").Draw(t, "content")
		once, _ := managed.Markdown.Put(content, "old\n")
		updated, _ := managed.Markdown.Put(once, "new\n")
		if removed, _ := managed.Markdown.Remove(updated); removed != content || updated == content {
			t.Fatalf("%q, then %q", updated, removed)
		}
	})
}

func TestAnyFileTakesOneBlockAndGivesItBack(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		content := spelled(rapid.StringMatching("((<|>|```|~~~|mine|| <) ?\r?\n){0,8}").Draw(t, "content"))
		once, err := managed.Markdown.Put(content, "new\n")
		if err != nil {
			return
		}
		twice, _ := managed.Markdown.Put(once, "new\n")
		without, _ := managed.Markdown.Remove(content)
		removed, _ := managed.Markdown.Remove(once)
		if twice != once || strings.TrimRight(removed, "\r\n") != strings.TrimRight(without, "\r\n") {
			t.Fatalf("%q, then %q, then %q", once, twice, removed)
		}
	})
}
