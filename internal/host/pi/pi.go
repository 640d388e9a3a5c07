// Package pi holds what mull knows of the coding agent pi. So far that is how to read its transcripts.
package pi

import (
	"cmp"
	"os"
	"path/filepath"

	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
)

// Host is pi.
type Host struct {
	// Dir is its configuration folder, or "" if that is not known.
	Dir string
}

// New returns the pi of the user with this home folder.
func New(home string) Host {
	if home == "" {
		return Host{}
	}
	return Host{Dir: cmp.Or(os.Getenv("PI_CODING_AGENT_DIR"), filepath.Join(home, ".pi", "agent"))}
}

// Name is what pi's sessions are stored under.
func (Host) Name() transcript.Agent { return "pi" }

// Places returns the folder that holds the sessions of every project.
func (h Host) Places() []transcript.Place {
	if h.Dir == "" {
		return nil
	}
	return []transcript.Place{{Agent: h.Name(), Dir: filepath.Join(h.Dir, "sessions")}}
}

// DescribeFile tells nothing, since a session's first record says all.
func (Host) DescribeFile(string) transcript.FileFacts { return transcript.FileFacts{} }

// Recognises knows a session's header, and a message in case the header is lost.
func (Host) Recognises(first rawjson.Value) bool {
	switch first.Get("type").Text() {
	case "session":
		return true
	case "message":
		return first.Get("message", "role").Exists()
	}
	return false
}

// NewDecoder returns a decoder for one session.
func (Host) NewDecoder() transcript.Decoder { return &decoder{} }

// ResumeCommand returns the command that continues a session, which pi finds by its file.
func (Host) ResumeCommand(_, path string) []string { return []string{"pi", "--session", path} }
