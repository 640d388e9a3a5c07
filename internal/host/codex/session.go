package codex

import "os"

// CurrentSession returns the id of the thread whose agent runs this command, or "".
func CurrentSession() string { return os.Getenv("CODEX_THREAD_ID") }

// CallingSession returns the thread that makes an MCP call with this metadata, or "".
// Codex gives its servers no variable that names it.
func CallingSession(meta map[string]any) string {
	thread, _ := meta["threadId"].(string)
	return thread
}
