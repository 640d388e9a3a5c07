package config

import (
	"cmp"
	"os"
	"path/filepath"
)

// Dirs are the folders that mull keeps things in.
type Dirs struct {
	Claude string // Claude Code's own folder
	Store  string // seeds, plans and the settings shared with cc-reflection
	Config string // mull's other settings
	State  string // runs, drafts, trash and caches
}

// Locate finds the folders from the environment. A non-empty store overrides it.
func Locate(home, claudeDir, store string) (Dirs, error) {
	store, err := filepath.Abs(cmp.Or(store, os.Getenv("REFLECTION_BASE"), filepath.Join(claudeDir, "reflections")))
	return Dirs{
		Claude: claudeDir,
		Store:  store,
		Config: xdg("XDG_CONFIG_HOME", filepath.Join(home, ".config")),
		State:  xdg("XDG_STATE_HOME", filepath.Join(home, ".local", "state")),
	}, err
}

// xdg ignores a relative value, as the XDG specification asks.
func xdg(variable, fallback string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "mull")
	}
	return filepath.Join(fallback, "mull")
}
