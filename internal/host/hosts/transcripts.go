package hosts

import (
	"mull/internal/host/claude"
	"mull/internal/host/codex"
	"mull/internal/host/pi"
	"mull/internal/host/transcript"
	"mull/internal/project/config"
)

// Transcripts returns the library of every host whose sessions mull can read.
func Transcripts(dirs config.Dirs) transcript.Library {
	return transcript.NewLibrary(claude.New(dirs.Claude), codex.New(dirs.Home), pi.New(dirs.Home))
}
