// Package claude holds what mull assumes about Claude Code's files and payloads.
package claude

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"

	"mull/internal/files/safefile"
	"mull/internal/system/proc"
)

// MaxPromptLength is the longest text, in UTF-16 units, that Claude Code's input
// box shows whole and passes on as the user's own words.
const MaxPromptLength = 10_000

// RunVariable is set, to the run's id, in the environment of every claude that mull starts.
const RunVariable = "MULL_RUN"

// Unattended reports whether the Claude Code around this process has no person at it.
func Unattended() bool { return os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0" }

// StartedMull reports whether mull runs somewhere below a Claude Code.
func StartedMull() bool { return os.Getenv("CLAUDE_CODE_ENTRYPOINT") != "" }

// IsPromptFile reports whether path is named like the file that Ctrl+G hands to an editor.
func IsPromptFile(path string) bool {
	matched, _ := filepath.Match("claude-prompt-*.md", filepath.Base(path))
	return matched
}

// Session is a running Claude Code. The zero value is no session.
type Session struct {
	ID        string `json:"sessionId"`
	Dir       string `json:"cwd"`
	Status    string `json:"status"`
	StartTime string `json:"procStart"`
}

// MidTurn reports whether a turn is frozen behind the editor.
func (s Session) MidTurn() bool { return s.Status == "busy" }

// AskingUser reports whether the editor was opened on the answer to a question, not on a prompt.
func (s Session) AskingUser() bool { return s.Status == "waiting" }

// ParentSession returns the Claude Code that started this process, directly or
// through a wrapper script.
func ParentSession(configDir string) Session {
	const maxDepth = 3
	for depth, pid := range proc.Ancestors(maxDepth) {
		data, err := safefile.Read(filepath.Join(configDir, "sessions", strconv.Itoa(pid)+".json"), safefile.MB)
		var session Session
		if err != nil || json.Unmarshal(data, &session) != nil {
			continue
		}
		// A killed Claude Code leaves its file, and ids are reused. A live one rewrites
		// its own, so only a more distant ancestor has to prove who it is.
		if depth == 0 || session.StartTime != "" && session.StartTime == proc.StartTime(pid) {
			return session
		}
	}
	return Session{}
}

// Transcript returns the path of the session's transcript, or "" before its first prompt.
func (s Session) Transcript(configDir string) string {
	if s.ID == "" || s.ID != filepath.Base(s.ID) {
		return ""
	}
	// Folder names are a lossy encoding of the directory, so look in all of them.
	projects := filepath.Join(configDir, "projects")
	folders, _ := os.ReadDir(projects)
	for _, folder := range folders {
		path := filepath.Join(projects, folder.Name(), s.ID+".jsonl")
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// CurrentSession is the id of the agent's session that runs this command, or "".
func CurrentSession() string {
	return cmp.Or(os.Getenv("CLAUDE_CODE_SESSION_ID"), os.Getenv("CODEX_THREAD_ID"))
}

// CalledByAnAgent reports whether a coding agent's shell runs this command.
func CalledByAnAgent() bool {
	return cmp.Or(CurrentSession(), os.Getenv("CLAUDECODE"), os.Getenv("GEMINI_CLI"), os.Getenv("CURSOR_AGENT")) != ""
}
