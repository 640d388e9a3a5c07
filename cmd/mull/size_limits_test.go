package main

import (
	"strings"
	"testing"

	. "mull/internal/dev/testkit"
	"mull/internal/files/safefile"
)

// filledTo pads a text, at its one *, to a few bytes under a limit.
func filledTo(limit int, frame string) string {
	return strings.Replace(frame, "*", strings.Repeat("x", limit-len(frame)), 1)
}

func TestNoCommandWritesPastALimit(t *testing.T) {
	t.Parallel()
	const edits = `{"edits": [{"type": "strengthen", "old_text": "- Use tabs.", "new_text": "- Use tabs, and never spaces."}]}`
	for _, c := range []struct{ command, file, content string }{
		{"setup --yes", ".claude/settings.json", filledTo(16*safefile.MB, `{"note": "*"}`)},
		{"setup cursor --yes", ".cursor/mcp.json", filledTo(16*safefile.MB, `{"note": "*"}`)},
		{"config set editor nano", ".config/mull/config.json", filledTo(safefile.MB, `{"note": "*"}`)},
		{"tune --edits ../edits.json --yes", "shop/CLAUDE.md", filledTo(safefile.MB, "- Use tabs.\n\n*\n")},
	} {
		h := NewHome(t, binary)
		h.Write("edits.json", edits)
		h.Write(c.file, c.content)
		out, _ := h.Command(binary, strings.Fields(c.command)...).CombinedOutput()
		Contains(t, string(out), "would be larger than the limit")
		Equal(t, c.command+" left the file alone", h.Read(c.file) == c.content, true)
		Equal(t, c.command+" installed skills", safefile.Exists(h.Path(".claude/skills")), false)
	}
}

func TestSetupIsUndoneThoughItsRecordIsLargerThanTheSettings(t *testing.T) {
	t.Parallel()
	h := NewHome(t, binary)
	// This character takes three bytes here, and six in the record.
	settings := `{"note": "` + strings.Repeat("\u2028", 3*safefile.MB) + `"}`
	h.Write(".claude/settings.json", settings)
	h.Run("setup", "--yes")
	h.Run("uninstall", "--yes")
	Equal(t, "the settings are back", h.Read(".claude/settings.json") == settings, true)
}
