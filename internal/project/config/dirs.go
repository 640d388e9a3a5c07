package config

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"mull/internal/project/state"
	"mull/internal/text/hint"
)

// Dirs are the folders that mull keeps things in.
type Dirs struct {
	Home string
	// Claude is Claude Code's own folder. It is here because cc-reflection keeps the store in it.
	Claude string
	// Store holds seeds, plans and the settings that are shared with cc-reflection.
	Store string
	// Config holds mull's other settings.
	Config string
	// State holds everything else. Paths names what is in it.
	State string
	// Host names the coding agent that this process uses, and so whose folder counts. "" is Claude Code.
	Host string `json:",omitempty"`
}

// ClaudeDirVariable chooses Dirs.Claude, and so the default place of the store.
const ClaudeDirVariable = "CLAUDE_CONFIG_DIR"

// DirVariables are those that a mull needs in its environment to find the user's files.
var DirVariables = []string{
	ClaudeDirVariable, "CODEX_HOME", "REFLECTION_BASE", "XDG_CONFIG_HOME", "XDG_STATE_HOME",
	"PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR",
}

// Locate finds the folders from the environment. A non-empty store overrides it.
func Locate(store string) (Dirs, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Dirs{}, hint.Add(errors.New("HOME is not set"), "mull keeps its files below your home folder")
	}
	claudeDir, claudeErr := filepath.Abs(cmp.Or(os.Getenv(ClaudeDirVariable), filepath.Join(home, ".claude")))
	defaultStore := filepath.Join(claudeDir, "reflections")
	store, storeErr := filepath.Abs(cmp.Or(store, os.Getenv("REFLECTION_BASE"), defaultStore))
	return Dirs{
		Home:   home,
		Claude: claudeDir,
		Store:  store,
		Config: xdg("XDG_CONFIG_HOME", filepath.Join(home, ".config")),
		State:  xdg("XDG_STATE_HOME", filepath.Join(home, ".local", "state")),
	}, errors.Join(claudeErr, storeErr)
}

// Paths names what is in the state folder.
func (d Dirs) Paths() state.Folder { return state.Folder(d.State) }

// Inbox is where an agent may write, unasked, a file for mull to take in. It cannot be
// under Claude Code's own folder, where every write asks.
func (d Dirs) Inbox() string { return d.Paths().Inbox() }

// xdg ignores a relative value, as the XDG specification asks.
func xdg(variable, fallback string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "mull")
	}
	return filepath.Join(fallback, "mull")
}

// Tilde shortens the paths in s for people.
func (d Dirs) Tilde(s string) string {
	if d.Home == "" {
		return s
	}
	// A path counts only at the start of a word. The added space makes the first word like the others.
	shortened := strings.ReplaceAll(" "+s, " "+d.Home+"/", " ~/")
	return strings.TrimPrefix(shortened, " ")
}
