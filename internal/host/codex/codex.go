// Package codex is Codex CLI as a host: its flags, payloads, settings and transcripts, which it calls rollouts.
// Start at Host, whose methods are in a file for each part of host.Host.
package codex

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
)

const (
	homeVariable = "CODEX_HOME"
	usualFolder  = ".codex"
)

// rolloutFolders hold the current and the archived rollouts.
var rolloutFolders = []string{"sessions", "archived_sessions"}

// Host is Codex CLI.
type Host struct {
	// Dir is its configuration folder, or "" if that is not known.
	Dir string
}

// New returns the Codex of the user with this home folder.
func New(home string) Host {
	if home == "" {
		return Host{}
	}
	return Host{Dir: cmp.Or(os.Getenv(homeVariable), filepath.Join(home, usualFolder))}
}

// Name is what Codex's sessions are stored under.
func (Host) Name() transcript.Agent { return "codex" }

// Places returns the folders of the current and of the archived rollouts.
func (h Host) Places() []transcript.Place {
	if h.Dir == "" {
		return nil
	}
	var places []transcript.Place
	for _, name := range rolloutFolders {
		places = append(places, transcript.Place{Agent: h.Name(), Dir: filepath.Join(h.Dir, name)})
	}
	return places
}

// DescribeFile tells nothing, since only a rollout's first record says whether it is a subagent's.
func (Host) DescribeFile(string) transcript.FileFacts { return transcript.FileFacts{} }

// Recognises knows a record by the payload that every one has.
func (Host) Recognises(first rawjson.Value) bool { return first.Get("payload").IsObject() }

// NewDecoder returns a decoder for one rollout.
func (Host) NewDecoder() transcript.Decoder { return &decoder{} }

// ResumeCommand returns the command that continues a session, with the folder that holds its rollout.
func (h Host) ResumeCommand(sessionID, path string) []string {
	folder := h.Dir
	for _, name := range rolloutFolders {
		if end := strings.LastIndex(path, "/"+name+"/"); end >= 0 {
			folder = path[:end]
		}
	}
	return transcript.InFolder(homeVariable, folder, usualFolder, "codex", "resume", sessionID)
}

// SessionNames reads the list of names, to which each renaming adds a line. Without it, sessions have none.
func (h Host) SessionNames() map[string]string {
	names := map[string]string{}
	list, _ := safefile.Read(filepath.Join(h.Dir, "session_index.jsonl"), 16*safefile.MB)
	for line := range strings.Lines(string(list)) {
		entry := rawjson.Parse(line).Object()
		if name := entry.Text("thread_name"); name != "" {
			names[entry.Text("id")] = name
		}
	}
	return names
}
