// Package claude holds what mull assumes about Claude Code's files and payloads.
package claude

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"

	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/system/proc"
)

// MaxPromptLength is the longest text, in UTF-16 units, that Claude Code's input
// box shows whole and passes on as the user's own words.
const MaxPromptLength = 10_000

// Host is Claude Code.
type Host struct {
	// Dir is its configuration folder.
	Dir string
}

// New returns the Claude Code whose configuration is in dir.
func New(dir string) Host { return Host{Dir: dir} }

// Unattended reports whether the Claude Code around this process has no person at it.
func Unattended() bool { return os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0" }

// StartedMull reports whether mull runs somewhere below a Claude Code.
func StartedMull() bool { return os.Getenv("CLAUDE_CODE_ENTRYPOINT") != "" }

// IsPromptFile reports whether path is named like the file that Ctrl+G hands to an editor.
func (Host) IsPromptFile(path string) bool {
	matched, _ := filepath.Match("claude-prompt-*.md", filepath.Base(path))
	return matched
}

// ParentSession returns the Claude Code that started this process, directly or
// through a wrapper script.
func (h Host) ParentSession() host.Session {
	const maxDepth = 3
	for depth, pid := range proc.Ancestors(maxDepth) {
		data, err := safefile.Read(filepath.Join(h.Dir, "sessions", strconv.Itoa(pid)+".json"), safefile.MB)
		var session struct {
			host.Session
			StartTime string `json:"procStart"`
		}
		if err != nil || json.Unmarshal(data, &session) != nil {
			continue
		}
		// A killed Claude Code leaves its file, and ids are reused. A live one rewrites
		// its own, so only a more distant ancestor has to prove who it is.
		if depth == 0 || session.StartTime != "" && session.StartTime == proc.StartTime(pid) {
			return session.Session
		}
	}
	return host.Session{}
}

// TranscriptOf returns the path of the session's transcript, or "" before its first prompt.
func (h Host) TranscriptOf(session string) string {
	if session == "" || session != filepath.Base(session) {
		return ""
	}
	// Folder names are a lossy encoding of the directory, so look in all of them.
	projects := filepath.Join(h.Dir, "projects")
	folders, _ := os.ReadDir(projects)
	for _, folder := range folders {
		path := filepath.Join(projects, folder.Name(), session+".jsonl")
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}
