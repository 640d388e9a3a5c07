// Package hosts lists the hosts that mull knows. The rest of mull reaches them only through it.
package hosts

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"mull/internal/host"
	"mull/internal/host/claude"
	"mull/internal/host/codex"
	"mull/internal/host/pi"
	"mull/internal/project/config"
)

// otherAgentVariables are set in the shells of the coding agents that mull does not live in.
var otherAgentVariables = []string{"GEMINI_CLI", "CURSOR_AGENT"}

// IsAnyPromptFile reports whether path is named like the file that any known host hands to its editor.
func IsAnyPromptFile(path string) bool {
	_, found := Opener(config.Dirs{}, path)
	return found
}

// SplitPrompt parts the text of a prompt file into what a host put first, and the user's draft.
func SplitPrompt(file string) (preamble, draft string) { return claude.SplitPrompt(file) }

// DefaultSession is CurrentSession for the default host alone.
func DefaultSession() string { return claude.CurrentSession() }

// StartedMull reports whether this process runs somewhere below a host.
func StartedMull() bool { return claude.StartedMull() || pi.StartedMull() }

// CurrentSession returns the id of the session whose agent runs this command, or "".
func CurrentSession() string {
	return cmp.Or(claude.CurrentSession(), codex.CurrentSession(), pi.CurrentSession())
}

// CalledByAnAgent reports whether a coding agent's shell runs this command.
func CalledByAnAgent() bool {
	if CurrentSession() != "" || claude.InAgentShell() {
		return true
	}
	return slices.ContainsFunc(otherAgentVariables, func(name string) bool { return os.Getenv(name) != "" })
}

// CallerOf returns the session behind an MCP call, given the client's name and the call's metadata.
func CallerOf(dirs config.Dirs, client string, meta map[string]any) host.Caller {
	if thread := codex.CallingSession(meta); thread != "" {
		return host.Caller{Session: thread}
	}
	// Cursor may have been started from another agent's shell, and then has that agent's variables.
	isCursor := strings.Contains(strings.ToLower(client), "cursor")
	if isCursor || CurrentSession() == "" {
		return host.Caller{}
	}
	return claude.New(dirs.Claude).Caller(CurrentSession(), meta)
}
