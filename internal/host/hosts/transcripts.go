package hosts

import (
	"mull/internal/host/transcript"
	"mull/internal/project/config"
)

// Transcripts returns the library of every host whose sessions mull can read.
func Transcripts(dirs config.Dirs) transcript.Library {
	return transcript.Library{Home: dirs.Home, ClaudeDir: dirs.Claude}
}
