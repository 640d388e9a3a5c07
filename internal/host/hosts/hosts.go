// Package hosts lists the hosts that mull knows. It is the only package that imports one.
package hosts

import (
	"cmp"
	"os"

	"mull/internal/host"
	"mull/internal/host/claude"
	"mull/internal/project/config"
)

// Default returns the host that mull lives in.
func Default(dirs config.Dirs) host.Host { return claude.New(dirs.Claude) }

// IsPromptFile reports whether path is named like the file that a host hands to its editor.
func IsPromptFile(path string) bool { return claude.Host{}.IsPromptFile(path) }

// StartedMull reports whether this process runs somewhere below a host.
func StartedMull() bool { return claude.StartedMull() }

// CurrentSession returns the id of the session whose agent runs this command, or "".
func CurrentSession() string {
	return cmp.Or(os.Getenv("CLAUDE_CODE_SESSION_ID"), os.Getenv("CODEX_THREAD_ID"))
}

// CalledByAnAgent reports whether a coding agent's shell runs this command.
func CalledByAnAgent() bool {
	return cmp.Or(CurrentSession(), os.Getenv("CLAUDECODE"), os.Getenv("GEMINI_CLI"), os.Getenv("CURSOR_AGENT")) != ""
}
