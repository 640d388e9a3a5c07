package codex

import (
	"os"
	"path/filepath"
)

// IsPromptFile reports whether path is named like the file that Ctrl+G hands to an editor.
func IsPromptFile(path string) bool {
	matched, _ := filepath.Match(".tmp*.md", filepath.Base(path))
	return matched && filepath.Base(filepath.Dir(path)) == "editor"
}

// CurrentSession returns the id of the thread whose agent runs this command, or "".
func CurrentSession() string { return os.Getenv("CODEX_THREAD_ID") }

// CallingSession returns the thread that makes an MCP call with this metadata, or "".
// Codex gives its servers no variable that names it.
func CallingSession(meta map[string]any) string {
	thread, _ := meta["threadId"].(string)
	return thread
}
