package pi

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/text"
)

var pastedPicture = text.Pattern(`/\S*pi-clipboard-[0-9a-f-]+\.\w+`)

// CurrentSession returns the id of the session whose agent runs this command, or "".
// pi sets it for the model's commands only, so the editor that it opens counts as the person.
func CurrentSession() string { return os.Getenv("PI_SESSION_ID") }

// StartedMull reports whether mull runs somewhere below a pi.
func StartedMull() bool { return os.Getenv("PI_CODING_AGENT") != "" }

// RunsThisCommand goes by the variables of its shell.
func (Host) RunsThisCommand() bool { return CurrentSession() != "" }

// IsPromptFile reports whether path is named like the file that Ctrl+G hands to an editor.
func (Host) IsPromptFile(path string) bool {
	folder := filepath.Base(filepath.Dir(path))
	return filepath.Base(path) == "prompt.md" && strings.HasPrefix(folder, "pi-editor-")
}

// ParentSession reads the variables that mull's extension keeps in pi's own environment.
func (Host) ParentSession() host.Session {
	return host.Session{
		ID:     os.Getenv("MULL_PI_SESSION"),
		Dir:    os.Getenv("MULL_PI_DIR"),
		Status: host.SessionStatus(os.Getenv("MULL_PI_STATUS")),
	}
}

// TranscriptOf returns the path of the session's transcript, or "" before its first prompt.
func (h Host) TranscriptOf(session string) string {
	if session == "" {
		return ""
	}
	// The extension knows the file even if a flag has put it elsewhere.
	if path := os.Getenv("MULL_PI_TRANSCRIPT"); session == h.ParentSession().ID && safefile.Exists(path) {
		return path
	}
	for _, place := range h.Places() {
		if path := findFile(place.Dir, "_"+session+".jsonl"); path != "" {
			return path
		}
	}
	return ""
}

// findFile returns the first file below dir whose name has that ending, or "".
func findFile(dir, ending string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.IsDir() {
			path = findFile(path, ending)
		}
		if strings.HasSuffix(path, ending) {
			return path
		}
	}
	return ""
}

// ProjectDir is "", since pi starts its servers in the project and names it in no variable.
func (Host) ProjectDir() string { return "" }

// AwaitCall returns at once, since pi writes a call to its transcript before it makes it.
func (Host) AwaitCall(context.Context, host.Caller) {}

// MaxPromptLength is a length that pi is known to pass on whole.
func (Host) MaxPromptLength() int { return 100_000 }

// MayRunInZsh reports whether the draft is a command, since pi's settings can name any shell for those.
func (Host) MayRunInZsh(draft string) bool { return strings.HasPrefix(strings.TrimSpace(draft), "!") }

// Images returns the paths by which pi puts pasted pictures in a draft.
func (Host) Images(draft string) []string { return pastedPicture().FindAllString(draft, -1) }

// ImageForm is how the path of a pasted picture ends.
func (Host) ImageForm() string { return "…/pi-clipboard-….png" }

// QuoteMentions changes nothing, since pi attaches only the files that are named on its command line.
func (Host) QuoteMentions(prompt, _, _ string) string { return prompt }
