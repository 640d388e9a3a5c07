// Package pi is the coding agent pi as a host. Start at Host, whose methods are in a file for each part of host.Host.
//
// pi has neither hooks nor a sandbox. The TypeScript in the folder extension stands in for both.
package pi

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
	"mull/internal/text"
)

const dirVariable = "PI_CODING_AGENT_DIR"

// Host is pi.
type Host struct {
	// Dir is its configuration folder, or "" if that is not known.
	Dir string
	// sessionDirs are the folders that a variable or a setting has moved sessions to.
	sessionDirs []string
	// model is the user's default as "provider/id", or "" if they leave the choice to pi.
	model string
}

// New returns the pi of the user with this home folder.
func New(home string) Host {
	if home == "" {
		return Host{}
	}
	h := Host{Dir: cmp.Or(os.Getenv(dirVariable), filepath.Join(home, ".pi", "agent"))}
	if rest, isInHome := strings.CutPrefix(h.Dir, "~/"); isInHome {
		h.Dir = filepath.Join(home, rest)
	}
	settings, _ := safefile.Read(h.settingsPath(), safefile.MB)
	settings, _ = text.Decode(settings)
	parsed := rawjson.Parse(string(settings))
	if id := parsed.Get("defaultModel").Text(); id != "" {
		h.model = strings.TrimPrefix(parsed.Get("defaultProvider").Text()+"/"+id, "/")
	}
	fromSettings := parsed.Get("sessionDir").Text()
	for _, dir := range []string{os.Getenv("PI_CODING_AGENT_SESSION_DIR"), fromSettings} {
		if rest, isInHome := strings.CutPrefix(dir, "~/"); isInHome {
			dir = filepath.Join(home, rest)
		}
		// A relative folder lies in each project, and mull takes no transcripts from there.
		if filepath.IsAbs(dir) {
			h.sessionDirs = append(h.sessionDirs, filepath.Clean(dir))
		}
	}
	return h
}

func (h Host) settingsPath() string { return filepath.Join(h.Dir, "settings.json") }

// Name is what pi's sessions are stored under.
func (Host) Name() transcript.Agent { return "pi" }

// Places returns the folders that hold the sessions of every project.
func (h Host) Places() []transcript.Place {
	if h.Dir == "" {
		return nil
	}
	places := []transcript.Place{{Agent: h.Name(), Dir: filepath.Join(h.Dir, "sessions")}}
	for _, dir := range h.sessionDirs {
		holdsDir := func(place transcript.Place) bool { return strings.HasPrefix(dir+"/", place.Dir+"/") }
		if !slices.ContainsFunc(places, holdsDir) {
			places = append(places, transcript.Place{Agent: h.Name(), Dir: dir})
		}
	}
	return places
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
