package claude

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/system/proc"
)

// unattended reports whether the Claude Code around this process has no person at it.
func unattended() bool {
	if attended := os.Getenv("CLAUDE_CODE_SESSION_ATTENDED"); attended != "" {
		return attended == "0"
	}
	// Older versions tell only that they were started with -p.
	return os.Getenv("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli"
}

// StartedMull reports whether mull runs somewhere below a Claude Code.
func StartedMull() bool { return os.Getenv("CLAUDE_CODE_ENTRYPOINT") != "" }

// CurrentSession returns the id of the session whose agent runs this command, or "".
func CurrentSession() string { return os.Getenv("CLAUDE_CODE_SESSION_ID") }

// InAgentShell reports whether Claude Code's shell runs this command.
func InAgentShell() bool { return os.Getenv("CLAUDECODE") != "" }

// ProjectDir returns the folder in which the session started, or "".
func (Host) ProjectDir() string { return os.Getenv("CLAUDE_PROJECT_DIR") }

// IsPromptFile reports whether path is named like the file that Ctrl+G hands to an editor.
func (Host) IsPromptFile(path string) bool {
	matched, _ := filepath.Match("claude-prompt-*.md", filepath.Base(path))
	return matched
}

// sessionFile is what a running Claude Code keeps in sessions/PID.json.
type sessionFile struct {
	ID        string `json:"sessionId"`
	Dir       string `json:"cwd"`
	Status    string `json:"status"`
	StartTime string `json:"procStart"`
}

func (f sessionFile) session() host.Session {
	session := host.Session{ID: f.ID, Dir: f.Dir}
	switch f.Status {
	case "busy":
		session.Status = host.Working
	case "waiting":
		session.Status = host.Asking
	}
	return session
}

// ParentSession returns the Claude Code that started this process, directly or through a wrapper script.
func (h Host) ParentSession() host.Session {
	const maxDepth = 3
	for depth, pid := range proc.Ancestors(maxDepth) {
		file, err := h.readSessionFile(pid)
		if err != nil {
			continue
		}
		// A killed Claude Code leaves its file, and ids are reused. A live one rewrites
		// its own, so only a more distant ancestor has to prove who it is.
		if depth == 0 {
			return file.session()
		}
		if file.StartTime != "" && file.StartTime == proc.StartTime(pid) {
			return file.session()
		}
	}
	return host.Session{}
}

func (h Host) readSessionFile(pid int) (sessionFile, error) {
	var file sessionFile
	data, err := safefile.Read(filepath.Join(h.Dir, "sessions", strconv.Itoa(pid)+".json"), safefile.MB)
	if err != nil {
		return file, err
	}
	err = json.Unmarshal(data, &file)
	return file, err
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

// Caller returns who makes an MCP call with this metadata, to a server that was started in firstSession.
func (h Host) Caller(firstSession string, meta map[string]any) host.Caller {
	// The server outlives a /clear or a /resume, which gives the session another id.
	session := cmp.Or(h.ParentSession().ID, firstSession)
	callID, _ := meta["claudecode/toolUseId"].(string)
	return host.Caller{Session: session, Transcript: h.TranscriptOf(session), CallID: callID, MayHaveHooks: true}
}

// AwaitCall returns once the caller's transcript has its call, or after two seconds.
func (h Host) AwaitCall(ctx context.Context, caller host.Caller) {
	const (
		patience = 2 * time.Second
		pause    = 25 * time.Millisecond
	)
	if caller.CallID == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// The id alone will not do: a "call-started" record with it is written ahead of the conversation.
	record := []byte(`"id":"` + caller.CallID + `"`)
	for !bytes.Contains(lastMegabyte(h.TranscriptOf(caller.Session)), record) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

func lastMegabyte(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	// The seek fails in a shorter file, which is then read from its start.
	_, _ = file.Seek(-safefile.MB, io.SeekEnd)
	data, _ := io.ReadAll(file)
	return data
}
