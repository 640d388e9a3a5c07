package codex

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/system/proc"
	"mull/internal/text"
)

var imagePlaceholder = text.Pattern(`\[Image #\d+\]`)

// IsPromptFile reports whether path is named like the file that Ctrl+G hands to an editor.
func (Host) IsPromptFile(path string) bool {
	matched, _ := filepath.Match(".tmp*.md", filepath.Base(path))
	return matched && filepath.Base(filepath.Dir(path)) == "editor"
}

// CurrentSession returns the id of the thread whose agent runs this command, or "".
func CurrentSession() string { return os.Getenv("CODEX_THREAD_ID") }

// RunsThisCommand goes by the variables of its shell.
func (Host) RunsThisCommand() bool { return CurrentSession() != "" }

// CallingSession returns the thread that makes an MCP call with this metadata, or "".
// Codex gives its servers no variable that names it.
func CallingSession(meta map[string]any) string {
	thread, _ := meta["threadId"].(string)
	return thread
}

// ParentSession returns the thread whose rollout the parent holds open, as a Codex with no daemon does.
// Otherwise the thread could only be guessed, and another window's turns must not reach the model.
func (Host) ParentSession() host.Session {
	threads := map[string]bool{}
	var session host.Session
	for _, parent := range proc.Ancestors(1) {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", parent))
		for _, descriptor := range descriptors {
			path, _ := os.Readlink(descriptor)
			if thread := threadOfRollout(path); thread != "" {
				threads[thread] = true
				session.ID = thread
			}
		}
	}
	if len(threads) != 1 {
		return host.Session{IsHidden: true}
	}
	return session
}

// threadOfRollout returns the id at the end of a rollout's name, or "" for any other file.
func threadOfRollout(path string) string {
	const idLength = 36
	name, isLog := strings.CutSuffix(filepath.Base(path), ".jsonl")
	id := name[max(0, len(name)-idLength):]
	if !isLog || !strings.HasPrefix(name, "rollout-") || !transcript.IsUUID(id) {
		return ""
	}
	return id
}

// TranscriptOf returns the path of a thread's rollout, or "" before its first prompt.
func (h Host) TranscriptOf(session string) string {
	if !transcript.IsUUID(session) {
		return ""
	}
	sessions := filepath.Join(h.Dir, "sessions")
	found, _ := fs.Glob(os.DirFS(sessions), "*/*/*/rollout-*-"+session+".jsonl")
	if len(found) == 0 {
		return ""
	}
	return filepath.Join(sessions, found[len(found)-1])
}

// ProjectDir is "", since no variable of Codex names the project.
func (Host) ProjectDir() string { return "" }

// AwaitCall returns at once, since Codex sends no id with a call.
func (Host) AwaitCall(context.Context, host.Caller) {}

// MaxPromptLength is the longest text that is known to reach the model whole.
func (Host) MaxPromptLength() int { return 100_000 }

// MayRunInZsh reports whether the draft is a command, which Codex gives to the user's login shell.
func (Host) MayRunInZsh(draft string) bool { return strings.HasPrefix(strings.TrimSpace(draft), "!") }

// Images returns each "[Image #n]" of a draft.
func (Host) Images(draft string) []string { return imagePlaceholder().FindAllString(draft, -1) }

// ImageForm is the placeholder of any picture.
func (Host) ImageForm() string { return "[Image #n]" }

// QuoteMentions changes nothing, since no text makes Codex attach a file.
func (Host) QuoteMentions(prompt, _, _ string) string { return prompt }
