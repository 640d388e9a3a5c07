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
	Home   string
	Claude string // Claude Code's own folder
	Store  string // seeds, plans and the settings shared with cc-reflection
	Config string // mull's other settings
	State  string // runs, drafts, trash and caches
}

// Locate finds the folders from the environment. A non-empty store overrides it.
func Locate(store string) (Dirs, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Dirs{}, hint.Add(errors.New("HOME is not set"), "mull keeps its files below your home folder")
	}
	claudeDir, claudeErr := filepath.Abs(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")))
	store, storeErr := filepath.Abs(cmp.Or(store, os.Getenv("REFLECTION_BASE"), filepath.Join(claudeDir, "reflections")))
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
	return strings.ReplaceAll(" "+s, " "+d.Home+"/", " ~/")[1:]
}
