// Package codex holds what mull knows of Codex CLI. So far that is how to read its transcripts,
// which it calls rollouts.
package codex

import (
	"cmp"
	"os"
	"path/filepath"

	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
)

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
	return Host{Dir: cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))}
}

// Name is what Codex's sessions are stored under.
func (Host) Name() transcript.Agent { return "codex" }

// Places returns the folders of the current and of the archived rollouts.
func (h Host) Places() []transcript.Place {
	if h.Dir == "" {
		return nil
	}
	return []transcript.Place{
		{Agent: h.Name(), Dir: filepath.Join(h.Dir, "sessions")},
		{Agent: h.Name(), Dir: filepath.Join(h.Dir, "archived_sessions")},
	}
}

// DescribeFile tells nothing, since only a rollout's first record says whether it is a subagent's.
func (Host) DescribeFile(string) transcript.FileFacts { return transcript.FileFacts{} }

// Recognises knows a record by the payload that every one has.
func (Host) Recognises(first rawjson.Value) bool { return first.Get("payload").IsObject() }

// NewDecoder returns a decoder for one rollout.
func (Host) NewDecoder() transcript.Decoder { return &decoder{} }

// ResumeCommand returns the command that continues a session.
func (Host) ResumeCommand(sessionID, _ string) []string {
	return []string{"codex", "resume", sessionID}
}
