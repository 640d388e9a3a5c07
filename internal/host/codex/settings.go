package codex

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"mull/internal/files/userfile"
	"mull/internal/host"
)

// settings are the parts of config.toml that bear on mull.
type settings struct {
	Model    string `toml:"model"`
	Provider string `toml:"model_provider"`
	Features struct {
		Hooks *bool `toml:"hooks"`
	} `toml:"features"`
	Hooks struct {
		// State has the user's approval of each hook, by its place.
		State map[string]any `toml:"state"`
	} `toml:"hooks"`
	FallbackFiles []string `toml:"project_doc_fallback_filenames"`
	MaxDocBytes   *int     `toml:"project_doc_max_bytes"`
}

func (h Host) settingsPath() string { return filepath.Join(h.Dir, "config.toml") }

// readSettings takes a damaged file as an empty one. Codex itself refuses to start with it, and says why.
func (h Host) readSettings() settings {
	var s settings
	file, _ := userfile.Read(h.settingsPath())
	_ = toml.Unmarshal([]byte(file.Lines()), &s)
	return s
}

// PolicyAt has the user's model take the place of mull's defaults, which are another maker's.
func (h Host) PolicyAt(host.Place) host.Policy {
	return host.Policy{Pin: host.Pin{Model: cmp.Or(h.readSettings().Model, host.DefaultModel), Lacks: host.ClaudeModels}}
}

// modelFlags leaves the choice to Codex unless the user has named one of its models.
func modelFlags(model string) []string {
	if model == "" || model == host.DefaultModel || slices.Contains(host.ClaudeModels, model) {
		return nil
	}
	return []string{"--model=" + model}
}
